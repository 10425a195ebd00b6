// The decompositions that the metric needs. They are slow to compile, so they
// are compiled once.

#ifndef OGIVE_SAMPLER_MATRICES_H
#define OGIVE_SAMPLER_MATRICES_H

#include <Eigen/Core>
#include <optional>

namespace ogive {

using Vector = Eigen::VectorXd;
using Matrix = Eigen::MatrixXd;

Matrix product(const Matrix& a, const Matrix& b);

// The lower Cholesky factor; empty unless the matrix is positive definite.
std::optional<Matrix> lower_root(const Matrix& symmetric);
Matrix lower_inverse(const Matrix& lower);
Matrix inverse(const Matrix& square);

struct Spectrum {
  Vector values;
  Matrix vectors;
};

Spectrum spectrum(const Matrix& symmetric);

// Orthonormal columns with the same span. A column that adds nothing is 0.
Matrix orthonormal(Matrix columns);

}  // namespace ogive

#endif
