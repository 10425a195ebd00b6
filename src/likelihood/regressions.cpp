#include "likelihood/regressions.h"

#include <numeric>
#include <set>

#include "model/arithmetic.h"

namespace ogive {
namespace {

Regressions on_innovations(const Table& table, const Moments& moments) {
  std::vector<int> items(table.items());
  std::iota(items.begin(), items.end(), 0);
  const Triangle factor = cholesky(moments.covariance(items));
  Regressions result;
  result.loadings.resize(items.size());
  for (const int j : items) {
    result.residual_sds.push_back(factor[entry(j, j)]);
    for (int k = 0; k < j; ++k) result.loadings[j][k] = factor[entry(j, k)];
  }
  return result;
}

// What makes the items independent, in every group.
struct Conditioning {
  std::vector<int> factors;  // the latent variables that items load on
  std::vector<std::vector<int>> blocks;  // items with correlated residuals
};

// Empty if an item has no residual, predicts another variable or covaries with
// a latent one.
std::optional<Conditioning> find_conditioning(
    const Table& table, const std::vector<Moments>& groups) {
  std::set<int> factors;
  std::vector<GroupRows::Links> links(table.items());
  for (const Moments& group : groups) {
    for (int v = 0; v < table.variables; ++v) {
      for (const auto& path : group.rows().paths[v]) {
        if (table.is_item(path.first)) return std::nullopt;
        if (table.is_item(v) && table.is_latent(path.first)) {
          factors.insert(path.first);
        }
      }
    }
    for (int j = 0; j < table.items(); ++j) {
      if (group.disturbance_covariance({j})[0].is(0.0)) return std::nullopt;
      for (const auto& link : group.rows().covariances[j]) {
        if (!table.is_item(link.first)) return std::nullopt;
        links[j].insert(link);
      }
    }
  }
  if (factors.empty()) return std::nullopt;
  return Conditioning{{factors.begin(), factors.end()}, connected_sets(links)};
}

// Explains the residual correlations C of a block of d items by d - 1 further
// factors, numbered from `first`. Each item but the last keeps the variance
// 1 / trace(inverse of C), which is less than C's smallest eigenvalue; the
// Cholesky factor of the rest gives the loadings and the last item's SD.
void add_block_factors(const Moments& moments, const std::vector<int>& block,
                       int first, Regressions& result) {
  const int last = static_cast<int>(block.size()) - 1;
  Standardized s = standardize(moments.disturbance_covariance(block));
  const Triangle inverse = inverse_from_cholesky(cholesky(s.correlations));
  Expr trace;
  for (int i = 0; i <= last; ++i) trace = trace + inverse[entry(i, i)];
  const Expr kept = 1.0 / trace;
  for (int i = 0; i < last; ++i) s.correlations[entry(i, i)] = 1.0 - kept;
  const Triangle factor = cholesky(s.correlations);
  for (int i = 0; i <= last; ++i) {
    result.residual_sds[block[i]] =
        s.sds[i] * (i < last ? sqrt(kept) : factor.back());
    for (int k = 0; k <= i && k < last; ++k) {
      result.loadings[block[i]][first + k] = s.sds[i] * factor[entry(i, k)];
    }
  }
}

// The factors are standardized. Empty if they are collinear.
std::optional<Regressions> on_factors(const Table& table,
                                      const Moments& moments,
                                      const Conditioning& conditioning) {
  const Standardized s = standardize(moments.covariance(conditioning.factors));
  const Triangle root = cholesky(s.correlations);
  int count = static_cast<int>(conditioning.factors.size());
  Regressions result;
  result.loadings.resize(table.items());
  for (int a = 0; a < count; ++a) {
    if (!(root[entry(a, a)].value() * s.sds[a].value() > 0.0 &&
          root[entry(a, a)].value() > 1e-6)) {
      return std::nullopt;
    }
    result.normalizer = result.normalizer - log(root[entry(a, a)]);
    for (int j = 0; j < table.items(); ++j) {
      const Expr loading = moments.path(j, conditioning.factors[a]) * s.sds[a];
      if (!loading.is(0.0)) result.loadings[j][a] = loading;
    }
  }
  for (int j = 0; j < table.items(); ++j) {
    result.residual_sds.push_back(sqrt(moments.disturbance_covariance({j})[0]));
  }
  result.precision = inverse_from_cholesky(root);
  for (const std::vector<int>& block : conditioning.blocks) {
    add_block_factors(moments, block, count, result);
    for (std::size_t i = 1; i < block.size(); ++i) {
      result.precision.resize(entry(++count, 0));
      result.precision.back() = 1.0;
      ++result.residual_factors;
    }
  }
  return result;
}

}  // namespace

std::optional<std::vector<Regressions>> regress_items(
    Estimator estimator, const Table& table,
    const std::vector<Moments>& groups) {
  std::vector<Regressions> regressions;
  if (estimator == Estimator::kSequential) {
    for (const Moments& group : groups) {
      regressions.push_back(on_innovations(table, group));
    }
  } else {
    const auto conditioning = find_conditioning(table, groups);
    if (!conditioning) return std::nullopt;
    for (const Moments& group : groups) {
      const auto on = on_factors(table, group, *conditioning);
      if (!on) return std::nullopt;
      regressions.push_back(*on);
    }
  }
  return regressions;
}

}  // namespace ogive
