#include "sampler/tails.h"

#include <algorithm>
#include <cmath>

namespace ogive {
namespace {

constexpr int kTailsProbed = 5;
constexpr double kDistance = 8.0;

// Of each coordinate. By Stein's identity, adding the gradient to the draw
// leaves the third moment as it is, and takes away a normal's noise.
Vector skewness(const Metric& metric, const Window& window) {
  Vector squares = Vector::Zero(window.draws.rows());
  Vector cubes = squares;
  for (Eigen::Index j = 0; j < window.draws.cols(); ++j) {
    const Vector square = metric.to_move(window.draws.col(j)).cwiseAbs2();
    squares += square;
    cubes += square.cwiseProduct(
        metric.to_move(window.draws.col(j) + window.gradients.col(j)));
  }
  const auto count = static_cast<double>(window.draws.cols());
  return cubes.array() / count / (squares.array() / count + 1e-300).pow(1.5);
}

}  // namespace

double least_fall(const Metric& metric, Target& target, const Window& window) {
  Vector skews = skewness(metric, window);
  Vector slope(skews.size());
  Vector unused(skews.size());
  const double top = target.evaluate(window.mean.data(), slope.data());
  double least = HUGE_VAL;
  for (int k = 0; k < kTailsProbed && std::isfinite(top); ++k) {
    Eigen::Index i = 0;
    skews.cwiseAbs().maxCoeff(&i);
    // The other coordinates follow by their regressions on this one.
    Vector along;
    metric.whiten_gradient(Vector::Unit(skews.size(), i), along);
    const Vector move =
        metric.to_move(std::copysign(kDistance, skews[i]) * along.normalized());
    const Vector far = window.mean + move;
    // The slope at the mean is mostly that of the present auxiliaries.
    least = std::fmin(least, top + slope.dot(move) -
                                 target.evaluate(far.data(), unused.data()));
    skews[i] = 0.0;
  }
  return least;
}

}  // namespace ogive
