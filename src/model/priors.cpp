#include "model/priors.h"

#include <cmath>
#include <stdexcept>

#include "model/basis.h"
#include "model/constraints.h"
#include "model/densities.h"
#include "model/exploratory_priors.h"
#include "model/neutral_priors.h"

namespace ogive {
namespace {

// The log density of one number under each family that has one.
Expr density(const Prior& p, const Expr& x) {
  const double log_two = std::log(2.0);
  if (p.family == "normal") return normal_density(x, p.a, p.b);
  if (p.family == "student_t") return t_density(x, p.a, p.b, p.c);
  if (p.family == "half_normal") {
    return normal_density(x, 0.0, p.b) + log_two + require_positive(x);
  }
  if (p.family == "half_t") {
    return t_density(x, 0.0, p.b, p.c) + log_two + require_positive(x);
  }
  if (p.family == "lognormal") {
    const Expr log_x = log(x);
    return normal_density(log_x, p.a, p.b) - log_x;
  }
  if (p.family == "gamma") {
    return (p.a - 1.0) * log(x) - p.b * x +
           (p.a * std::log(p.b) - std::lgamma(p.a));
  }
  if (p.family == "beta") {
    return (p.a - 1.0) * log(x) + (p.b - 1.0) * log(1.0 - x) -
           log_beta(p.a, p.b);
  }
  throw std::invalid_argument("Unknown prior family: " + p.family);
}

// The log of the integral of det(R)^(eta - 1) over correlation matrices, which
// is a product over their partial correlations.
double lkj_log_volume(double eta, int side) {
  double volume = 0.0;
  for (int k = 1; k < side; ++k) {
    const double b = eta + 0.5 * (side - k - 1);
    volume += (side - k) * ((2.0 * b - 1.0) * std::log(2.0) + log_beta(b, b));
  }
  return volume;
}

// The disturbances of a set that are not weighted sums of earlier ones.
std::vector<int> basis_of(const Moments& group, const std::vector<int>& set) {
  std::vector<int> places = Basis(group.disturbance_covariance(set)).places;
  for (int& place : places) place = set[place];
  return places;
}

class PriorTerms {
 public:
  PriorTerms(const Table& table, const RowValues& values,
             const std::vector<Moments>& groups)
      : table_(table), values_(values), groups_(groups) {}

  Expr total() {
    for (int i = 0; i < static_cast<int>(table_.rows.size()); ++i) add_row(i);
    for (const Moments& group : groups_) {
      for (const auto& block : group.rows().blocks) add_block(group, block);
      for (const auto& set : connected_sets(group.rows().covariances)) {
        terms_.push_back(require_positive(
            cholesky(group.disturbance_covariance(basis_of(group, set)))
                .back()));
      }
      for (int j = 0; j < table_.items(); ++j) add_thresholds(group, j);
    }
    return sum(terms_);
  }

 private:
  // What a location's density is on: its value, or the log of the gap below it
  // if it is a later threshold.
  Expr location(int i) const {
    const TableRow& r = table_.rows[i];
    if (!table_.follows_threshold(r)) return values_[i];
    return log(values_[i] - groups_[r.group].threshold(r.row, r.column - 1));
  }

  void add_row(int i) {
    const TableRow& r = table_.rows[i];
    const Prior& p = r.prior;
    if (p.family.empty() || p.family == "lkj" || p.family == "dirichlet" ||
        p.is_neutral() || p.pool >= 0) {
      return;
    }
    if (r.is_variance() || r.kind == RowKind::kScale) {
      const double exponent = (r.is_variance() ? 0.5 : -1.0) * p.power;
      const Expr log_value = log(values_[i]);
      terms_.push_back(density(p, exp(exponent * log_value)) +
                       (exponent - 1.0) * log_value +
                       std::log(std::abs(exponent)));
    } else if (r.kind == RowKind::kCovariance) {
      const std::vector<int>& variance = groups_[r.group].rows().variance;
      const Expr range =
          2.0 * sqrt(values_[variance[r.row]] * values_[variance[r.column]]);
      terms_.push_back(p.family == "beta"
                           ? density(p, values_[i] / range + 0.5) - log(range)
                           : density(p, 2.0 * values_[i] / range) -
                                 log(0.5 * range));
    } else {
      const Expr x = location(i);
      terms_.push_back(density(p, p.anchor < 0 ? x : x - location(p.anchor)));
      if (table_.follows_threshold(r)) terms_.back() = terms_.back() - x;
      if (r.kind == RowKind::kAsymptote)
        terms_.push_back(require_positive(x * (1.0 - x)));
    }
  }

  void add_block(const Moments& group, const std::vector<int>& block) {
    const int side = static_cast<int>(block.size());
    const int first_row = group.rows().covariances[block[0]].at(block[1]);
    const double eta = table_.rows[first_row].prior.a;
    terms_.emplace_back(-lkj_log_volume(eta, side));
    if (table_.rows[first_row].prior.is_neutral()) return;
    const Standardized s = standardize(group.disturbance_covariance(block));
    for (int i = 0; i < side; ++i) {
      terms_.push_back((1.0 - side) *
                       (log(s.sds[i]) - group.log_spread(block[i])));
    }
    if (eta == 1.0) return;
    const Triangle factor = cholesky(s.correlations);
    for (int i = 1; i < side; ++i) {
      terms_.push_back(2.0 * (eta - 1.0) * log(factor[entry(i, i)]));
    }
  }

  void add_thresholds(const Moments& group, int item) {
    if (is_divided(table_.families[item])) return;
    const std::vector<int>& rows = group.rows().thresholds[item];
    for (std::size_t k = 1; k < rows.size(); ++k) {
      terms_.push_back(
          require_positive(values_[rows[k]] - values_[rows[k - 1]]));
    }
    if (!rows.empty() && table_.rows[rows[0]].prior.family == "dirichlet") {
      add_dirichlet(group, item);
    }
  }

  // A Dirichlet density on the implied category probabilities, carried over to
  // the thresholds at the item's implied mean and SD.
  void add_dirichlet(const Moments& group, int item) {
    const Expr mean = group.mean(item);
    const Expr sd = sqrt(group.covariance({item})[0]);
    const std::vector<int>& rows = group.rows().thresholds[item];
    double concentration = 0.0;
    const auto add_category = [&](double alpha, const Expr& probability) {
      terms_.push_back((alpha - 1.0) * log(probability) - std::lgamma(alpha));
      concentration += alpha;
    };
    Expr below;
    Expr z;
    for (const int row : rows) {
      z = (values_[row] - mean) / sd;
      const Expr cumulative = normal_cdf(z);
      add_category(table_.rows[row].prior.a, cumulative - below);
      terms_.push_back(normal_density(z, 0.0, 1.0) - log(sd));
      below = cumulative;
    }
    add_category(table_.rows[rows.back()].prior.b, normal_cdf(0.0 - z));
    terms_.emplace_back(std::lgamma(concentration));
  }

  const Table& table_;
  const RowValues& values_;
  const std::vector<Moments>& groups_;
  std::vector<Expr> terms_;
};

}  // namespace

Expr log_prior(const Table& table, const RowValues& values,
               const std::vector<Moments>& groups) {
  return PriorTerms(table, values, groups).total() +
         neutral_log_prior(table, values, groups) +
         exploratory_log_prior(table, values, groups) +
         require_constraints(table, values);
}

}  // namespace ogive
