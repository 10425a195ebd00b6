#include "likelihood/choice.h"

#include <stdexcept>
#include <utility>

namespace ogive {
namespace {

bool suits_scores(const Design& design, int persons) {
  const double items_per_factor = 1.0 * design.items() / design.factors;
  return items_per_factor >= 4.0 ||
         (items_per_factor >= 2.5 && persons >= 2000);
}

}  // namespace

CompiledModel compile_for(std::optional<Estimator> wanted, const Table& table,
                          Coordinates coordinates, int persons) {
  if (wanted != Estimator::kSequential) {
    auto model = CompiledModel::compile(table, coordinates, Estimator::kScores);
    if (model && (wanted || suits_scores(model->design(), persons))) {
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

int choose_replicates(Estimator estimator, int current, double coupling,
                      bool diverging) {
  return (coupling > 0.5 || diverging) && current < 16 ? 2 * current : current;
}

}  // namespace ogive
