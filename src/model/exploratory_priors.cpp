#include "model/exploratory_priors.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "model/densities.h"

namespace ogive {
namespace {

constexpr double kLogPi = 1.1447298858494002;

struct Bundle {
  RowKind kind = RowKind::kPath;
  int group = 0;
  std::set<int> targets;
  std::set<int> sources;
};

std::vector<int> listed(const std::set<int>& set) {
  return {set.begin(), set.end()};
}

// Half the log determinant of the matrix with this Cholesky factor.
Expr log_volume(const Triangle& factor) {
  std::vector<Expr> terms(triangle_side(factor.size()));
  for (int i = 0; i < static_cast<int>(terms.size()); ++i) {
    terms[i] = log(factor[entry(i, i)]);
  }
  return sum(terms);
}

// The paths' effects, in the targets' residual SDs, are multivariate t. That
// makes an item's standardized loadings uniform within the unit ball. A lone
// source is measured by its whole SD, and a block by its disturbances.
Expr path_density(const Moments& moments, const std::vector<int>& targets,
                  const std::vector<int>& sources) {
  const auto rows = static_cast<int>(targets.size());
  const auto columns = static_cast<int>(sources.size());
  const Triangle spread =
      cholesky(columns > 1 ? moments.disturbance_covariance(sources)
                           : moments.total_covariance(sources));
  Triangle residual = moments.disturbance_covariance(targets);
  if (rows == 1 && residual[0].is(0.0)) residual[0] = 1.0;
  const Triangle root = cholesky(residual);
  std::vector<Expr> squares = {1.0};
  for (int c = 0; c < columns; ++c) {
    std::vector<Expr> effects(rows);
    for (int i = 0; i < rows; ++i) {
      for (int s = c; s < columns; ++s) {
        effects[i] = effects[i] +
                     moments.path(targets[i], sources[s]) * spread[entry(s, c)];
      }
      for (int j = 0; j < i; ++j) {
        effects[i] = effects[i] - root[entry(i, j)] * effects[j];
      }
      effects[i] = effects[i] / root[entry(i, i)];
      squares.push_back(effects[i] * effects[i]);
    }
  }
  const double half = 0.5 * rows * columns;
  Expr density = std::lgamma(half + 1.0) - half * kLogPi -
                 (half + 1.0) * log(sum(squares)) + rows * log_volume(spread) -
                 columns * log_volume(root);
  // Under the delta parameterization the paths also shrink the residual.
  const int scale = moments.rows().scale[targets[0]];
  if (scale >= 0) {
    const Expr& factor = moments.values()[scale];
    density = density - log(residual[0] * factor * factor);
  }
  return density;
}

// A matrix F density for the covariances of a block that shares its loadings
// with one whose covariance matrix is the identity. Their inverse has the same,
// so it does not matter which of the two comes first.
Expr spread_density(const Moments& moments, const std::vector<int>& block) {
  const auto side = static_cast<int>(block.size());
  Triangle shifted = moments.disturbance_covariance(block);
  double log_area = 0.25 * side * (side - 1) * kLogPi;
  for (int i = 0; i < side; ++i) {
    shifted[entry(i, i)] = shifted[entry(i, i)] + 1.0;
    log_area += 2.0 * std::lgamma(0.5 * (side + 1 - i)) -
                std::lgamma(side + 1 - 0.5 * i);
  }
  return -2.0 * (side + 1) * log_volume(cholesky(shifted)) - log_area;
}

Expr bundle_density(const Moments& moments, const Bundle& bundle) {
  const std::vector<int> targets = listed(bundle.targets);
  const std::vector<int> sources = listed(bundle.sources);
  if (bundle.kind == RowKind::kPath) {
    return path_density(moments, targets, sources);
  }
  if (targets == sources) return spread_density(moments, targets);
  // Correlations with other variables are uniform.
  const auto volume = [&](const std::vector<int>& set, std::size_t times) {
    return static_cast<double>(times) *
           log_volume(cholesky(moments.disturbance_covariance(set)));
  };
  return 0.0 - volume(targets, sources.size()) -
         volume(sources, targets.size());
}

}  // namespace

Expr exploratory_log_prior(const Table& table, const RowValues& values,
                           const std::vector<Moments>& groups) {
  std::map<int, Bundle> bundles;
  std::vector<Expr> terms;
  for (std::size_t i = 0; i < table.rows.size(); ++i) {
    const TableRow& r = table.rows[i];
    if (r.prior.pivot > 0) {
      terms.push_back(0.5 * r.prior.pivot * log(values[i] * values[i]));
    }
    if (r.prior.bundle < 0) continue;
    Bundle& bundle = bundles[r.prior.bundle];
    bundle.kind = r.kind;
    bundle.group = r.group;
    bundle.targets.insert(r.row);
    bundle.sources.insert(r.column);
  }
  for (const auto& [number, bundle] : bundles) {
    terms.push_back(bundle_density(groups[bundle.group], bundle));
  }
  return sum(terms);
}

}  // namespace ogive
