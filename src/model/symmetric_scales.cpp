#include "model/symmetric_scales.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "model/constraints.h"

namespace ogive {

SymmetricScales::SymmetricScales(const Table& table, Coordinates coordinates)
    : table_(table) {
  if (coordinates == Coordinates::kNatural || !table.has_neutral_prior())
    return;
  rows_of_ = table.rows_by_parameter();
  constrained_ = constrained_parameters(table);
  touching_.assign(table.groups,
                   std::vector<std::vector<int>>(table.variables));
  for (int i = 0; i < static_cast<int>(table.rows.size()); ++i) {
    const TableRow& r = table.rows[i];
    if (r.is_absent() || r.is_own() || r.kind == RowKind::kSpread) continue;
    touching_[r.group][r.row].push_back(i);
    if (r.kind != RowKind::kIntercept && r.column != r.row) {
      touching_[r.group][r.column].push_back(i);
    }
    if (r.by >= 0) touching_[r.group][r.by].push_back(i);
  }
  // A factor that is a higher one's marker has to wait until that is freed.
  const std::vector<ScaleSet> sets = scale_sets(table);
  for (bool changed = true; changed;) {
    changed = false;
    for (const ScaleSet& set : sets) changed = exchange(set) || changed;
  }
}

std::map<int, int> SymmetricScales::powers_of(const ScaleSet& set) const {
  std::map<int, int> powers;
  // A random slope is in the units of its target.
  std::vector<GroupVariable> scaled = set.members;
  for (const RandomPart& part : table_.parts) {
    for (const GroupVariable& x : set.members) {
      if (part.target == x.variable) scaled.push_back({x.group, part.variable});
    }
  }
  for (const auto& [group, variable] : scaled) {
    for (const int i : touching_[group][variable]) {
      const TableRow& r = table_.rows[i];
      const bool outgoing =
          (r.kind == RowKind::kPath || r.kind == RowKind::kProduct) &&
          r.row != variable;
      powers[i] += r.is_variance() ? 2 : outgoing ? -1 : 1;
    }
  }
  return powers;
}

bool SymmetricScales::allows(const Exchange& exchange) const {
  const auto power_of = [&](int i) {
    const auto found = exchange.powers.find(i);
    return found == exchange.powers.end() ? 0 : found->second;
  };
  std::set<int> checked;
  std::set<std::pair<int, int>> marked;
  for (const auto& [i, power] : exchange.powers) {
    const TableRow& r = table_.rows[i];
    if (power == 0) continue;
    if (r.parameter >= 0) {
      if (!checked.insert(r.parameter).second) continue;
      const std::vector<int>& tie = rows_of_[r.parameter];
      if (!table_.rows[tie[0]].prior.is_neutral() || constrained_[r.parameter])
        return false;
      for (const int tied : tie) {
        if (power_of(tied) != power) return false;
      }
    } else if (power != -1 || r.kind != RowKind::kPath ||
               r.value != exchange.marker_value ||
               table_.part_of(r.column) != nullptr ||
               !marked.insert({r.group, r.column}).second) {
      return false;
    }
  }
  return true;
}

bool SymmetricScales::exchange(const ScaleSet& set) {
  Exchange next;
  for (const int i : set.paths) {
    if (table_.rows[i].parameter < 0) next.markers.push_back(i);
  }
  if (next.markers.empty()) return false;
  next.marker_value = table_.rows[next.markers[0]].value;
  next.powers = powers_of(set);

  int variance = -1;
  std::size_t free_means = 0;
  for (const auto& entry : next.powers) {
    const TableRow& r = table_.rows[entry.first];
    if (r.is_variance() && variance < 0 && table_.part_of(r.row) == nullptr)
      variance = entry.first;
    if (r.kind == RowKind::kIntercept) ++free_means;
  }
  // Without a mean of 0, the data would tie the means to the SD in a curve.
  const auto is_item = [&](GroupVariable x) {
    return table_.is_item(x.variable);
  };
  if (variance < 0 || free_means == set.members.size() ||
      std::any_of(set.members.begin(), set.members.end(), is_item) ||
      next.powers.at(next.markers[0]) != -1 || !allows(next)) {
    return false;
  }

  const int parameter = table_.rows[variance].parameter;
  const double sd = std::sqrt(table_.rows[variance].value);
  const Prior neutral = table_.rows[rows_of_[parameter][0]].prior;
  for (const auto& [i, power] : next.powers) {
    TableRow& r = table_.rows[i];
    r.value /= std::pow(sd, power);
    if (r.parameter == parameter) {
      r.parameter = -1;
      r.value = 1.0;
    } else if (r.parameter >= 0 && rows_of_[r.parameter][0] == i) {
      next.free_powers += power;
    }
  }
  rows_of_[parameter] = next.markers;
  for (const int i : next.markers) {
    table_.rows[i].parameter = parameter;
    table_.rows[i].prior = neutral;
  }
  exchanges_.push_back(std::move(next));
  return true;
}

Mapping SymmetricScales::carry_back(Mapping mapping) const {
  for (auto step = exchanges_.rbegin(); step != exchanges_.rend(); ++step) {
    // The SD has a sign, which turns the factor round.
    const Expr sd = mapping.values[step->markers[0]] / step->marker_value;
    const Expr variance = sd * sd;
    for (const auto& [i, power] : step->powers) {
      Expr& value = mapping.values[i];
      if (power == 0) continue;
      const Expr& unit = std::abs(power) == 1 ? sd : variance;
      value = power < 0 ? value / unit : value * unit;
    }
    for (const int i : step->markers) mapping.values[i] = step->marker_value;
    mapping.log_jacobian = mapping.log_jacobian +
                           0.5 * (step->free_powers + 1.0) * log(variance) +
                           std::log(2.0 / std::abs(step->marker_value));
  }
  return mapping;
}

}  // namespace ogive
