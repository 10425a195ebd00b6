// One chain: the No-U-Turn sampler with multinomial selection (Hoffman and
// Gelman 2014; Betancourt 2017), alternating with the target's refresh.

#ifndef OGIVE_SAMPLER_NUTS_H
#define OGIVE_SAMPLER_NUTS_H

#include <vector>

#include "sampler/metric.h"
#include "sampler/target.h"

namespace ogive {

// A point in the metric's whitened variables.
struct Point {
  Vector position;
  Vector gradient;
  double log_density = 0.0;
};

struct Transition {
  double acceptance = 0.0;
  double energy = 0.0;
  int depth = 0;
  int steps = 0;
  bool divergent = false;
};

class Nuts {
 public:
  Nuts(const Metric& metric, int max_depth);

  // Moves to x and refreshes there. False if the point is rejected.
  bool place(Target& target, const Vector& x, Key key);
  // Goes back to an earlier point, leaving the auxiliaries alone. False if the
  // target's density and gradient there are not what they were.
  bool return_to(Target& target, const Point& point);
  // A trajectory, and then a refresh at the point that it selects.
  Transition iterate(Target& target, double step_size, Key key);

  const Point& point() const { return point_; }
  const Vector& x() const { return x_; }
  // What the last refresh added to the whitened gradient.
  const Vector& refresh_kick() const { return kick_; }

 private:
  struct Phase {
    Point point;
    Vector momentum;
  };

  // Consecutive points of a trajectory, in the order in which they were made.
  struct Span {
    Vector first_momentum;
    Vector last_momentum;
    Vector momentum_sum;
    Point choice;
    double choice_energy = 0.0;
    double log_weight = 0.0;
  };

  // What stays the same along one trajectory.
  struct Journey {
    Target& target;
    RandomStream random;
    double first_energy;
    double step;
    Transition transition;
  };

  static double energy(const Phase& phase);
  static void begin_span(const Phase& phase, double log_weight, Span& span);
  static bool join(Span& span, Span& next, bool favour_next, double u);
  void refresh(Target& target, Key key);
  bool leapfrog(Journey& journey, Phase& end, Span& span);
  bool extend(Journey& journey, Phase& end, int depth, Span& span);

  const Metric& metric_;
  int max_depth_;
  Point point_;
  Vector x_;
  Vector raw_gradient_;
  Vector kick_;
  Phase ends_[2];
  Span whole_;
  std::vector<Span> spares_;  // one for each depth
};

}  // namespace ogive

#endif
