#include "sampler/mode.h"

#include <cmath>
#include <deque>
#include <stdexcept>
#include <utility>
#include <vector>

namespace ogive {
namespace {

struct Evaluation {
  Evaluation(Target& target, Vector at) : x(std::move(at)), gradient(x.size()) {
    log_density = target.evaluate(x.data(), gradient.data());
  }
  bool is_valid() const {
    return std::isfinite(log_density) && gradient.allFinite();
  }

  Vector x;
  Vector gradient;
  double log_density;
};

// Limited-memory BFGS (Nocedal 1980), climbing.
class Lbfgs {
 public:
  // Stops when steps no longer gain; returns the total gain.
  double climb(Target& target, Evaluation& current) {
    const double first_log_density = current.log_density;
    const double negligible_gain = 0.02;
    int idle_steps = 0;
    for (int i = 0; i < 150 && idle_steps < 3; ++i) {
      const double before = current.log_density;
      if (!step(target, current)) break;
      idle_steps =
          current.log_density - before < negligible_gain ? idle_steps + 1 : 0;
    }
    return current.log_density - first_log_density;
  }

 private:
  struct Secant {
    Vector move;
    Vector gradient_drop;  // of the gradient
    double curvature;
  };

  Vector direction(const Vector& gradient) const {
    if (history_.empty()) return 0.1 * gradient.normalized();
    Vector result = gradient;
    std::vector<double> parts;
    for (auto s = history_.rbegin(); s != history_.rend(); ++s) {
      parts.push_back(s->move.dot(result) / s->curvature);
      result -= parts.back() * s->gradient_drop;
    }
    result *=
        history_.back().curvature / history_.back().gradient_drop.squaredNorm();
    for (const Secant& s : history_) {
      result +=
          (parts.back() - s.gradient_drop.dot(result) / s.curvature) * s.move;
      parts.pop_back();
    }
    return result;
  }

  // No coordinate moves by more than a half, because far from where it was
  // tuned the density with still auxiliaries says little about the posterior.
  bool step(Target& target, Evaluation& current) {
    Vector move = direction(current.gradient);
    move /= std::max(1.0, 2.0 * move.cwiseAbs().maxCoeff());
    for (int attempt = 0; attempt < 15; ++attempt, move *= 0.4) {
      Evaluation next(target, current.x + move);
      const double least =
          current.log_density + 1e-4 * move.dot(current.gradient);
      if (!next.is_valid() || next.log_density <= least) continue;
      const Vector gradient_drop = current.gradient - next.gradient;
      if (move.dot(gradient_drop) > 0.0)
        history_.push_back({move, gradient_drop, move.dot(gradient_drop)});
      if (history_.size() > 20) history_.pop_front();
      current = std::move(next);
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
  Lbfgs optimizer;
  ensemble.tune(x.data());
  target.redraw(key);
  for (int round = 0; round < 6; ++round) {
    Evaluation current(target, x);
    if (!current.is_valid()) {
      throw std::domain_error(
          "The starting values have no posterior density. Check the fixed "
          "values: variances fixed at 0 must not make one observed variable a "
          "function of the others. Or else a prior is far too tight, or a "
          "variable's values are enormous.");
    }
    const double gain = optimizer.climb(target, current);
    x = current.x;
    ensemble.tune(x.data());
    if (gain < 2.0) break;
  }
  return x;
}

}  // namespace ogive
