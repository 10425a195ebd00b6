#include "model/table.h"

#include <algorithm>
#include <set>

namespace ogive {
namespace {

// Appends what `from` reaches and has not been seen, each after its own links.
void visit(const std::vector<GroupRows::Links>& links, int from,
           std::vector<bool>& seen, std::vector<int>& order) {
  if (seen[from]) return;
  seen[from] = true;
  for (const auto& link : links[from]) visit(links, link.first, seen, order);
  order.push_back(from);
}

}  // namespace

bool Table::any_family() const {
  return std::count(families.begin(), families.end(), Family::kNormal) <
         items();
}

bool Table::is_moderated() const {
  return std::any_of(rows.begin(), rows.end(), [](const TableRow& r) {
    return (r.kind == RowKind::kProduct || r.kind == RowKind::kSpread) &&
           !r.is_absent();
  });
}

bool Table::has_neutral_prior() const {
  return std::any_of(rows.begin(), rows.end(),
                     [](const TableRow& r) { return r.prior.is_neutral(); });
}

const RandomPart* Table::part_of(int variable) const {
  const auto found =
      std::find_if(parts.begin(), parts.end(),
                   [&](const RandomPart& p) { return p.variable == variable; });
  return found == parts.end() ? nullptr : &*found;
}

std::vector<std::vector<int>> Table::rows_by_parameter() const {
  std::vector<std::vector<int>> result(parameters);
  for (int i = 0; i < static_cast<int>(rows.size()); ++i) {
    if (rows[i].parameter >= 0) result[rows[i].parameter].push_back(i);
  }
  return result;
}

GroupRows::GroupRows(const Table& table, const std::vector<int>& own_rows)
    : paths(table.variables),
      covariances(table.variables),
      variance(table.variables, -1),
      intercept(table.variables, -1),
      scale(table.variables, -1),
      thresholds(table.items()),
      asymptotes(table.items()),
      scores(table.items()),
      spreads(table.variables) {
  for (int j = 0; j < table.items(); ++j) {
    thresholds[j].resize(std::max(table.categories[j] - 1, 0));
  }
  std::map<int, std::set<int>> members;
  for (const int i : own_rows) {
    const TableRow& r = table.rows[i];
    if (r.is_variance()) {
      variance[r.row] = i;
    } else if (r.kind == RowKind::kThreshold) {
      thresholds[r.row][r.column] = i;
    } else if (r.kind == RowKind::kScale) {
      scale[r.row] = i;
    } else if (r.is_own()) {
      (r.kind == RowKind::kScore ? scores : asymptotes)[r.row][r.column] = i;
    } else if (r.is_absent()) {
      continue;
    } else if (r.kind == RowKind::kProduct) {
      products[r.row].push_back(i);
    } else if (r.kind == RowKind::kSpread) {
      spreads[r.row][r.column] = i;
    } else if (r.kind == RowKind::kIntercept) {
      intercept[r.row] = i;
    } else if (r.kind == RowKind::kPath) {
      paths[r.row][r.column] = i;
    } else {
      covariances[r.row][r.column] = covariances[r.column][r.row] = i;
      if (r.prior.block >= 0) members[r.prior.block].insert({r.row, r.column});
    }
  }
  for (const auto& block : members) {
    blocks.emplace_back(block.second.begin(), block.second.end());
  }
  std::vector<bool> seen(table.variables, false);
  std::vector<Links> sources = paths;
  for (const auto& [v, own] : products) {
    for (const int i : own) {
      sources[v].insert({{table.rows[i].column, i}, {table.rows[i].by, i}});
    }
  }
  for (int v = 0; v < table.variables; ++v) visit(sources, v, seen, order);
}

std::vector<GroupRows> group_rows(const Table& table) {
  std::vector<std::vector<int>> own_rows(table.groups);
  for (int i = 0; i < static_cast<int>(table.rows.size()); ++i) {
    own_rows[table.rows[i].group].push_back(i);
  }
  std::vector<GroupRows> groups;
  groups.reserve(table.groups);
  for (const std::vector<int>& own : own_rows) groups.emplace_back(table, own);
  return groups;
}

std::vector<std::vector<int>> connected_sets(
    const std::vector<GroupRows::Links>& links) {
  std::vector<std::vector<int>> sets;
  std::vector<bool> seen(links.size(), false);
  for (int v = 0; v < static_cast<int>(links.size()); ++v) {
    std::vector<int> set;
    visit(links, v, seen, set);
    if (set.size() < 2) continue;
    std::sort(set.begin(), set.end());
    sets.push_back(set);
  }
  return sets;
}

}  // namespace ogive
