// The dense metric, as a change of variables that makes the target spherical.

#ifndef OGIVE_SAMPLER_METRIC_H
#define OGIVE_SAMPLER_METRIC_H

#include <Eigen/Core>

namespace ogive {

using Vector = Eigen::VectorXd;
using Matrix = Eigen::MatrixXd;

// x = centre + root * y, with a lower triangular root.
class Metric {
 public:
  Metric() = default;
  // From minus the Hessian of the log density, which need not be definite.
  Metric(Vector centre, const Matrix& curvature);
  static Metric from_root(Vector centre, Matrix root);

  void to_point(const Vector& y, Vector& x) const;
  Vector to_whitened(const Vector& x) const;
  void whiten_gradient(const Vector& gradient, Vector& whitened) const;
  const Vector& centre() const { return centre_; }
  const Matrix& root() const { return root_; }

  // Corrects the metric from centred draws and gradients in y, one a column.
  // Returns the largest factor by which a variance grew or shrank.
  double learn(const Matrix& draws, const Matrix& gradients);

 private:
  Vector centre_;
  Matrix root_;
};

}  // namespace ogive

#endif
