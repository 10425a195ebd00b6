#include "model/nominal_priors.h"

#include <cmath>

#include "model/densities.h"

namespace ogive {
namespace {

// Of one category's logit, in residual SDs.
constexpr double kLogitSpread = 1.0;

}  // namespace

Expr nominal_log_prior(const Table& table, const Moments& moments, int row) {
  const TableRow& own = table.rows[row];
  const int item = own.row;
  const bool is_score = own.kind == RowKind::kScore;
  const GroupRows& rows = moments.rows();
  const Expr residual = moments.disturbance_covariance({item})[0];
  const Expr gain =
      sqrt(is_score ? moments.total_covariance({item})[0] / residual - 1.0
                    : 1.0 / residual);
  const auto measured = [&](int k) {
    const Expr& score = moments.values()[rows.scores[item].at(k)];
    return gain *
           (is_score ? score
                     : moments.threshold(item, k) - score * moments.mean(item));
  };

  std::vector<Expr> known = {0.0};
  for (const auto& [k, score] : rows.scores[item]) {
    const int other = is_score ? score : rows.thresholds[item][k];
    if (k < own.column || table.rows[other].parameter < 0)
      known.push_back(measured(k));
  }
  const auto count = static_cast<double>(known.size());
  const Expr centre = sum(known) / count;
  const Expr deviation = measured(own.column) - centre;
  const double widening = 1.0 + 1.0 / count;
  if (!is_score) {
    return normal_density(deviation, 0.0, kLogitSpread * std::sqrt(widening)) +
           log(gain);
  }
  // The difference of two slopes is t(2) with a squared scale of 1/2.
  Expr squares = 0.5;
  for (const Expr& x : known) squares = squares + (x - centre) * (x - centre);
  const double df = count + 1.0;
  const Expr scale = sqrt(squares * (widening / df));
  return t_density(deviation / scale, 0.0, 1.0, df) + log(gain / scale);
}

}  // namespace ogive
