#include "sampler/split.h"

#include <algorithm>
#include <cmath>

namespace ogive {
namespace {

constexpr int kMostHalvings = 4;
// Three right angles also make a normal's draws independent.
constexpr double kLongAngle = 2.55 * kSplitAngle;

// One entry for each part.
using Flags = Eigen::Array<bool, Eigen::Dynamic, 1>;

// Which errors in the energy call for smaller steps. All parts wait for one
// that takes them, so the limit rises with their number.
Flags are_rough(const Vector& errors) {
  const double limit = 1.5 + 0.3 * std::log(static_cast<double>(errors.size()));
  return !(errors.array().abs() < limit);
}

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

// A long arc is for tails that are almost flat. This rule is exact there too.
Kicks flat_kicks(double angle, int steps) {
  const double end = std::tan(0.5 * angle / steps);
  return {end, 2.0 * end};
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

// Trajectories along one angle, in all parts at once.
class Arcs {
 public:
  Arcs(Walker& walker, double angle)
      : walker_(walker), ranges_(walker.ranges()), angle_(angle) {}

  int gradients() const { return gradients_; }

  // Moves the phase, and returns the rise in each part's energy.
  Vector follow(Phase& phase, int steps) {
    const Kicks kicks = angle_ > 2.0 * kSplitAngle ? flat_kicks(angle_, steps)
                                                   : fit_kicks(angle_, steps);
    const Vector home = phase.point.position;
    const Vector before = energies(phase);
    Flags lost = Flags::Constant(before.size(), false);
    kick(phase, kicks.end);
    for (int i = 1; i <= steps && !lost.all(); ++i) {
      rotate(phase, angle_ / steps);
      evaluate(phase.point, home, lost);
      kick(phase, i < steps ? kicks.inner : kicks.end);
    }
    return lost.select(HUGE_VAL, energies(phase) - before);
  }

  void copy(const Flags& parts, const Phase& from, Phase& to) const {
    for (Eigen::Index p = 0; p < parts.size(); ++p) {
      if (!parts[p]) continue;
      const Range& own = ranges_[p];
      part(to.point.position, own) = part(from.point.position, own);
      part(to.point.gradient, own) = part(from.point.gradient, own);
      part(to.momentum, own) = part(from.momentum, own);
      to.point.parts[p] = from.point.parts[p];
    }
  }

 private:
  Vector energies(const Phase& phase) const {
    Vector result = -phase.point.parts;
    for (Eigen::Index p = 0; p < result.size(); ++p) {
      result[p] += 0.5 * part(phase.momentum, ranges_[p]).squaredNorm();
    }
    return result;
  }

  // A part that reaches a rejected point is lost. It waits at home, so that the
  // others go on as they would without it.
  void evaluate(Point& point, const Vector& home, Flags& lost) {
    while (!lost.all()) {
      for (Eigen::Index p = 0; p < lost.size(); ++p) {
        if (lost[p]) part(point.position, ranges_[p]) = part(home, ranges_[p]);
      }
      walker_.evaluate(point);
      ++gradients_;
      const Flags rejected = !point.parts.array().isFinite();
      if (!rejected.any()) return;
      if ((rejected && lost).any()) lost.setConstant(true);
      lost = lost || rejected;
    }
  }

  Walker& walker_;
  const std::vector<Range>& ranges_;
  double angle_;
  int gradients_ = 0;
};

double acceptance_of(double error) {
  return diverges(error) ? 0.0 : std::min(1.0, std::exp(-error));
}

}  // namespace

Transition split_transition(Walker& walker, double step_size, double long_share,
                            int max_depth, Key key) {
  RandomStream random(key);
  const bool has_room = kLongAngle / step_size < (1 << max_depth) - 1;
  const double angle =
      random.uniform() < long_share && has_room ? kLongAngle : kSplitAngle;
  // Rounding at random lets the warm-up tune the mean number of steps finely.
  const int steps = static_cast<int>(angle / step_size + random.uniform());
  Arcs arcs(walker, angle * (0.9 + 0.2 * random.uniform()));
  Phase chosen = walker.launch(random);
  Phase end = chosen;
  Vector errors = arcs.follow(end, steps);

  Transition transition;
  transition.acceptance = errors.unaryExpr(&acceptance_of);
  Eigen::ArrayXi halvings = Eigen::ArrayXi::Zero(errors.size());
  int& depth = transition.depth;
  // Counts the way back, and one more halving.
  const auto most_gradients = [&] { return steps * ((6 << depth) - 2); };
  while (are_rough(errors).any() && depth < kMostHalvings &&
         most_gradients() < 1 << max_depth) {
    const Flags rough = are_rough(errors);
    Phase finer = chosen;
    errors = rough.select(arcs.follow(finer, steps << ++depth), errors);
    arcs.copy(rough, finer, end);
    halvings += rough.cast<int>();
  }

  Flags accepted(errors.size());
  for (Eigen::Index p = 0; p < errors.size(); ++p) {
    accepted[p] = random.uniform() < acceptance_of(errors[p]);
    transition.divergent = transition.divergent || diverges(errors[p]);
  }
  for (int i = 0; (accepted && halvings > i).any(); ++i) {
    Phase back = chosen;
    arcs.copy(accepted, end, back);
    back.momentum = -back.momentum;
    const Flags rough = are_rough(arcs.follow(back, steps << i));
    accepted = accepted && (rough || halvings <= i);
  }
  arcs.copy(accepted, end, chosen);
  transition.energy = chosen.energy();
  transition.steps = arcs.gradients();
  walker.arrive(chosen.point);
  return transition;
}

}  // namespace ogive
