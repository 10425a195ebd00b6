#include "likelihood/packing.h"

#include <map>
#include <numeric>
#include <set>

#include "model/arithmetic.h"

namespace ogive {
namespace {

// One group's items as regressions on factors, or on earlier innovations.
struct Regressions {
  std::vector<Expr> residual_sds;
  std::vector<std::map<int, Expr>> loadings;  // for each item, by factor
  Triangle precision;
  int residual_factors = 0;
  Expr normalizer;
};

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

// Appends one group's parameters, with each item in units of its residual SD.
void append_group(const Table& table, const Moments& moments,
                  const Regressions& regressions, Packing& packing) {
  const Design& design = packing.design;
  std::vector<Expr>& out = packing.parameters;
  std::vector<Expr> units;
  std::vector<Expr> tables;
  for (int j = 0; j < design.items(); ++j) {
    units.push_back(1.0 / regressions.residual_sds[j]);
    packing.residual_sds.push_back(regressions.residual_sds[j]);
    const Expr mean = moments.mean(j);
    tables.insert(tables.end(), {-OPEN_BOUND, OPEN_BOUND});
    if (table.is_ordinal(j)) {
      tables.emplace_back(-OPEN_BOUND);
      for (int k = 0; k < design.cuts_of(j); ++k) {
        out.push_back((moments.threshold(j, k) - mean) * units[j]);
        tables.push_back(out.back());
      }
      tables.emplace_back(OPEN_BOUND);
    } else {
      out.push_back((0.0 - mean) * units[j]);
      tables.insert(tables.end(), 2, out.back());
    }
  }
  out.insert(out.end(), units.begin(), units.begin() + design.continuous());
  for (int j = 0; j < design.items(); ++j) {
    for (int q = 0; q < design.covariates; ++q) {
      out.push_back(moments.effect(j, design.items() + q) * units[j]);
    }
  }
  for (const auto& [item, factor] : design.loadings) {
    const auto found = regressions.loadings[item].find(factor);
    out.push_back(found == regressions.loadings[item].end()
                      ? Expr(0.0)
                      : found->second * units[item]);
  }
  out.insert(out.end(), regressions.precision.begin(),
             regressions.precision.end());
  out.push_back(regressions.normalizer);
  out.insert(out.end(), tables.begin(), tables.end());
  out.resize(out.size() + TABLE_PADDING);
}

}  // namespace

std::optional<Packing> pack(Estimator estimator, const Table& table,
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

  Packing packing;
  Design& design = packing.design;
  design.estimator = estimator;
  design.groups = table.groups;
  design.categories = table.categories;
  design.covariates = table.covariates();
  design.factors = triangle_side(regressions[0].precision.size());
  design.residual_factors = regressions[0].residual_factors;
  for (int j = 0; j < table.items(); ++j) {
    std::set<int> factors;
    for (const Regressions& group : regressions) {
      for (const auto& loading : group.loadings[j])
        factors.insert(loading.first);
    }
    for (const int factor : factors) design.loadings.push_back({j, factor});
  }
  for (int g = 0; g < table.groups; ++g) {
    append_group(table, groups[g], regressions[g], packing);
  }
  return packing;
}

}  // namespace ogive
