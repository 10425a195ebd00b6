#include "sampler/nuts.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace ogive {
namespace {

// Whether a run of points, whose momenta sum to `most` + `rest`, still moves
// outwards at both ends.
bool advances(const Vector& first, const Vector& last, const Vector& most,
              const Vector& rest) {
  return first.dot(most + rest) > 0.0 && last.dot(most + rest) > 0.0;
}

}  // namespace

void Nuts::begin_span(const Phase& phase, double log_weight, Span& span) {
  span.first_momentum = phase.momentum;
  span.last_momentum = phase.momentum;
  span.momentum_sum = phase.momentum;
  span.choice = phase.point;
  span.choice_energy = phase.energy();
  span.log_weight = log_weight;
}

// Appends `next`, and tells whether the result has yet to turn back. Each half
// is also checked together with the nearest point of the other: on a spherical
// target a trajectory can otherwise close a full circle unnoticed.
bool Nuts::join(Span& span, Span& next, bool favour_next, double u) {
  const double joint =
      std::max(span.log_weight, next.log_weight) +
      std::log1p(std::exp(-std::abs(span.log_weight - next.log_weight)));
  if (u < std::exp(next.log_weight - (favour_next ? span.log_weight : joint))) {
    std::swap(span.choice, next.choice);
    span.choice_energy = next.choice_energy;
  }
  span.log_weight = joint;
  const bool open = advances(span.first_momentum, next.last_momentum,
                             span.momentum_sum, next.momentum_sum) &&
                    advances(span.first_momentum, next.first_momentum,
                             span.momentum_sum, next.first_momentum) &&
                    advances(span.last_momentum, next.last_momentum,
                             next.momentum_sum, span.last_momentum);
  span.momentum_sum += next.momentum_sum;
  span.last_momentum.swap(next.last_momentum);
  return open;
}

bool Nuts::leapfrog(Journey& journey, Phase& end, Span& span) {
  Point& point = end.point;
  end.momentum += 0.5 * journey.step * point.gradient;
  point.position += journey.step * end.momentum;
  journey.walker.evaluate(point);
  end.momentum += 0.5 * journey.step * point.gradient;

  ++journey.transition.steps;
  const double error = end.energy() - journey.first_energy;
  if (diverges(error)) {
    journey.transition.divergent = true;
    return false;
  }
  journey.transition.acceptance[0] += std::min(1.0, std::exp(-error));
  begin_span(end, -error, span);
  return true;
}

// Takes 2^depth steps from one end. False if they diverge or turn back.
bool Nuts::extend(Journey& journey, Phase& end, int depth, Span& span) {
  if (depth == 0) return leapfrog(journey, end, span);
  Span& next = spares_[depth - 1];
  return extend(journey, end, depth - 1, span) &&
         extend(journey, end, depth - 1, next) &&
         join(span, next, false, journey.random.uniform());
}

Transition Nuts::iterate(Walker& walker, double step_size, Key key) {
  Journey journey = {walker, RandomStream(key), 0.0, step_size, {}};
  ends_[0] = walker.launch(journey.random);
  ends_[1] = ends_[0];
  journey.first_energy = ends_[0].energy();
  begin_span(ends_[0], 0.0, whole_);

  Transition& transition = journey.transition;
  transition.acceptance.setZero(1);
  Span& next = spares_[max_depth_];
  while (transition.depth < max_depth_) {
    if (journey.random.uniform() < 0.5) {
      journey.step = -journey.step;
      whole_.first_momentum.swap(whole_.last_momentum);
    }
    Phase& end = ends_[journey.step > 0.0 ? 0 : 1];
    if (!extend(journey, end, transition.depth, next)) break;
    ++transition.depth;
    if (!join(whole_, next, true, journey.random.uniform())) break;
  }
  transition.acceptance /= transition.steps;
  transition.energy = whole_.choice_energy;

  walker.arrive(whole_.choice);
  return transition;
}

}  // namespace ogive
