#include "model/scale_sets.h"

#include <map>
#include <numeric>

namespace ogive {
namespace {

class Partition {
 public:
  explicit Partition(const Table& table)
      : table_(table),
        parent_(static_cast<std::size_t>(table.groups) * table.variables) {
    std::iota(parent_.begin(), parent_.end(), 0);
  }

  int root(GroupVariable x) {
    int node = x.group * table_.variables + x.variable;
    while (parent_[node] != node) node = parent_[node] = parent_[parent_[node]];
    return node;
  }

  void join(GroupVariable a, GroupVariable b) {
    if (table_.has_unit(a.variable) || table_.has_unit(b.variable)) return;
    const int first = root(a);
    parent_[root(b)] = first;
  }

 private:
  const Table& table_;
  std::vector<int> parent_;
};

void join_tied(const Table& table, Partition& partition) {
  const std::vector<std::vector<int>> rows_of = table.rows_by_parameter();
  for (const TableRow& r : table.rows) {
    if (r.parameter < 0) continue;
    if (r.kind == RowKind::kCovariance && !r.is_variance()) continue;
    if (r.kind == RowKind::kProduct || r.kind == RowKind::kSpread ||
        (r.is_own() && r.kind != RowKind::kThreshold))
      continue;
    const int anchor = r.prior.anchor;
    const TableRow& first =
        table.rows[anchor < 0 ? rows_of[r.parameter][0] : anchor];
    partition.join({first.group, first.row}, {r.group, r.row});
    if (r.kind == RowKind::kPath) {
      partition.join({first.group, first.column}, {r.group, r.column});
    }
  }
}

// One fixed path only sets a scale. Two act as a tie between the groups.
void join_fixed(const Table& table, Partition& partition) {
  std::map<int, std::map<int, int>> counts;  // by source and group
  for (const TableRow& r : table.rows) {
    if (r.kind == RowKind::kPath && r.parameter < 0 && !r.is_absent()) {
      ++counts[r.column][r.group];
    }
  }
  for (const auto& [source, by_group] : counts) {
    int first = -1;
    for (const auto& [group, count] : by_group) {
      if (count < 2) continue;
      if (first < 0) first = group;
      partition.join({first, source}, {group, source});
    }
  }
}

}  // namespace

std::vector<ScaleSet> scale_sets(const Table& table) {
  Partition partition(table);
  join_tied(table, partition);
  join_fixed(table, partition);

  std::vector<ScaleSet> sets;
  std::map<int, std::size_t> place;
  for (int g = 0; g < table.groups; ++g) {
    for (int v = 0; v < table.variables; ++v) {
      if (table.has_unit(v)) continue;
      const auto [found, is_new] =
          place.try_emplace(partition.root({g, v}), sets.size());
      if (is_new) sets.emplace_back();
      sets[found->second].members.push_back({g, v});
    }
  }
  for (int i = 0; i < static_cast<int>(table.rows.size()); ++i) {
    const TableRow& r = table.rows[i];
    if (r.kind != RowKind::kPath || r.is_absent() || table.has_unit(r.column)) {
      continue;
    }
    sets[place.at(partition.root({r.group, r.column}))].paths.push_back(i);
  }
  return sets;
}

}  // namespace ogive
