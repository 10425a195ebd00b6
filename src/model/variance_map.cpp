#include "model/variance_map.h"

#include <algorithm>
#include <cmath>

#include "model/arithmetic.h"

namespace ogive {
namespace {

double square(double x) { return x * x; }

double value_of(const Table& table, int row) {
  return row < 0 ? 0.0 : table.rows[row].value;
}

// The variance that its categories add to what is known of an item, or none.
// Like the rest of this file, it takes a variable's sources as uncorrelated.
std::vector<double> coarseness(const Table& table, const GroupRows& rows) {
  std::vector<double> totals(table.variables, 0.0);
  for (const int v : rows.order) {
    double total = value_of(table, rows.variance[v]);
    for (const auto& [source, row] : rows.paths[v]) {
      total += square(value_of(table, row)) * totals[source];
    }
    totals[v] = total;
  }
  for (int v = 0; v < table.variables; ++v) {
    totals[v] *= table.is_ordinal(v) ? 2.0 / square(table.categories[v]) : 0.0;
  }
  return totals;
}

// Passes precisions up from the answers to the sources, and variances down.
// `from_below` has the precisions that come from no path.
std::vector<double> pass_precisions(const Table& table, const GroupRows& rows,
                                    std::vector<double> from_below) {
  constexpr double kTiny = 1e-100;
  std::vector<double> errors = coarseness(table, rows);
  const auto precision_through = [&](int v) {
    return 1.0 / (value_of(table, rows.variance[v]) + errors[v] + kTiny);
  };
  for (auto v = rows.order.rbegin(); v != rows.order.rend(); ++v) {
    if (table.is_latent(*v)) errors[*v] = 1.0 / from_below[*v];
    for (const auto& [source, row] : rows.paths[*v]) {
      from_below[source] +=
          square(value_of(table, row)) * precision_through(*v);
    }
  }
  std::vector<double> from_above(table.variables, 0.0);
  for (const int v : rows.order) {
    double uncertainty = 0.0;
    for (const auto& [source, row] : rows.paths[v]) {
      if (!table.is_latent(source)) continue;
      const double weight = square(value_of(table, row));
      const double others = from_below[source] - weight * precision_through(v);
      uncertainty +=
          weight / (from_above[source] + std::max(others, 0.0) + kTiny);
    }
    from_above[v] =
        1.0 / (value_of(table, rows.variance[v]) + uncertainty + kTiny);
    errors[v] += uncertainty;
  }
  return errors;
}

}  // namespace

// A cluster's members each measure its random parts.
std::vector<double> error_variances(const Table& table, const GroupRows& rows) {
  std::vector<double> precisions(table.variables, 0.0);
  std::vector<double> errors = pass_precisions(table, rows, precisions);
  if (table.parts.empty()) return errors;
  const int group = table.rows[rows.variance[0]].group;
  const double size = table.group_sizes[group] / table.cluster_counts[group];
  for (const auto& [variable, target, source] : table.parts) {
    const double spread =
        source < 0 ? 1.0 : table.covariate_sds[source - table.items()];
    precisions[variable] =
        size * square(spread) /
        (value_of(table, rows.variance[target]) + errors[target]);
  }
  return pass_precisions(table, rows, precisions);
}

// Other free parameters widen the likelihood from 0.7 / sqrt(persons). Half or
// twice this width serves nearly as well.
VarianceMap::VarianceMap(double persons) : width_(1.3 / std::sqrt(persons)) {}

// The ramp w is the integral of a normal distribution function, and 2 w exp(w)
// stands for exp(2 w) - 1, which would round to 0.
VarianceMap::Image VarianceMap::operator()(const Expr& input) const {
  const Expr z = input / width_;
  const Expr slope = normal_cdf(z);
  const Expr w = width_ * (z * slope + exp(-0.5 * z * z - kLogRootTwoPi));
  return {2.0 * w * exp(w), w + log(2.0 * (1.0 + w) * slope)};
}

double VarianceMap::inverse(double ratio) const {
  double low = -35.0 * width_;
  double high = 700.0;
  for (int i = 0; i < 80; ++i) {
    const double middle = 0.5 * (low + high);
    ((*this)(middle).ratio.value() < ratio ? low : high) = middle;
  }
  return low;
}

}  // namespace ogive
