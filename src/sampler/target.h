// All that the sampler knows of a model.

#ifndef OGIVE_SAMPLER_TARGET_H
#define OGIVE_SAMPLER_TARGET_H

#include <stdexcept>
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
  // Only makes x the last point, for report().
  virtual void visit(const double* x) = 0;
  // Replaces the auxiliaries outright. Only for warm-up.
  virtual void redraw(Key key) = 0;

  // The terms of the last log density: one for each group if the groups are
  // independent, and otherwise one in all. Of a rejected point they tell only
  // which are to blame, by not being finite.
  virtual const std::vector<double>& parts() const = 0;
  // The share of the auxiliaries that the last refresh replaced.
  virtual double refreshed_share() const = 0;
  // What to keep of the last point.
  virtual const double* report() const = 0;
};

// What a coordinate bears on. The coordinates of different groups are nearly
// independent given the shared ones, and so are those of different items, but
// for a few common directions.
struct Role {
  int group;  // -1 if it reaches several
  int item;   // -1 if it belongs to none
};

// All that tuning and sampling have changed in an ensemble.
struct EnsembleState {
  int replicates = 0;
  std::vector<double> tuned_at;
  std::vector<std::vector<double>> auxiliaries;  // for each chain
};

// A saved state that no run on this model can have left.
class BadState : public std::invalid_argument {
 public:
  BadState()
      : std::invalid_argument(
            "The sampler's saved state is damaged, or belongs to another "
            "model or another version of ogive. Fit the model afresh, and "
            "delete its checkpoint if it has one.") {}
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
  virtual const std::vector<Role>& roles() const = 0;
  // The length of a target's report.
  virtual std::size_t report_size() const { return roles().size(); }

  // Makes the auxiliaries matter least near this point.
  virtual void tune(const double* x) = 0;
  // Weighs the cost of a density against the auxiliaries' hold on the point
  // (see Window::coupling) and against divergences. If it makes a change it
  // returns true, and the ensemble then needs tuning and new auxiliaries.
  virtual bool rebalance(double coupling, bool diverging) = 0;

  // No chain may be running during these two.
  virtual EnsembleState save() = 0;
  virtual void restore(const EnsembleState& state) = 0;
};

}  // namespace ogive

#endif
