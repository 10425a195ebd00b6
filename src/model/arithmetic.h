// The graph's operations on plain numbers.

#ifndef OGIVE_MODEL_ARITHMETIC_H
#define OGIVE_MODEL_ARITHMETIC_H

#include <cmath>
#include <cstddef>
#include <limits>

#include "model/graph.h"

namespace ogive {

constexpr double kLogRootTwoPi = 0.9189385332046728;

// An entry's place in a lower triangle that is stored row by row.
constexpr int entry(int row, int column) {
  return row * (row + 1) / 2 + column;
}

// The same for a symmetric matrix, in either order.
constexpr int either_entry(int a, int b) {
  return a >= b ? entry(a, b) : entry(b, a);
}

inline int triangle_side(std::size_t entries) {
  return static_cast<int>(std::sqrt(2.0 * static_cast<double>(entries)));
}

template <Op kOp>
double apply(double a, [[maybe_unused]] double b) {
  if constexpr (kOp == Op::kAdd) return a + b;
  if constexpr (kOp == Op::kSubtract) return a - b;
  if constexpr (kOp == Op::kMultiply) return a * b;
  if constexpr (kOp == Op::kMax) return a < b || std::isnan(b) ? b : a;
  if constexpr (kOp == Op::kDivide) return a / b;
  if constexpr (kOp == Op::kExp) return std::exp(a);
  if constexpr (kOp == Op::kLog) return std::log(a);
  if constexpr (kOp == Op::kSqrt) return std::sqrt(a);
  if constexpr (kOp == Op::kNormalCdf)
    return 0.5 * std::erfc(-a * std::sqrt(0.5));
  if constexpr (kOp == Op::kSoftplus)
    return (a > 0.0 ? a : 0.0) + std::log1p(std::exp(-std::abs(a)));
  return a > 0.0 ? 0.0 : std::numeric_limits<double>::quiet_NaN();
}

// Replaces a triangle with its Cholesky factor.
inline void factor_in_place(double* matrix, int side) {
  for (int i = 0; i < side; ++i) {
    double* row = matrix + entry(i, 0);
    for (int j = 0; j <= i; ++j) {
      const double* other = matrix + entry(j, 0);
      double rest = row[j];
      for (int k = 0; k < j; ++k) rest -= row[k] * other[k];
      row[j] = j < i ? rest / other[j]
                     : std::sqrt(rest) + apply<Op::kGuard>(rest, 0.0);
    }
  }
}

// Replaces the adjoint of a Cholesky factor with that of its matrix's triangle,
// by undoing the steps of factor_in_place.
inline void reverse_factor_in_place(const double* factor, double* adjoint,
                                    int side) {
  for (int i = side - 1; i >= 0; --i) {
    const double* row = factor + entry(i, 0);
    double* row_adjoint = adjoint + entry(i, 0);
    for (int j = i; j >= 0; --j) {
      const double* other = factor + entry(j, 0);
      double* other_adjoint = adjoint + entry(j, 0);
      const double rest = row_adjoint[j] / (j < i ? other[j] : 2.0 * other[j]);
      if (j < i) other_adjoint[j] -= rest * row[j];
      row_adjoint[j] = rest;
      for (int k = 0; k < j; ++k) {
        row_adjoint[k] -= rest * other[k];
        other_adjoint[k] -= rest * row[k];
      }
    }
  }
}

}  // namespace ogive

#endif
