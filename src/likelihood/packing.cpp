#include "likelihood/packing.h"

#include <algorithm>
#include <set>

#include "likelihood/regressions.h"
#include "model/arithmetic.h"

namespace ogive {
namespace {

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
  for (const auto& [a, b] : design.precisions) {
    out.push_back(regressions.precision[entry(a, b)]);
  }
  out.push_back(regressions.normalizer);
  out.insert(out.end(), tables.begin(), tables.end());
  out.resize(out.size() + TABLE_PADDING);
}

}  // namespace

std::optional<Packing> pack(Estimator estimator, const Table& table,
                            const std::vector<Moments>& groups) {
  const auto found = regress_items(estimator, table, groups);
  if (!found) return std::nullopt;
  const std::vector<Regressions>& regressions = *found;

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
  design.loadings.insert(design.loadings.end(),
                         regressions[0].followers.begin(),
                         regressions[0].followers.end());
  for (int a = 0; a < design.factors; ++a) {
    for (int b = 0; b <= a; ++b) {
      const auto is_zero = [&](const Regressions& group) {
        return group.precision[entry(a, b)].is(0.0);
      };
      if (a == b ||
          !std::all_of(regressions.begin(), regressions.end(), is_zero))
        design.precisions.emplace_back(a, b);
    }
  }
  for (int g = 0; g < table.groups; ++g) {
    append_group(table, groups[g], regressions[g], packing);
  }
  return packing;
}

}  // namespace ogive
