#include "likelihood/choice.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

namespace ogive {
namespace {

// The sites are fitted at one point, so they serve only while the loadings stay
// near it. Loadings wander far, to where an item is almost free of error, if a
// factor has few items, few categories and few persons; "scores" then sticks.
bool has_firm_loadings(const Design& design, int persons) {
  const double least_information = 2000.0;
  for (int a = 0; a < design.factors - design.residual_factors; ++a) {
    int items = 0;
    int ordinal = 0;
    double detail = 0.0;
    for (const auto& [item, factor] : design.loadings) {
      if (factor != a) continue;
      const int categories = design.categories[item];
      ++items;
      if (categories > 0) ++ordinal;
      detail +=
          categories == 0 || categories > 3 ? 5.0 : 2.0 * categories - 3.0;
    }
    const double spare_items = std::max(items - 2.0, 0.5);
    const double information =
        spare_items * spare_items * detail / items * persons / design.groups;
    if (ordinal > 0 && information < least_information) return false;
  }
  return true;
}

// Compares rough operation counts for one person. "Sequential" also needs about
// twice the replicates.
bool is_cheaper_than_sequential(const Design& design) {
  const double p = design.items();
  return 100.0 * p + 3.0 * std::pow(design.factors, 3) <
         2.0 * (200.0 * p + 3.0 * p * p);
}

bool has_free_ordinal_variance(const Table& table) {
  return std::any_of(
      table.rows.begin(), table.rows.end(), [&](const TableRow& r) {
        return r.is_variance() && r.parameter >= 0 && table.is_ordinal(r.row);
      });
}

bool suits_scores(const Table& table, const Design& design, int persons) {
  // An ordinal item is almost free of error too where its residual correlation
  // nears 1 or its residual variance 0. Among few items "sequential" costs
  // little more than "scores" at its best, so the risk is not worth taking.
  const bool risky =
      design.residual_factors > 0 || has_free_ordinal_variance(table);
  if (risky && design.items() <= 12) return false;
  return has_firm_loadings(design, persons) &&
         is_cheaper_than_sequential(design);
}

}  // namespace

CompiledModel compile_for(std::optional<Estimator> wanted, const Table& table,
                          Coordinates coordinates, int persons) {
  if (wanted != Estimator::kSequential) {
    auto model = CompiledModel::compile(table, coordinates, Estimator::kScores);
    if (model && (wanted || suits_scores(table, model->design(), persons))) {
      return std::move(*model);
    }
    if (wanted) {
      throw std::invalid_argument(
          "The \"scores\" method needs factors that are not collinear, and "
          "observed variables that have a residual variance and predict "
          "nothing. Use the \"sequential\" method.");
    }
  }
  return CompiledModel::compile(table, coordinates, Estimator::kSequential)
      .value();
}

CompiledModel compile_for_integrals(const Table& table,
                                    Coordinates coordinates) {
  auto model = CompiledModel::compile(table, coordinates, Estimator::kScores);
  if (model && is_cheaper_than_sequential(model->design()))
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
  const bool coupled = coupling > (current == 1 ? 0.25 : 0.6) && current < 16;
  return coupled || (diverging && current == 1) ? 2 * current : current;
}

}  // namespace ogive
