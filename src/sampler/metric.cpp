#include "sampler/metric.h"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <algorithm>
#include <utility>

#include "sampler/triangular.h"

namespace ogive {
namespace {

// The columns' mean square, as if `prior` more had come from a standard normal.
Matrix shrunken_covariance(const Matrix& columns, double prior) {
  Matrix scatter = prior * Matrix::Identity(columns.rows(), columns.rows());
  scatter.noalias() += columns * columns.transpose();
  return scatter / (static_cast<double>(columns.cols()) + prior);
}

// The columns' largest mean square in any direction, by power iteration.
double largest_variance(const Matrix& columns) {
  Vector direction = columns.col(0);
  for (int i = 0; i < 20; ++i) {
    direction = columns * (columns.transpose() * direction.normalized());
  }
  return direction.norm() / static_cast<double>(columns.cols());
}

}  // namespace

Metric::Metric(Vector centre, const Matrix& curvature)
    : centre_(std::move(centre)) {
  const Eigen::Index d = centre_.size();
  // Coordinates are of order 1, so a flat direction starts with an SD of 3.
  const double least_curvature = 0.1;
  // Factoring in reverse order makes the inverse's root lower triangular.
  Matrix reversed = 0.5 * (curvature + curvature.transpose()).reverse();
  reversed.diagonal() =
      reversed.diagonal().cwiseAbs().array() + least_curvature;
  Eigen::LLT<Matrix> factor(reversed);
  for (double ridge = 0.01; factor.info() != Eigen::Success; ridge *= 3.0) {
    reversed.diagonal() *= 1.0 + ridge;
    factor.compute(reversed);
  }
  root_ = factor.matrixU().solve(Matrix::Identity(d, d)).reverse();
}

Metric Metric::from_root(Vector centre, Matrix root) {
  Metric metric;
  metric.centre_ = std::move(centre);
  metric.root_ = std::move(root);
  return metric;
}

void Metric::to_point(const Vector& y, Vector& x) const {
  x.resize(y.size());
  multiply_lower(root_.data(), root_.rows(), false, y.data(), x.data());
  x += centre_;
}

Vector Metric::to_whitened(const Vector& x) const {
  return root_.triangularView<Eigen::Lower>().solve(x - centre_);
}

void Metric::whiten_gradient(const Vector& gradient, Vector& whitened) const {
  whitened.resize(gradient.size());
  multiply_lower(root_.data(), root_.rows(), true, gradient.data(),
                 whitened.data());
}

// The new covariance M solves M G M = X, for the covariances X of the draws and
// G of the gradients. For a standard normal the gradient is minus the draw, so
// X = G and M = I however few the draws: a good metric gains no noise.
double Metric::learn(const Matrix& draws, const Matrix& gradients) {
  const double negligible_misfit = 0.5;
  if (!(largest_variance(draws + gradients) > negligible_misfit)) return 1.0;

  const double prior = 5.0 + 0.25 * static_cast<double>(draws.rows());
  const Eigen::LLT<Matrix> g(shrunken_covariance(gradients, prior));
  const Matrix l = g.matrixL();
  const Eigen::SelfAdjointEigenSolver<Matrix> middle(
      l.transpose() * shrunken_covariance(draws, prior) * l);
  const Vector fourth_roots = middle.eigenvalues().cwiseSqrt().cwiseSqrt();
  const Matrix half =
      g.matrixU().solve(middle.eigenvectors()) * fourth_roots.asDiagonal();
  const Eigen::LLT<Matrix> change(half * half.transpose());
  const Matrix lower = change.matrixL();
  if (change.info() != Eigen::Success || !lower.allFinite()) return 1.0;
  root_ = root_ * lower;

  const auto d = static_cast<double>(draws.rows());
  const Matrix inverse =
      change.matrixU().solve(Matrix::Identity(lower.rows(), lower.rows()));
  return d * std::max(largest_variance(lower), largest_variance(inverse));
}

}  // namespace ogive
