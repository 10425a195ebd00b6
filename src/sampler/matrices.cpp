#include "sampler/matrices.h"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <Eigen/LU>

namespace ogive {

Matrix product(const Matrix& a, const Matrix& b) { return a * b; }

std::optional<Matrix> lower_root(const Matrix& symmetric) {
  const Eigen::LLT<Matrix> factor(symmetric);
  Matrix lower = factor.matrixL();
  if (factor.info() != Eigen::Success || !lower.allFinite()) {
    return std::nullopt;
  }
  return lower;
}

Matrix lower_inverse(const Matrix& lower) {
  return lower.triangularView<Eigen::Lower>().solve(
      Matrix::Identity(lower.rows(), lower.rows()));
}

Matrix inverse(const Matrix& square) { return square.partialPivLu().inverse(); }

Spectrum spectrum(const Matrix& symmetric) {
  const Eigen::SelfAdjointEigenSolver<Matrix> solver(symmetric);
  return {solver.eigenvalues(), solver.eigenvectors()};
}

// Gram and Schmidt's method, twice over for the sake of rounding.
Matrix orthonormal(Matrix columns) {
  for (Eigen::Index j = 0; j < columns.cols(); ++j) {
    for (int round = 0; round < 2; ++round) {
      for (Eigen::Index k = 0; k < j; ++k) {
        columns.col(j) -= columns.col(k).dot(columns.col(j)) * columns.col(k);
      }
      columns.col(j).normalize();
    }
  }
  return columns;
}

}  // namespace ogive
