#include "model/shrinkage.h"

#include <algorithm>
#include <cmath>

#include "model/densities.h"

namespace ogive {

Shrinkage::Shrinkage(const Table& table, const std::vector<GroupRows>& groups,
                     Graph& graph) {
  RowValues start;
  std::map<int, std::vector<Member*>> pools;
  for (int i = 0; i < static_cast<int>(table.rows.size()); ++i) {
    const TableRow& r = table.rows[i];
    start.emplace_back(r.value);
    if (r.prior.pool < 0) continue;
    Member& member = members_[r.parameter];
    member.row = i;
    if (r.kind == RowKind::kCovariance) {
      const std::vector<int>& variance = groups[r.group].variance;
      member.variances = {variance[r.row], variance[r.column]};
    }
    pools[r.prior.pool].push_back(&member);
  }
  for (const auto& [number, pool] : pools) {
    add_pool(table.rows[pool[0]->row].prior, pool, start, graph);
  }
}

Expr Shrinkage::Member::value(const RowValues& values) const {
  if (variances.empty()) return values[row];
  return values[row] / sqrt(values[variances[0]] * values[variances[1]]);
}

// Its log has exponential tails, and is u sqrt(pi / 2 + u^2 / 4) for an input u
// that is close to normal.
Expr Shrinkage::half_cauchy(double start, Graph& graph) {
  constexpr double kPi = 3.141592653589793;
  const double target = std::log(start);
  const Expr u = graph.input(
      std::copysign(std::sqrt(std::hypot(kPi, 2.0 * target) - kPi), target));
  const Expr square = u * u;
  const Expr root = sqrt(0.5 * kPi + 0.25 * square);
  const Expr scale = exp(u * root);
  terms_.push_back(log((kPi + square) / (kPi * root * (scale + 1.0 / scale))));
  return scale;
}

// The horseshoe is the regularized one of Piironen and Vehtari (2017), with a
// slab of fixed width.
void Shrinkage::add_pool(const Prior& prior, const std::vector<Member*>& pool,
                         const RowValues& start, Graph& graph) {
  const auto size = [&](const Member* member) {
    return std::abs(member->value(start).value());
  };
  double squares = 0.0;
  for (const Member* member : pool) squares += std::pow(size(member), 2);
  const double spread =
      std::max(std::sqrt(squares / static_cast<double>(pool.size())),
               0.5 * std::min(prior.b, 0.2));
  inputs_.push_back({pool[0]->row, true});
  if (prior.family == "shrink_t") {
    const Expr log_scale = graph.input(std::log(spread));
    const Expr scale = exp(log_scale);
    terms_.push_back(t_density(scale, 0.0, prior.b, prior.c) + std::log(2.0) +
                     log_scale);
    for (Member* member : pool) member->sd = scale;
    return;
  }
  const Expr global = prior.b * half_cauchy(spread / prior.b, graph);
  for (Member* member : pool) {
    inputs_.push_back({member->row, false});
    const Expr scale =
        global * half_cauchy(std::max(size(member) / spread, 1.0), graph);
    member->sd = 1.0 / sqrt(1.0 / (scale * scale) + 1.0 / (prior.c * prior.c));
  }
}

Expr Shrinkage::narrowed(int parameter, const Expr& unit, double error) const {
  const Expr ratio = error * unit / sd(parameter);
  return unit / sqrt(1.0 + ratio * ratio);
}

Expr Shrinkage::log_density(const RowValues& values) const {
  std::vector<Expr> terms = terms_;
  for (const auto& [parameter, member] : members_) {
    Expr unit = member.sd;
    for (const int row : member.variances) unit = unit * sqrt(values[row]);
    terms.push_back(normal_density(values[member.row] / unit, 0.0, 1.0) -
                    log(unit));
  }
  return sum(terms);
}

}  // namespace ogive
