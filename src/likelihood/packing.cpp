#include "likelihood/packing.h"

#include <algorithm>
#include <deque>
#include <map>
#include <set>

#include "likelihood/between.h"
#include "likelihood/own_parameters.h"
#include "likelihood/regressions.h"
#include "model/arithmetic.h"

namespace ogive {
namespace {

// Adds the effects and products that any group has, and returns the variable
// behind each column of R. Those that move the most effects come last, so that
// a tail weight widens the whole of their direction.
std::vector<int> design_between(const Table& table,
                                const std::deque<Levels>& groups,
                                Design& design) {
  std::map<std::pair<int, int>, std::set<int>> effects;
  std::set<std::vector<int>> products;
  for (const Levels& group : groups) {
    for (const auto& [effect, weights] : group.effects()) {
      for (const auto& [variable, weight] : weights) {
        if (!weight.is(0.0)) effects[effect].insert(variable);
      }
      const auto [item, covariate] = effect;
      for (int q = 0; covariate >= 0 && q < table.covariates(); ++q) {
        if (!group.product_slope(item, covariate, q).is(0.0))
          products.insert({covariate, q});
      }
    }
  }
  design.products.assign(products.begin(), products.end());
  design.covariates += static_cast<int>(products.size());

  std::map<int, int> reach;
  for (const Levels& group : groups) {
    for (int v = table.items(); v < table.variables; ++v) {
      for (const auto& term : group.departure(v)) reach[term.first] = 0;
    }
  }
  for (const auto& effect : effects) {
    for (const int variable : effect.second) ++reach[variable];
  }
  std::vector<int> columns;
  columns.reserve(reach.size());
  for (const auto& column : reach) columns.push_back(column.first);
  std::stable_sort(columns.begin(), columns.end(),
                   [&](int a, int b) { return reach[a] < reach[b]; });
  if (columns.empty()) columns.push_back(-1);
  design.columns = static_cast<int>(columns.size());
  for (const auto& [effect, variables] : effects) {
    design.effects.push_back({effect.first, effect.second, {}});
    for (int a = 0; a < design.columns; ++a) {
      if (variables.count(columns[a]) > 0)
        design.effects.back().on.push_back(a);
    }
  }
  return columns;
}

// Adds the moderators that any group has, and the products of covariates that
// they need.
void design_moderators(const Table& table,
                       const std::vector<Regressions>& groups, Design& design) {
  std::set<Moderator> moderators;
  std::set<std::vector<int>> products;
  for (const Regressions& group : groups) {
    for (const auto& [moderator, weight] : group.moderators) {
      if (!moderator.is_slope()) moderators.insert(moderator);
      if (moderator.covariates.size() > 1)
        products.insert(moderator.covariates);
    }
  }
  design.moderated = true;
  design.disturbances = groups[0].disturbances;
  design.variables = table.variables;
  design.moderators.assign(moderators.begin(), moderators.end());
  design.products.assign(products.begin(), products.end());
  design.covariates += static_cast<int>(products.size());
}

void append_departures(const Table& table, const Levels& levels,
                       const std::vector<int>& columns, Packing& packing) {
  for (int v = 0; v < table.variables; ++v) {
    if (!table.is_between(v)) continue;
    const Weights weights = levels.departure(v);
    for (const int column : columns)
      packing.units.push_back(weight_of(weights, column));
  }
}

// As for pack_item(). `breadths` counts each factor's items.
Expr doubt_of(const Weights& loadings, const std::map<int, int>& breadths) {
  Expr total;
  for (const auto& [factor, loading] : loadings)
    total = total + loading * loading * (1.5 / breadths.at(factor));
  return total;
}

// Appends one group's parameters, with each item in the units of its bounds.
// `levels` is null at one level.
void append_group(const Table& table, const Moments& moments,
                  const Regressions& regressions, const Levels* levels,
                  const std::vector<int>& columns, Packing& packing) {
  const Design& design = packing.design;
  std::vector<Expr>& out = packing.parameters;
  std::vector<Expr> units;
  std::vector<Expr> tables;
  std::vector<Expr> owns;
  const bool any_family = design.any_family();
  std::map<int, int> breadths;
  for (const Loading& loading : design.loadings) ++breadths[loading.factor];
  for (int j = 0; j < design.items(); ++j) {
    std::optional<Expr> doubt;
    if (any_family) doubt = doubt_of(regressions.loadings[j], breadths);
    const PackedItem item =
        pack_item(table, moments, j, regressions.residual_sds[j], doubt);
    units.push_back(item.gain);
    packing.units.push_back(any_family ? 1.0 / item.gain
                                       : regressions.residual_sds[j]);
    out.insert(out.end(), item.cuts.begin(), item.cuts.end());
    tables.insert(tables.end(), item.table.begin(), item.table.end());
    owns.insert(owns.end(), item.owns.begin(), item.owns.end());
  }
  const auto moderator = [&](const Moderator& which) {
    const auto found = regressions.moderators.find(which);
    if (found == regressions.moderators.end()) return Expr(0.0);
    return which.of_sharpness ? found->second
                              : found->second * units[which.item];
  };
  out.insert(out.end(), units.begin(), units.begin() + design.continuous());
  for (int j = 0; j < design.items(); ++j) {
    for (int q = 0; q < table.covariates(); ++q) {
      const Expr added = levels ? levels->added_slope(j, q) : 0.0;
      out.push_back((moments.effect(j, design.items() + q) + added) * units[j]);
    }
    for (const std::vector<int>& q : design.products) {
      out.push_back(levels ? levels->product_slope(j, q[0], q[1]) * units[j]
                           : moderator({j, {}, q}));
    }
  }
  for (const auto& [item, factor] : design.loadings) {
    out.push_back(weight_of(regressions.loadings[item], factor) * units[item]);
  }
  out.insert(out.end(), owns.begin(), owns.end());
  for (const auto& [a, b] : design.precisions) {
    out.push_back(regressions.precision[entry(a, b)]);
  }
  for (const Moderator& which : design.moderators)
    out.push_back(moderator(which));
  if (levels) {
    auto effects = levels->effects();
    for (const auto& [item, covariate, on] : design.effects) {
      for (const int a : on) {
        out.push_back(weight_of(effects[{item, covariate}], columns[a]) *
                      units[item]);
      }
    }
  }
  out.push_back(regressions.normalizer);
  out.insert(out.end(), tables.begin(), tables.end());
  out.resize(out.size() + TABLE_PADDING);
}

}  // namespace

std::optional<Packing> pack(Estimator estimator, const Table& table,
                            const std::vector<Moments>& groups) {
  std::deque<Levels> levels;
  std::vector<Moments> within;
  if (table.has_levels()) {
    if (estimator != Estimator::kScores) return std::nullopt;
    for (const Moments& group : groups)
      within.push_back(levels.emplace_back(table, group).within());
  }
  const auto found =
      regress_items(estimator, table, levels.empty() ? groups : within);
  if (!found) return std::nullopt;
  const std::vector<Regressions>& regressions = *found;

  Packing packing;
  Design& design = packing.design;
  design.estimator = estimator;
  design.groups = table.groups;
  design.categories = table.categories;
  design.families = table.families;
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
      // The effects need all of the inverse of a person's P.
      if (a == b || table.has_levels() ||
          !std::all_of(regressions.begin(), regressions.end(), is_zero))
        design.precisions.emplace_back(a, b);
    }
  }
  std::vector<int> columns;
  if (table.has_levels()) columns = design_between(table, levels, design);
  if (table.is_moderated()) design_moderators(table, regressions, design);
  for (int g = 0; g < table.groups; ++g) {
    append_group(table, groups[g], regressions[g],
                 levels.empty() ? nullptr : &levels[g], columns, packing);
  }
  for (const Levels& group : levels)
    append_departures(table, group, columns, packing);
  for (const Moments& group : groups) {
    for (const int v : design.disturbances)
      packing.units.push_back(sqrt(group.disturbance_covariance({v})[0]));
  }
  return packing;
}

}  // namespace ogive
