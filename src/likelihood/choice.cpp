#include "likelihood/choice.h"

#include <algorithm>
#include <climits>
#include <cmath>
#include <map>
#include <stdexcept>
#include <utility>

namespace ogive {
namespace {

constexpr int kMostChosenReplicates = 16;
// Among so few items "sequential" costs little more than "scores" at its best,
// so a risk is not worth taking.
constexpr int kFewItems = 12;
// And among so few it costs no more, though as a fixed rule it errs far more.
constexpr int kVeryFewItems = 6;

// How much an answer tells, where a binary one counts as 1.
double detail_of(int categories) {
  return categories == 0 || categories > 3 ? 5.0 : 2.0 * categories - 3.0;
}

// For each item of a factor, how many rows share its loading; 0 if it is fixed.
using Ties = std::map<int, int>;

std::map<int, Ties> ties_by_factor(const Table& table) {
  const auto rows_of = table.rows_by_parameter();
  std::map<int, Ties> ties;
  for (const TableRow& r : table.rows) {
    if (r.kind != RowKind::kPath || r.is_absent() || r.shrunk ||
        !table.is_item(r.row) || !table.is_latent(r.column)) {
      continue;
    }
    int& rows = ties[r.column][r.row];
    if (r.parameter >= 0) rows = static_cast<int>(rows_of[r.parameter].size());
  }
  return ties;
}

// What one factor's items tell of its loadings, for each person in a group.
double loading_information(const Table& table, const Ties& ties) {
  const auto items = static_cast<double>(ties.size());
  double detail = 0.0;
  int fewest_ties = INT_MAX;
  bool any_ordinal = false;
  for (const auto& [item, rows] : ties) {
    const int categories = table.categories[item];
    any_ordinal = any_ordinal || categories > 0;
    detail += detail_of(categories);
    if (rows > 0) fewest_ties = std::min(fewest_ties, rows);
  }
  if (!any_ordinal) return HUGE_VAL;
  const double spare_items = std::max(items - 2.0, 0.5);
  return spare_items * spare_items * detail / items *
         (fewest_ties == INT_MAX ? table.groups : fewest_ties);
}

// The sites are fitted at one point, so they serve only while the loadings stay
// near it. Loadings wander far, to where an item is almost free of error, if a
// factor has few items, few categories and few persons; "scores" then sticks.
// A factor that shares all its items, as in a bifactor model, needs far more
// data, and with few items in all no amount is safe.
bool has_firm_loadings(const Table& table, int persons, bool fixed_rule) {
  const std::map<int, Ties> factors = ties_by_factor(table);
  std::vector<int> factors_of(table.items(), 0);
  for (const auto& factor : factors) {
    for (const auto& tie : factor.second) ++factors_of[tie.first];
  }
  const double least =
      table.items() <= kVeryFewItems && !fixed_rule ? 2e4 : 2e3;
  const double least_if_shared = table.items() <= kFewItems ? HUGE_VAL : 2e4;
  return std::all_of(factors.begin(), factors.end(), [&](const auto& factor) {
    bool shares_all = true;
    bool any_free = false;
    for (const auto& [item, rows] : factor.second) {
      shares_all = shares_all && factors_of[item] > 1;
      any_free = any_free || rows > 0;
    }
    return loading_information(table, factor.second) * persons / table.groups >=
           (shares_all && any_free ? least_if_shared : least);
  });
}

// How many times as many operations "sequential" takes for one person, roughly.
// It also needs about twice the replicates.
double sequential_surcharge(const Design& design) {
  const double p = design.items();
  return 2.0 * (200.0 * p + 3.0 * p * p) / design.scores_cost();
}

// An ordinal item is almost free of error too where its residual correlation
// nears 1 or its residual variance 0.
bool has_loose_residuals(const Table& table) {
  return std::any_of(
      table.rows.begin(), table.rows.end(), [&](const TableRow& r) {
        if (r.kind == RowKind::kScale) return r.parameter >= 0;
        return r.kind == RowKind::kCovariance && !r.is_absent() &&
               ((r.parameter >= 0 && !table.delta) || !r.is_variance()) &&
               (table.is_ordinal(r.row) || table.is_ordinal(r.column));
      });
}

// Few or coarse answers let residual correlations wander towards 1.
bool has_firm_residuals(const Table& table, int persons) {
  return std::all_of(
      table.categories.begin(), table.categories.end(), [&](int categories) {
        return detail_of(categories) * persons / table.groups >= 3e3;
      });
}

bool suits_scores(const Table& table, const Design& design, int persons,
                  bool fixed_rule) {
  const double surcharge = sequential_surcharge(design);
  // Even the most replicates that a sticking "scores" takes would cost less.
  if (surcharge > kMostChosenReplicates) return true;
  // Many residual factors leave it as little to gain as few items do.
  const bool risk_pays =
      design.items() > kFewItems &&
      (surcharge > 3.0 || has_firm_residuals(table, persons));
  if (!risk_pays && has_loose_residuals(table)) return false;
  return surcharge > 1.0 && has_firm_loadings(table, persons, fixed_rule);
}

bool needs_scores(const Table& table) {
  return table.has_levels() || table.any_family() || table.is_moderated();
}

}  // namespace

CompiledModel compile_for(std::optional<Estimator> wanted, const Table& table,
                          Coordinates coordinates, int persons,
                          bool fixed_rule) {
  if (table.has_levels()) {
    auto model = CompiledModel::compile(table, coordinates, Estimator::kScores);
    if (model && wanted != Estimator::kSequential) return std::move(*model);
    throw std::invalid_argument(
        "Two levels need the \"scores\" method. So at level 1 the factors must "
        "not be collinear, and each observed variable must have a residual "
        "variance of its own; use it directly in place of a factor that it "
        "alone measures.");
  }
  if (needs_scores(table)) {
    auto model = CompiledModel::compile(table, coordinates, Estimator::kScores);
    if (model && wanted != Estimator::kSequential) return std::move(*model);
    throw std::invalid_argument(
        "Moderated models, and items that are not probit, need the \"scores\" "
        "method. So no disturbance may be a weighted sum of others.");
  }
  if (wanted != Estimator::kSequential) {
    auto model = CompiledModel::compile(table, coordinates, Estimator::kScores);
    if (model &&
        (wanted || suits_scores(table, model->design(), persons, fixed_rule))) {
      return std::move(*model);
    }
    if (wanted) {
      throw std::invalid_argument(
          "The \"scores\" method needs factors that are not collinear, and "
          "observed variables that have a residual variance of their own. "
          "Use the \"sequential\" method.");
    }
  }
  return CompiledModel::compile(table, coordinates, Estimator::kSequential)
      .value();
}

CompiledModel compile_for_integrals(const Table& table,
                                    Coordinates coordinates) {
  if (needs_scores(table)) return compile_for({}, table, coordinates, 0);
  auto model = CompiledModel::compile(table, coordinates, Estimator::kScores);
  if (model && sequential_surcharge(model->design()) > 1.0)
    return std::move(*model);
  return compile_for(Estimator::kSequential, table, coordinates, 0);
}

int first_replicates(const Design& design) {
  const bool ordinal = design.continuous() < design.items();
  return design.estimator == Estimator::kSequential && ordinal ? 2 : 1;
}

// Doubling the replicates costs less than double and halves the coupling. The
// first doubling does better, because an antithetic pair cancels all skew.
int choose_replicates(int current, double coupling, bool diverging) {
  const bool coupled =
      coupling > (current == 1 ? 0.25 : 0.6) && current < kMostChosenReplicates;
  return coupled || (diverging && current == 1) ? 2 * current : current;
}

}  // namespace ogive
