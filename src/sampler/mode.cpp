#include "sampler/mode.h"

#include <cmath>
#include <deque>
#include <stdexcept>
#include <utility>
#include <vector>

namespace ogive {
namespace {

struct Place {
  Place(Target& target, Vector at) : x(std::move(at)), gradient(x.size()) {
    height = target.evaluate(x.data(), gradient.data());
  }
  bool is_valid() const {
    return std::isfinite(height) && gradient.allFinite();
  }

  Vector x;
  Vector gradient;
  double height;
};

// Limited-memory BFGS (Nocedal 1980), climbing.
class Climber {
 public:
  // Stops when steps no longer gain; returns the total gain.
  double climb(Target& target, Place& place) {
    const double first_height = place.height;
    const double negligible_gain = 0.02;
    int idle_steps = 0;
    for (int i = 0; i < 150 && idle_steps < 3; ++i) {
      const double before = place.height;
      if (!step(target, place)) break;
      idle_steps = place.height - before < negligible_gain ? idle_steps + 1 : 0;
    }
    return place.height - first_height;
  }

 private:
  struct Secant {
    Vector move;
    Vector fall;  // of the gradient
    double curvature;
  };

  Vector direction(const Vector& gradient) const {
    if (history_.empty()) return 0.1 * gradient.normalized();
    Vector result = gradient;
    std::vector<double> parts;
    for (auto s = history_.rbegin(); s != history_.rend(); ++s) {
      parts.push_back(s->move.dot(result) / s->curvature);
      result -= parts.back() * s->fall;
    }
    result *= history_.back().curvature / history_.back().fall.squaredNorm();
    for (const Secant& s : history_) {
      result += (parts.back() - s.fall.dot(result) / s.curvature) * s.move;
      parts.pop_back();
    }
    return result;
  }

  // No coordinate moves by more than a half, because far from where it was
  // tuned the density with still auxiliaries says little about the posterior.
  bool step(Target& target, Place& place) {
    Vector move = direction(place.gradient);
    move /= std::max(1.0, 2.0 * move.cwiseAbs().maxCoeff());
    for (int attempt = 0; attempt < 15; ++attempt, move *= 0.4) {
      Place next(target, place.x + move);
      const double least = place.height + 1e-4 * move.dot(place.gradient);
      if (!next.is_valid() || next.height <= least) continue;
      const Vector fall = place.gradient - next.gradient;
      if (move.dot(fall) > 0.0)
        history_.push_back({move, fall, move.dot(fall)});
      if (history_.size() > 20) history_.pop_front();
      place = std::move(next);
      return true;
    }
    return false;
  }

  std::deque<Secant> history_;
};

}  // namespace

Vector find_mode(Ensemble& ensemble, const std::vector<double>& start,
                 Key key) {
  Vector x = Vector::Map(start.data(), static_cast<Eigen::Index>(start.size()));
  Target& target = ensemble.target(0);
  Climber climber;
  ensemble.tune(x.data());
  target.redraw(key);
  for (int round = 0; round < 6; ++round) {
    Place place(target, x);
    if (!place.is_valid()) {
      throw std::domain_error(
          "The starting values have no posterior density. Check the fixed "
          "values: variances fixed at 0 must not make one observed variable a "
          "function of the others. Or else a prior is far too tight, or a "
          "variable's values are enormous.");
    }
    const double gain = climber.climb(target, place);
    x = place.x;
    ensemble.tune(x.data());
    if (gain < 2.0) break;
  }
  return x;
}

Matrix find_curvature(Ensemble& ensemble, Workers& workers, const Vector& x,
                      Key key) {
  const Eigen::Index d = x.size();
  Matrix curvature = Matrix::Zero(d, d);
  workers.for_chains([&](int chain) {
    Target& target = ensemble.target(chain);
    target.redraw(key);
    const Place centre(target, x);
    for (Eigen::Index j = chain; j < d; j += ensemble.chains()) {
      // The mode can lie against a limit, so one side may be rejected.
      for (const double step : {1e-5, -1e-5}) {
        const Place beside(target, x + step * Vector::Unit(d, j));
        if (!beside.is_valid() || !centre.is_valid()) continue;
        curvature.col(j) = (centre.gradient - beside.gradient) / step;
        break;
      }
    }
  });
  return curvature;
}

}  // namespace ogive
