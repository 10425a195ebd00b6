#include "augmented/density.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <limits>
#include <numeric>

#include "model/arithmetic.h"
#include "model/priors.h"

namespace ogive {
namespace {

// Where blavaan ends the lowest and the highest category.
constexpr double kOuterBound = 30.0;

// Appends an item's slots to `outputs`, and returns the sum over its answers of
// the log width of their category.
Expr add_bounds(const Moments& group, int item, int categories,
                const double* counts, std::vector<Expr>& outputs) {
  const Expr mean = group.mean(item);
  Expr log_widths;
  Expr lower = -kOuterBound;
  outputs.push_back(lower - mean);
  for (int k = 0; k < categories; ++k) {
    const Expr upper =
        k + 1 < categories ? group.threshold(item, k) : kOuterBound;
    const Expr width = upper - lower;
    log_widths = log_widths + 0.5 * counts[k] * log(width * width);
    outputs.push_back(upper - mean);
    lower = upper;
  }
  outputs.emplace_back();
  return log_widths;
}

}  // namespace

AugmentedDensity::AugmentedDensity(const Table& table, const StanOrder& order,
                                   const Cells& cells, CellPass& pass)
    : cells_(cells), pass_(pass), exchange_(cells) {
  const std::vector<GroupRows> rows = group_rows(table);
  Graph graph;
  const Mapping mapping = map_stan_coordinates(order, table, rows, graph);
  const std::vector<Moments> groups =
      group_moments(table, rows, mapping.values);

  std::vector<Expr> outputs(kBounds);
  std::vector<Expr> log_widths;
  for (int g = 0; g < table.groups; ++g) {
    for (int j = 0; j < table.items(); ++j) {
      log_widths.push_back(add_bounds(groups[g], j, table.categories[j],
                                      &cells.counts[cells.slot(g, j)],
                                      outputs));
    }
  }
  std::vector<int> items(table.items());
  std::iota(items.begin(), items.end(), 0);
  for (const Moments& group : groups) {
    const Triangle covariance = group.covariance(items);
    outputs.insert(outputs.end(), covariance.begin(), covariance.end());
  }
  outputs[kLogPrior] =
      log_prior(table, mapping.values, groups) + mapping.log_jacobian;
  outputs[kLogWidths] = sum(log_widths);
  program_ = Program(graph, outputs);
  weights_.resize(outputs.size());
}

std::optional<AugmentedValue> AugmentedDensity::evaluate(const double* point,
                                                         double* gradient) {
  program_.evaluate(point);
  const std::vector<double>& outputs = program_.outputs();
  AugmentedValue value = {outputs[kLogPrior], outputs[kLogWidths]};
  for (const Pattern& pattern : cells_.patterns) {
    value.log_likelihood += pattern.persons * invert_covariance(pattern);
  }
  if (!std::isfinite(value.log_prior + value.log_likelihood)) {
    return std::nullopt;
  }
  std::copy_n(&outputs[kBounds], cells_.slots(), exchange_.bounds.begin());
  pass_.run(exchange_, point + program_.inputs(), gradient + program_.inputs());

  const int group_slots = cells_.item_slots.back();
  for (int first = 0; first < cells_.slots(); first += group_slots) {
    for (std::size_t j = 1; j < cells_.item_slots.size(); ++j) {
      value.log_likelihood += exchange_.sums[first + cells_.item_slots[j] - 1];
    }
  }
  std::fill(weights_.begin(), weights_.end(), 0.0);
  weights_[kLogPrior] = weights_[kLogWidths] = 1.0;
  std::copy_n(exchange_.sums.begin(), cells_.slots(), &weights_[kBounds]);
  for (const Pattern& pattern : cells_.patterns) weigh_covariance(pattern);
  program_.differentiate(weights_, gradient);
  return value;
}

// For a pattern's items a and b, of which a is not the earlier.
int AugmentedDensity::covariance_output(const Pattern& pattern, int a,
                                        int b) const {
  const int items = static_cast<int>(cells_.categories.size());
  return kBounds + cells_.slots() + pattern.group * entry(items, 0) +
         entry(pattern.items[a], pattern.items[b]);
}

// Sets a pattern's precision matrix. Returns the log of the normal density's
// constant, which is NaN unless the covariances are positive definite.
double AugmentedDensity::invert_covariance(const Pattern& pattern) {
  const int side = pattern.side();
  Eigen::Map<Eigen::MatrixXd> matrix(&exchange_.precisions[pattern.first_entry],
                                     side, side);
  for (int a = 0; a < side; ++a) {
    for (int b = 0; b <= a; ++b) {
      matrix(a, b) = matrix(b, a) =
          program_.outputs()[covariance_output(pattern, a, b)];
    }
  }
  const Eigen::LLT<Eigen::MatrixXd> factor(matrix);
  if (factor.info() != Eigen::Success) {
    return std::numeric_limits<double>::quiet_NaN();
  }
  matrix.setIdentity();
  factor.solveInPlace(matrix);
  double log_constant = 0.0;
  for (int a = 0; a < side; ++a) {
    log_constant -= std::log(factor.matrixLLT()(a, a)) + kLogRootTwoPi;
  }
  return log_constant;
}

// The derivative with respect to the covariance matrix is half of the scatter
// less the persons times the precision. A covariance appears in it twice.
void AugmentedDensity::weigh_covariance(const Pattern& pattern) {
  const int side = pattern.side();
  const double* scatter = &exchange_.scatters[pattern.first_entry];
  const double* precision = &exchange_.precisions[pattern.first_entry];
  for (int a = 0; a < side; ++a) {
    for (int b = 0; b <= a; ++b) {
      const int i = a * side + b;
      weights_[covariance_output(pattern, a, b)] +=
          (a == b ? 0.5 : 1.0) * (scatter[i] - pattern.persons * precision[i]);
    }
  }
}

}  // namespace ogive
