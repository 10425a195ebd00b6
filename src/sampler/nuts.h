// The No-U-Turn transition with multinomial selection (Hoffman and Gelman 2014;
// Betancourt 2017).

#ifndef OGIVE_SAMPLER_NUTS_H
#define OGIVE_SAMPLER_NUTS_H

#include <vector>

#include "sampler/walker.h"

namespace ogive {

class Nuts {
 public:
  explicit Nuts(int max_depth)
      : max_depth_(max_depth), spares_(max_depth + 1) {}

  Transition iterate(Walker& walker, double step_size, Key key);

 private:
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
    Walker& walker;
    RandomStream random;
    double first_energy;
    double step;
    Transition transition;
  };

  static void begin_span(const Phase& phase, double log_weight, Span& span);
  static bool join(Span& span, Span& next, bool favour_next, double u);
  static bool leapfrog(Journey& journey, Phase& end, Span& span);
  bool extend(Journey& journey, Phase& end, int depth, Span& span);

  int max_depth_;
  Phase ends_[2];
  Span whole_;
  std::vector<Span> spares_;  // one for each depth
};

}  // namespace ogive

#endif
