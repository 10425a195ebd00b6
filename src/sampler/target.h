// All that the sampler knows of a model.

#ifndef OGIVE_SAMPLER_TARGET_H
#define OGIVE_SAMPLER_TARGET_H

#include <vector>

#include "support/random.h"

namespace ogive {

// One chain's joint density of a point and of hidden auxiliaries, whose margin
// for the point is the posterior. Each log density comes with its gradient, and
// is not finite where the point is rejected.
class Target {
 public:
  virtual ~Target() = default;

  // Holds the auxiliaries still.
  virtual double evaluate(const double* x, double* gradient) = 0;
  // First updates the auxiliaries in a way that leaves the density invariant.
  virtual double refresh(Key key, const double* x, double* gradient) = 0;
  // Replaces the auxiliaries outright. Only for warm-up.
  virtual void redraw(Key key) = 0;

  // The share of the auxiliaries that the last refresh replaced.
  virtual double refreshed_share() const = 0;
  // What to keep of the last point; it has the point's dimension.
  virtual const double* report() const = 0;
};

// The chains' targets. Tuning changes the joint density but not its margin; it
// is exact only if it stops with the warm-up.
class Ensemble {
 public:
  virtual ~Ensemble() = default;

  virtual int chains() const = 0;
  virtual Target& target(int chain) = 0;
  // A valid point.
  virtual std::vector<double> start() const = 0;

  // Makes the auxiliaries matter least near this point.
  virtual void tune(const double* x) = 0;
  // Weighs the cost of a density against the auxiliaries' hold on the point
  // (see Window::coupling) and against divergences. If it makes a change it
  // returns true, and the ensemble then needs tuning and new auxiliaries.
  virtual bool rebalance(double coupling, bool diverging) = 0;
};

}  // namespace ogive

#endif
