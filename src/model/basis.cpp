#include "model/basis.h"

#include <cmath>

#include "model/arithmetic.h"

namespace ogive {

Basis::Basis(const Triangle& covariance) {
  std::vector<double> factor;
  for (int i = 0; i < triangle_side(covariance.size()); ++i) {
    const int rank = static_cast<int>(places.size());
    const double variance = covariance[entry(i, i)].value();
    double rest = variance;
    std::vector<double> row(rank);
    for (int j = 0; j < rank; ++j) {
      row[j] = covariance[entry(i, places[j])].value();
      for (int k = 0; k < j; ++k) row[j] -= row[k] * factor[entry(j, k)];
      row[j] /= factor[entry(j, j)];
      rest -= row[j] * row[j];
    }
    if (std::abs(rest) < 1e-12 * variance) {
      for (int j = rank - 1; j >= 0; --j) {
        for (int k = j + 1; k < rank; ++k)
          row[j] -= row[k] * factor[entry(k, j)];
        row[j] /= factor[entry(j, j)];
      }
      sums[i] = row;
    } else {
      places.push_back(i);
      factor.insert(factor.end(), row.begin(), row.end());
      factor.push_back(std::sqrt(rest));
    }
  }
}

}  // namespace ogive
