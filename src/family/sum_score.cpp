#include "family/sum_score.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "family/probit.h"

namespace ogive {
namespace {

using Eigen::ArrayXd;
using Eigen::MatrixXd;

// Beyond this correlation the series of two items gives way to integrals.
constexpr double kSeriesLimit = 0.95;
// Items that load less than this on one source share a series.
constexpr double kMergeLimit = 0.974;

double exact_covariance(const ScaleItem& x, const ScaleItem& y, double rho) {
  double total = 0.0;
  for (const double a : x.cuts) {
    for (const double b : y.cuts) {
      total += bivariate_normal(a, b, rho) - normal_below(a) * normal_below(b);
    }
  }
  return total;
}

double variance_of(const ScaleItem& item) {
  if (item.cuts.empty()) return item.sd * item.sd;
  std::vector<double> cuts = item.cuts;
  std::sort(cuts.begin(), cuts.end());
  double total = 0.0;
  double lower = 0.0;
  for (const double cut : cuts) {
    const double below = normal_below(cut);
    total += (2.0 * lower + below) * normal_below(-cut);
    lower += below;
  }
  return total;
}

// The sum is cut into parcels. With the powers of their loadings folded in, the
// series of all items on one source add up, so the work is in pairs of parcels
// and not of items.
class Parcels {
 public:
  Parcels(const std::vector<ScaleItem>& items,
          const std::vector<MatrixXd>& matrices) {
    std::map<int, std::size_t> of_source;
    std::vector<std::size_t> parcel_of;
    for (const ScaleItem& item : items) {
      const double size = std::abs(item.loading);
      const bool merges = size < kMergeLimit;
      std::size_t at = parcels_.size();
      if (merges) at = of_source.try_emplace(item.source, at).first->second;
      if (at == parcels_.size())
        parcels_.push_back({item.source, &item, merges, 0.0});
      parcels_[at].reach = std::max(parcels_[at].reach, size);
      parcel_of.push_back(at);
    }
    const int terms = series_length(largest_correlation(matrices));
    series_.setZero(static_cast<Eigen::Index>(parcels_.size()), terms);
    ArrayXd own(terms);
    for (std::size_t i = 0; i < items.size(); ++i) {
      own.setZero();
      for (const double cut : items[i].cuts) add_step_series(cut, own);
      if (items[i].cuts.empty()) own[0] = items[i].sd;
      double power = 1.0;
      for (int n = 0; n < terms; ++n) {
        power *= items[i].loading;
        own[n] *= power;
      }
      series_.row(static_cast<Eigen::Index>(parcel_of[i])) += own.transpose();
      const bool merged = parcels_[parcel_of[i]].merged;
      own_variances_ +=
          variance_of(items[i]) - (merged ? own.square().sum() : 0.0);
    }
  }

  // The covariance of two sums whose sources have these correlations. If they
  // are one sum, each item has its variance with itself.
  double covariance(const MatrixXd& correlations, bool same) const {
    double total = same ? own_variances_ : 0.0;
    ArrayXd r(series_.rows());
    ArrayXd sums(series_.rows());
    for (Eigen::Index u = 0; u < series_.rows(); ++u) {
      const Parcel& x = parcels_[u];
      const Eigen::Index count = same && !x.merged ? u : u + 1;
      double largest = 0.0;
      for (Eigen::Index v = 0; v < count; ++v) {
        const Parcel& y = parcels_[v];
        r[v] = correlations(y.source, x.source);
        const double size = std::abs(r[v]) * x.reach * y.reach;
        if (needs_integrals(x, y, size)) {
          const double rho = r[v] * x.item->loading * y.item->loading;
          total +=
              (v < u ? 2.0 : 1.0) * exact_covariance(*x.item, *y.item, rho);
          r[v] = 0.0;
        } else {
          largest = std::max(largest, size);
        }
      }
      sums.head(count).setZero();
      const auto terms =
          std::min<Eigen::Index>(series_length(largest), series_.cols());
      for (Eigen::Index n = terms - 1; n >= 0; --n) {
        sums.head(count) =
            (sums.head(count) + series_(u, n) * series_.col(n).head(count)) *
            r.head(count);
      }
      total += 2.0 * sums.head(u).sum() + (count > u ? sums[u] : 0.0);
    }
    return total;
  }

 private:
  struct Parcel {
    int source;
    const ScaleItem* item;  // its first, and unless `merged` its only one
    bool merged;
    double reach;  // the size of its largest loading
  };

  static bool needs_integrals(const Parcel& x, const Parcel& y, double size) {
    return size > kSeriesLimit && !x.merged && !y.merged &&
           !x.item->cuts.empty() && !y.item->cuts.empty();
  }

  double largest_correlation(const std::vector<MatrixXd>& matrices) const {
    double largest = 0.0;
    for (const MatrixXd& correlations : matrices) {
      for (const Parcel& x : parcels_) {
        for (const Parcel* y = parcels_.data(); y <= &x; ++y) {
          const double size =
              std::abs(correlations(y->source, x.source)) * x.reach * y->reach;
          if (!needs_integrals(x, *y, size)) largest = std::max(largest, size);
        }
      }
    }
    return largest;
  }

  std::vector<Parcel> parcels_;
  Eigen::ArrayXXd series_;  // parcels by terms
  // The items' variances, less what the merged series count for them.
  double own_variances_ = 0.0;
};

}  // namespace

MatrixXd correlations_of(const MatrixXd& covariance) {
  const ArrayXd variances = covariance.diagonal();
  const Eigen::VectorXd inverse =
      (variances > 0.0).select(variances.rsqrt(), 0.0);
  return inverse.asDiagonal() * covariance * inverse.asDiagonal();
}

MatrixXd explained_by(const MatrixXd& correlations,
                      const std::vector<int>& factors) {
  MatrixXd loadings = MatrixXd::Zero(correlations.rows(),
                                     static_cast<Eigen::Index>(factors.size()));
  Eigen::Index k = 0;
  for (const int factor : factors) {
    const Eigen::VectorXd left =
        correlations.col(factor) - loadings * loadings.row(factor).transpose();
    if (left[factor] > 1e-12)
      loadings.col(k++) = left / std::sqrt(left[factor]);
  }
  return loadings * loadings.transpose();
}

std::vector<Omega> omegas(const std::vector<ScaleItem>& items,
                          const MatrixXd& correlations,
                          const std::vector<std::vector<int>>& factor_sets) {
  std::vector<MatrixXd> matrices = {correlations};
  for (const auto& factors : factor_sets)
    matrices.push_back(explained_by(correlations, factors));
  const Parcels parcels(items, matrices);
  Eigen::VectorXd weights = Eigen::VectorXd::Zero(correlations.rows());
  double unique_parts = 0.0;
  for (const ScaleItem& item : items) {
    weights[item.source] += item.loading;
    unique_parts += 1.0 - item.loading * item.loading;
  }
  const double variance = parcels.covariance(correlations, true);
  const double latent_variance =
      weights.dot(correlations * weights) + unique_parts;
  std::vector<Omega> result;
  for (std::size_t k = 1; k < matrices.size(); ++k) {
    result.push_back({parcels.covariance(matrices[k], false) / variance,
                      weights.dot(matrices[k] * weights) / latent_variance});
  }
  return result;
}

}  // namespace ogive
