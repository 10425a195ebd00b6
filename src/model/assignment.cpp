#include "model/assignment.h"

#include <utility>

#include "model/constraints.h"

namespace ogive {

Assignment::Assignment(const Table& table, std::vector<double> units)
    : table_(table),
      rows_of_(table.rows_by_parameter()),
      units_(std::move(units)),
      values_(table.rows.size()),
      states_(table.rows.size(), State::kPending),
      readers_(table.parameters),
      missing_(table.equations.size(), 0) {
  for (std::size_t i = 0; i < table.rows.size(); ++i) {
    if (table.rows[i].parameter >= 0) continue;
    values_[i] = table.rows[i].value;
    states_[i] = State::kFinal;
  }
  for (int e = 0; e < static_cast<int>(table.equations.size()); ++e) {
    defer(table.equations[e].row);
    for (const Token& token : table.equations[e].formula) {
      if (token.op != Op::kInput) continue;
      readers_.at(table.rows.at(token.row).parameter).push_back(e);
      ++missing_[e];
    }
  }
}

void Assignment::set(int row, const Expr& value) {
  for (const int tied : tie(row)) {
    values_[tied] = value;
    states_[tied] = State::kFinal;
  }
  for (const int e : readers_[table_.rows[row].parameter]) {
    const Equation& equation = table_.equations[e];
    if (--missing_[e] == 0)
      set(equation.row, evaluate(equation.formula, values_));
  }
}

void Assignment::defer(int row) {
  const TableRow& r = table_.rows.at(row);
  const double stand_in = constant_unit(r.value);
  for (const int tied : rows_of_.at(r.parameter)) {
    values_[tied] = stand_in;
    states_[tied] = State::kDeferred;
  }
}

void Assignment::derive_scales(const GroupRows& rows) {
  const Moments moments(table_, rows, values_);
  for (const int v : rows.order) {
    if (rows.scale[v] < 0) continue;
    if (!is_final(rows.variance[v])) {
      values_[rows.variance[v]] = 0.0;
      set(rows.variance[v], unexplained_variance(moments, v));
    } else if (!is_final(rows.scale[v])) {
      set(rows.scale[v], 1.0 / sqrt(moments.covariance({v})[0]));
    }
  }
}

double Assignment::constant_unit(double unit) {
  if (units_used_ == units_.size()) units_.push_back(unit);
  return units_[units_used_++];
}

}  // namespace ogive
