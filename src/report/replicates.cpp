#include "report/replicates.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <utility>

namespace ogive {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;

constexpr std::size_t kPersonsAtOnce = 128;

// Marsaglia's polar method gives two numbers for one logarithm.
void fill_normal(MatrixXd& matrix, RandomStream& stream) {
  for (Index i = 0; i < matrix.size();) {
    const double x = 2.0 * stream.uniform() - 1.0;
    const double y = 2.0 * stream.uniform() - 1.0;
    const double square = x * x + y * y;
    if (square >= 1.0 || square == 0.0) continue;
    const double stretch = std::sqrt(-2.0 * std::log(square) / square);
    matrix(i++) = x * stretch;
    if (i < matrix.size()) matrix(i++) = y * stretch;
  }
}

// The slopes of all variables on some of them.
MatrixXd slopes_on(const std::vector<int>& some, const MatrixXd& covariance) {
  const auto count = static_cast<Index>(some.size());
  if (count == 0) return {covariance.rows(), count};
  MatrixXd across(count, covariance.cols());
  MatrixXd among(count, count);
  for (Index a = 0; a < count; ++a) across.row(a) = covariance.row(some[a]);
  for (Index a = 0; a < count; ++a) among.col(a) = across.col(some[a]);
  return among.ldlt().solve(across).transpose();
}

}  // namespace

// Cholesky's method, taking next the variable with the largest share of its
// variance left, until what is left is rounding error.
MatrixXd covariance_root(const MatrixXd& covariance) {
  const Index size = covariance.rows();
  const Eigen::ArrayXd variances = covariance.diagonal();
  const Eigen::ArrayXd units = (variances > 0.0).select(variances.inverse(), 0);
  Eigen::ArrayXd left = variances;
  MatrixXd root = MatrixXd::Zero(size, size);
  for (Index k = 0, pivot = 0; k < size; ++k) {
    if (!((left * units).maxCoeff(&pivot) > 1e-13)) break;
    root.col(k) = (covariance.col(pivot) -
                   root.leftCols(k) * root.row(pivot).head(k).transpose()) /
                  std::sqrt(left[pivot]);
    left -= root.col(k).array().square();
    left[pivot] = 0.0;
  }
  return root;
}

Replicator::Replicator(const Eigen::Ref<const MatrixXd>& responses,
                       const std::vector<int>& given,
                       std::vector<int> cut_starts)
    : items_(static_cast<Index>(cut_starts.size()) - 1),
      responses_(responses.transpose()),
      cut_starts_(std::move(cut_starts)) {
  for (int i = 0; i < responses_.cols(); ++i) {
    std::vector<int> known;
    for (const int item : given) {
      if (!std::isnan(responses_(item, i))) known.push_back(item);
    }
    persons_with_[known].push_back(i);
  }
}

AnswerLists Replicator::replicate(const LatentResponses& latent,
                                  Key key) const {
  const Index covariates = responses_.rows() - items_;
  const auto origin = Eigen::VectorXd::Map(latent.origin, items_);
  const auto slopes = MatrixXd::Map(latent.slopes, items_, covariates);
  const MatrixXd covariance = MatrixXd::Map(latent.covariance, items_, items_);
  const MatrixXd root = covariance_root(covariance);
  RandomStream stream(key);
  AnswerLists lists;
  MatrixXd normals(items_, kPersonsAtOnce);
  MatrixXd residuals;
  Eigen::VectorXd y;
  std::size_t used = kPersonsAtOnce;
  for (const auto& [known, persons] : persons_with_) {
    const MatrixXd weights = slopes_on(known, covariance);
    Eigen::VectorXd gaps(known.size());
    for (const int person : persons) {
      if (used == kPersonsAtOnce) {
        fill_normal(normals, stream);
        residuals.noalias() = root * normals;
        used = 0;
      }
      const auto own = responses_.col(person);
      y = origin + residuals.col(static_cast<Index>(used++));
      if (covariates > 0) y.noalias() += slopes * own.tail(covariates);
      for (Index a = 0; a < gaps.size(); ++a) {
        gaps[a] = own[known[a]] - y[known[a]];
      }
      if (!known.empty()) y.noalias() += weights * gaps;
      for (int j = 0; j < items_; ++j) {
        if (std::isnan(own[j])) continue;
        int category = 0;
        for (int k = cut_starts_[j]; k < cut_starts_[j + 1]; ++k) {
          category += static_cast<int>(latent.cuts[k] <= y[j]);
        }
        lists.answers.push_back({j, category});
      }
      lists.end_person();
    }
  }
  return lists;
}

}  // namespace ogive
