#include "likelihood/projection.h"

#include <map>

#include "model/arithmetic.h"

namespace ogive {
namespace {

Expr dot(const Weights& a, const Weights& b) {
  Expr total;
  for (const auto& [key, weight] : a) {
    const auto found = b.find(key);
    if (found != b.end()) total = total + weight * found->second;
  }
  return total;
}

Weights without_zeros(const Weights& weights) {
  Weights result;
  for (const auto& term : weights) {
    if (!term.second.is(0.0)) result.insert(result.end(), term);
  }
  return result;
}

// Projects the items' disturbances, given the covariances with the factors of
// those that have any, as the factors' predictors do. Empty if nothing is left
// of one.
std::optional<Projection> project_disturbances(
    const Table& table, const Moments& moments, const Triangle& root,
    const std::map<int, Weights>& with_factors) {
  Projection result = {root, std::vector<Weights>(table.items()), {}};
  for (int j = 0; j < table.items(); ++j) {
    Weights own = moments.disturbance_moments(j);
    own.erase(own.lower_bound(table.items()), own.end());
    result.residuals.push_back(own);
  }
  if (with_factors.empty()) return result;
  const Triangle precision = inverse_from_cholesky(root);
  for (const auto& [j, covariances] : with_factors) {
    Weights& loadings = result.loadings[j];
    for (const auto& [a, covariance] : covariances) {
      for (int b = 0; b < triangle_side(root.size()); ++b) {
        loadings[b] = loadings[b] + precision[either_entry(a, b)] * covariance;
      }
    }
    Weights& own = result.residuals[j];
    const double variance = own[j].value();
    for (const auto& [k, others] : with_factors) {
      if (k > j) break;
      own[k] = own[k] - dot(others, loadings);
      result.residuals[k][j] = own[k];
    }
    if (!(own[j].value() > 1e-8 * variance)) return std::nullopt;
  }
  return result;
}

}  // namespace

bool is_singular(const Triangle& root) {
  for (int a = 0; a < triangle_side(root.size()); ++a) {
    if (!(root[entry(a, a)].value() > 1e-6)) return true;
  }
  return false;
}

// An item is a weighted sum of factors and of items' disturbances: its own, and
// those of the items that predict it other than through a factor.
std::optional<Projection> project_items(const Table& table,
                                        const Moments& moments,
                                        const std::vector<int>& factors) {
  const Standardized s = standardize(moments.covariance(factors));
  const Triangle root = factors.empty() ? Triangle() : cholesky(s.correlations);
  if (is_singular(root)) return std::nullopt;
  std::map<int, Weights> standardized;
  std::map<int, Weights> with_factors;
  for (int a = 0; a < static_cast<int>(factors.size()); ++a) {
    if (!(s.sds[a].value() > 0.0)) return std::nullopt;
    standardized[factors[a]][a] = s.sds[a];
    for (const auto& [j, shared] : moments.with_disturbances(factors[a])) {
      if (table.is_item(j) && !shared.is(0.0)) {
        with_factors[j][a] = shared / s.sds[a];
      }
    }
  }
  const auto disturbances =
      project_disturbances(table, moments, root, with_factors);
  if (!disturbances) return std::nullopt;

  GroupRows measurement = moments.rows();
  for (int v = table.items(); v < table.variables; ++v) {
    measurement.paths[v].clear();
  }
  const Moments direct(table, measurement, moments.values());
  Projection result = {root, {}, {}};
  std::vector<Weights> with_disturbances(table.items());
  std::vector<Weights> reach(table.items());
  for (int j = 0; j < table.items(); ++j) {
    Weights loadings;
    for (const auto& [source, weight] : direct.effects_on(j)) {
      if (table.is_item(source)) {
        add_multiple(loadings, weight, disturbances->loadings[source]);
        add_multiple(with_disturbances[j], weight,
                     disturbances->residuals[source]);
        reach[source][j] = weight;
      } else {
        add_multiple(loadings, weight, standardized[source]);
      }
    }
    result.loadings.push_back(without_zeros(loadings));
  }
  for (int j = 0; j < table.items(); ++j) {
    Weights residuals;
    for (const auto& [source, covariance] : with_disturbances[j]) {
      add_multiple(residuals, covariance, reach[source]);
    }
    result.residuals.push_back(without_zeros(residuals));
    if (result.residuals[j].count(j) == 0) return std::nullopt;
  }
  return result;
}

}  // namespace ogive
