#include "model/identification.h"

#include <algorithm>
#include <cmath>
#include <exception>
#include <map>
#include <numeric>
#include <utility>

#include "model/arithmetic.h"
#include "model/constraints.h"
#include "model/exact_graph.h"
#include "model/moments.h"
#include "model/null_space.h"
#include "support/random.h"

namespace ogive {
namespace {

// The bounds are counts, so that every machine gives the same answer.
constexpr std::int64_t kMostWork = 1'000'000'000;
constexpr std::int64_t kMostTerms = 8'000'000;
constexpr std::int64_t kMostNodes = 4'000'000;
constexpr std::int64_t kMostProducts = 600'000;
constexpr int kWidestBlock = 256;
// The work of one step through a std::map.
constexpr int kLookup = 4;

class TooLarge : public std::exception {};

bool overlap(const Respondents& a, const Respondents& b) {
  for (std::size_t i = 0; i < a.bits.size(); ++i) {
    if ((a.bits[i] & b.bits[i]) != 0) return true;
  }
  return false;
}

// What the moments of one group cost, in products.
struct Cost {
  std::int64_t effects = 0;  // of all variables
  double item = 0.0;         // of an average item, before any pair
  double pair = 0.0;
};

Cost cost_of(const Table& table, const GroupRows& rows) {
  std::vector<int> readers(table.variables, 0);
  for (const GroupRows::Links& links : rows.paths) {
    for (const auto& link : links) ++readers[link.first];
  }
  Cost cost;
  std::vector<int> seen_from(table.variables, -1);
  for (int v = 0; v < table.variables; ++v) {
    std::vector<int> sources = {v};
    seen_from[v] = v;
    for (std::size_t i = 0; i < sources.size(); ++i) {
      for (const auto& link : rows.paths[sources[i]]) {
        if (std::exchange(seen_from[link.first], v) != v) {
          sources.push_back(link.first);
        }
      }
    }
    cost.effects += readers[v] * sources.size();
    if (cost.effects > kMostProducts) throw TooLarge();
    if (!table.is_item(v)) continue;
    for (const int source : sources) {
      cost.item += (1.0 + rows.covariances[source].size()) / table.items();
      cost.pair += 1.0 / table.items();
    }
  }
  return cost;
}

class Search {
 public:
  Search(const Table& table, const Evidence& evidence)
      : table_(table),
        evidence_(evidence),
        space_(table.parameters),
        groups_(group_rows(table)),
        rows_of_(table.rows_by_parameter()),
        members_(table.groups),
        values_(table.rows.size()) {
    for (std::size_t i = 0; i < table.rows.size(); ++i) {
      const TableRow& r = table.rows[i];
      members_[r.group].push_back(static_cast<int>(i));
      point_.push_back(r.parameter < 0 ? as_residue(r.value)
                                       : Residue(subkey(0, r.parameter)));
    }
  }

  TradeOffs run(const std::vector<int>& preferred) {
    center_on_anchors();
    for (const Equation& equation : table_.equations) impose(equation);
    for (const GroupRows& rows : groups_) {
      for (int j = 0; j < table_.items(); ++j) {
        if (rows.scale[j] >= 0) hold(rows.variance[j]);
      }
    }
    for (const int row : evidence_.held) hold(row);
    for (int g = 0; g < table_.groups; ++g) observe_group(g);
    TradeOffs result = {space_.linked_sets(), {}};
    for (const int parameter : preferred) {
      if (space_.add({{parameter, Residue(1)}})) {
        result.surplus.push_back(parameter);
      }
      check_bounds(0);
    }
    return result;
  }

 private:
  void check_bounds(std::int64_t more_work) const {
    if (work_ + space_.work() + more_work > kMostWork ||
        space_.size() > kMostTerms) {
      throw TooLarge();
    }
  }

  // A difference that is held near zero sets no scale, as any other would.
  void center_on_anchors() {
    for (const int row : evidence_.held) {
      const int anchor = table_.rows[row].prior.anchor;
      if (anchor >= 0) point_[row] = point_[anchor];
    }
  }

  // Moves the point onto an equation, and keeps the solutions there.
  void impose(const Equation& equation) {
    const int parameter = table_.rows.at(equation.row).parameter;
    for (const bool is_met : {false, true}) {
      ExactGraph graph(space_);
      const Expr own = graph.input(parameter, point_[equation.row]);
      for (const Token& token : equation.formula) {
        if (token.op != Op::kInput) continue;
        values_.at(token.row) =
            graph.input(table_.rows.at(token.row).parameter, point_[token.row]);
      }
      const Expr wanted = evaluate(equation.formula, values_);
      if (is_met) {
        graph.hold_still(graph.ratio(wanted - own, 1.0, 1.0));
      } else if (parameter >= 0) {
        for (const int row : rows_of_[parameter])
          point_[row] = graph.value(wanted);
      }
    }
  }

  void append(std::vector<Term>& equation, int row, Residue weight) const {
    const int parameter = table_.rows[row].parameter;
    if (parameter >= 0) equation.push_back({parameter, weight});
  }

  // The prior of a later threshold is on the gap below it.
  void append_location(std::vector<Term>& equation, int row,
                       Residue weight) const {
    const TableRow& r = table_.rows[row];
    append(equation, row, weight);
    if (table_.follows_threshold(r)) {
      append(equation, groups_[r.group].thresholds[r.row][r.column - 1],
             -weight);
    }
  }

  // Holds still what a row's prior is on.
  void hold(int row) {
    const TableRow& r = table_.rows[row];
    std::vector<Term> equation;
    append_location(equation, row, Residue(2));
    if (r.prior.anchor >= 0) {
      append_location(equation, r.prior.anchor, -Residue(2));
    } else if (r.kind == RowKind::kCovariance && !r.is_variance()) {
      for (const int v : {r.row, r.column}) {
        const int variance = groups_[r.group].variance[v];
        append(equation, variance, -point_[row] * point_[variance].inverse());
      }
    }
    space_.add(equation);
  }

  bool is_settled(int group) const {
    const std::vector<int>& rows = members_[group];
    return std::all_of(rows.begin(), rows.end(), [&](int row) {
      const int parameter = table_.rows[row].parameter;
      return parameter < 0 || space_.generic(parameter).is_zero();
    });
  }

  // Takes the pairs of items block by block, which bounds the memory. Blocks of
  // neighbours go first, and mostly leave nothing for the others to settle.
  void observe_group(int group) {
    const Cost cost = cost_of(table_, groups_[group]);
    const double fitting = std::min(std::sqrt(kMostProducts / cost.pair) / 2.0,
                                    kMostProducts / cost.item / 2.0);
    const int width = std::clamp(static_cast<int>(fitting), 1, kWidestBlock);
    const int items = table_.items();
    for (int apart = 0; apart < items; apart += width) {
      for (int first = 0; first + apart < items; first += width) {
        if (is_settled(group)) return;
        std::vector<int> block(std::min(width, items - first));
        std::iota(block.begin(), block.end(), first);
        const int split = apart == 0 ? 0 : width;
        const int end = std::min(first + apart + split, items);
        for (int j = first + apart; j < end; ++j) block.push_back(j);

        const double size = block.size();
        work_ += table_.variables * table_.variables / 2 +
                 kLookup * std::llround(cost.effects + size * cost.item +
                                        size * size * cost.pair / 2.0);
        check_bounds(0);
        observe_block(group, block, split);
      }
    }
  }

  // With a `split`, only the pairs across it; without, all about these items.
  void observe_block(int group, const std::vector<int>& items, int split) {
    ExactGraph graph(space_);
    for (const int row : members_[group]) {
      const TableRow& r = table_.rows[row];
      // The graph would round products of other constants.
      const bool plain = r.parameter < 0 && (r.value == 0.0 || r.value == 1.0);
      values_[row] = plain ? r.value : graph.input(r.parameter, point_[row]);
    }
    const Moments moments(table_, groups_[group], values_);
    // What follows from a scale factor is no unknown of its own.
    for (const int v : groups_[group].order) {
      if (groups_[group].scale[v] < 0) continue;
      Expr& variance = values_[groups_[group].variance[v]];
      variance = 0.0;
      variance = unexplained_variance(moments, v);
    }
    const Triangle covariance = moments.covariance(items);
    std::optional<Moments> levels;
    if (table_.has_levels())
      levels.emplace(table_, groups_[group], values_, Moments::kByLevel);
    const std::vector<Respondents>& who = evidence_.respondents[group];
    // An ordinal item is seen only in units of its own SD.
    const auto unit = [&](int i) {
      return table_.is_ordinal(items[i]) ? covariance[entry(i, i)] : Expr(1.0);
    };
    const auto observe = [&](const Expr& x, int i, int j, const Expr& other) {
      if (x.is(0.0)) return;
      const Ratio ratio = graph.ratio(x, unit(i), other);
      if (graph.may_move(ratio) && overlap(who[items[i]], who[items[j]])) {
        graph.hold_still(ratio);
        check_bounds(graph.work());
      }
    };
    for (int i = split; i < static_cast<int>(items.size()); ++i) {
      for (int j = split > 0 ? split - 1 : i; j >= 0; --j) {
        observe(covariance[entry(i, j)], i, j, unit(j));
      }
      for (const auto& [x, j] : between_moments(levels, items, i, split)) {
        observe(x, i, j < 0 ? i : j, j < 0 ? 1.0 : unit(j));
      }
      if (split > 0) continue;
      for (const Expr& x : locations(moments, items[i], who[items[i]].span)) {
        observe(x, i, i, 1.0);
      }
      if (graph.size() > kMostNodes) throw TooLarge();
    }
    work_ += graph.work();
  }

  // What clusters show of item i besides: the covariances of its random parts
  // with those of the earlier items, each with that item's place, and its
  // random slopes' regressions, with -1.
  std::vector<std::pair<Expr, int>> between_moments(
      const std::optional<Moments>& levels, const std::vector<int>& items,
      int i, int split) const {
    std::vector<std::pair<Expr, int>> result;
    if (!levels) return result;
    // An item's parts by covariate, as weights on the variables of level 2.
    const auto parts_of = [&](int item) {
      std::map<int, Weights> parts;
      if (table_.is_between(item)) parts[-1][item] = 1.0;
      for (const auto& [variable, target, source] : table_.parts) {
        const Expr weight = source < 0 ? Expr(target == item ? 1.0 : 0.0)
                                       : levels->effect(item, target);
        if (!weight.is(0.0)) parts[source][variable] = weight;
      }
      return parts;
    };
    const auto covariance = [&](const Weights& a, const Weights& b) {
      Expr total;
      for (const auto& [v, x] : a) {
        for (const auto& [w, y] : b)
          total = total + x * y * levels->covariance({v, w})[1];
      }
      return total;
    };
    for (const auto& [source, own] : parts_of(items[i])) {
      for (int j = split > 0 ? split - 1 : i; j >= 0; --j) {
        for (const auto& other : parts_of(items[j]))
          result.emplace_back(covariance(own, other.second), j);
      }
      for (int q = 0; source >= 0 && q < table_.covariates(); ++q) {
        Expr slope;
        for (const auto& [v, x] : own)
          slope = slope + x * levels->effect(v, table_.items() + q);
        result.emplace_back(slope, -1);
      }
    }
    return result;
  }

  // An item's slopes on the covariates, and its mean or the distances from that
  // to its thresholds.
  std::vector<Expr> locations(const Moments& moments, int item,
                              const CovariateSpan* span) const {
    std::vector<Expr> slopes(table_.covariates());
    for (int k = 0; k < table_.covariates(); ++k) {
      slopes[k] = moments.effect(item, table_.items() + k);
    }
    const auto along = [&](const std::vector<double>& x) {
      Expr change;
      for (std::size_t k = 0; k < x.size(); ++k) {
        change = change + slopes[k] * x[k];
      }
      return change;
    };
    Expr mean = moments.mean(item);
    std::vector<Expr> result;
    if (span == nullptr) {
      result = slopes;
    } else {
      mean = mean + along(span->origin);
      for (const auto& x : span->directions) result.push_back(along(x));
    }
    if (!table_.is_ordinal(item)) result.push_back(mean);
    for (int k = 0; k + 1 < table_.categories[item]; ++k) {
      result.push_back(moments.threshold(item, k) - mean);
    }
    return result;
  }

  const Table& table_;
  const Evidence& evidence_;
  NullSpace space_;
  std::vector<GroupRows> groups_;
  std::vector<std::vector<int>> rows_of_;
  std::vector<std::vector<int>> members_;  // each group's rows
  std::vector<Residue> point_;             // each row's value
  RowValues values_;                       // in the graph of the current block
  std::int64_t work_ = 0;
};

}  // namespace

std::optional<TradeOffs> find_trade_offs(Table table, const Evidence& evidence,
                                         const std::vector<int>& preferred) {
  // Means are taken where the covariates are 0, or at their span's origin.
  std::fill(table.covariate_means.begin(), table.covariate_means.end(), 0.0);
  try {
    return Search(table, evidence).run(preferred);
  } catch (const TooLarge&) {
    return std::nullopt;
  }
}

}  // namespace ogive
