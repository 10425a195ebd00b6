#include "sampler/split.h"

#include <algorithm>
#include <cmath>

namespace ogive {
namespace {

constexpr int kMostHalvings = 4;

// Whether a trajectory with this error in its energy needs smaller steps.
bool is_rough(double error) { return !(std::abs(error) < 1.5); }

struct Kicks {
  double end;
  double inner;
};

// The kicks are a quadrature rule for the remainder's force along the circle,
// and any symmetric rule is reversible. A skewed remainder has the first three
// harmonics there, so the rule is fitted to those by least squares.
Kicks fit_kicks(double angle, int steps) {
  double ends_squared = 0.0;
  double crossed = 0.0;
  double inner_squared = 0.0;
  double ends_wanted = 0.0;
  double inner_wanted = 0.0;
  for (const double harmonic : {1.0, 2.0, 3.0}) {
    const double half = 0.5 * harmonic * angle;
    const double ends = 2.0 * std::cos(half);
    const double inner = std::sin(half - half / steps) / std::sin(half / steps);
    const double integral = angle * std::sin(half) / half;
    ends_squared += ends * ends;
    crossed += ends * inner;
    inner_squared += inner * inner;
    ends_wanted += ends * integral;
    inner_wanted += inner * integral;
  }
  const double determinant = ends_squared * inner_squared - crossed * crossed;
  return {(inner_squared * ends_wanted - crossed * inner_wanted) / determinant,
          (ends_squared * inner_wanted - crossed * ends_wanted) / determinant};
}

void kick(Phase& phase, double size) {
  phase.momentum += size * (phase.point.gradient + phase.point.position);
}

void rotate(Phase& phase, double angle) {
  const Vector before = phase.point.position;
  phase.point.position =
      std::cos(angle) * before + std::sin(angle) * phase.momentum;
  phase.momentum = std::cos(angle) * phase.momentum - std::sin(angle) * before;
}

// Trajectories along one angle.
struct Arcs {
  // Moves the phase, and returns the rise in its energy.
  double follow(Phase& phase, int steps) {
    const Kicks kicks = fit_kicks(angle, steps);
    const double first_energy = phase.energy();
    kick(phase, kicks.end);
    for (int i = 1; i <= steps; ++i) {
      rotate(phase, angle / steps);
      walker.evaluate(phase.point);
      ++gradients;
      if (!std::isfinite(phase.point.log_density)) return HUGE_VAL;
      kick(phase, i < steps ? kicks.inner : kicks.end);
    }
    return phase.energy() - first_energy;
  }

  // Whether the way back from `end` would have to halve its steps as often.
  bool is_as_rough(const Phase& end, int steps, int halvings) {
    for (int i = 0; i < halvings; ++i) {
      Phase back = {end.point, -end.momentum};
      if (!is_rough(follow(back, steps << i))) return false;
    }
    return true;
  }

  Walker& walker;
  double angle;
  int gradients = 0;
};

double acceptance_of(double error) {
  return diverges(error) ? 0.0 : std::min(1.0, std::exp(-error));
}

}  // namespace

Transition split_transition(Walker& walker, double step_size, int max_depth,
                            Key key) {
  RandomStream random(key);
  // Rounding at random lets the warm-up tune the mean number of steps finely.
  const int steps =
      static_cast<int>(kSplitAngle / step_size + random.uniform());
  Arcs arcs = {walker, kSplitAngle * (0.9 + 0.2 * random.uniform())};
  const Phase start = walker.launch(random);
  Phase end = start;
  double error = arcs.follow(end, steps);

  Transition transition;
  transition.acceptance = acceptance_of(error);
  int& halvings = transition.depth;
  // Counts the way back, and one more halving.
  const auto most_gradients = [&] { return steps * ((6 << halvings) - 2); };
  while (is_rough(error) && halvings < kMostHalvings &&
         most_gradients() < 1 << max_depth) {
    end = start;
    error = arcs.follow(end, steps << ++halvings);
  }
  const bool accepted = random.uniform() < acceptance_of(error) &&
                        arcs.is_as_rough(end, steps, halvings);
  const Phase& chosen = accepted ? end : start;
  transition.energy = chosen.energy();
  transition.steps = arcs.gradients;
  transition.divergent = diverges(error);
  walker.arrive(chosen.point);
  return transition;
}

}  // namespace ogive
