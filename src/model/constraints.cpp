#include "model/constraints.h"

#include <stdexcept>

namespace ogive {
namespace {

Expr pop(std::vector<Expr>& stack) {
  if (stack.empty()) throw std::invalid_argument("A constraint is damaged.");
  const Expr top = stack.back();
  stack.pop_back();
  return top;
}

Expr run(const Token& token, const RowValues& values,
         std::vector<Expr>& stack) {
  if (token.op == Op::kInput) return values.at(token.row);
  if (token.op == Op::kConstant) return token.value;
  const Expr x = pop(stack);
  switch (token.op) {
    case Op::kAdd:
      return pop(stack) + x;
    case Op::kSubtract:
      return pop(stack) - x;
    case Op::kMultiply:
      return pop(stack) * x;
    case Op::kDivide:
      return pop(stack) / x;
    case Op::kMax:
      return max(pop(stack), x);
    case Op::kExp:
      return exp(x);
    case Op::kLog:
      return log(x);
    case Op::kSqrt:
      return sqrt(x);
    default:
      return normal_cdf(x);
  }
}

}  // namespace

Expr evaluate(const Formula& formula, const RowValues& values) {
  std::vector<Expr> stack;
  for (const Token& token : formula) stack.push_back(run(token, values, stack));
  return pop(stack);
}

std::vector<bool> constrained_parameters(const Table& table) {
  std::vector<bool> constrained(table.parameters, false);
  const auto mark = [&](int row) {
    const int parameter = row < 0 ? -1 : table.rows.at(row).parameter;
    if (parameter >= 0) constrained[parameter] = true;
  };
  for (const Equation& equation : table.equations) {
    mark(equation.row);
    for (const Token& token : equation.formula) mark(token.row);
  }
  for (const Formula& formula : table.inequalities) {
    for (const Token& token : formula) mark(token.row);
  }
  return constrained;
}

Expr unexplained_variance(const Moments& moments, int item) {
  const Expr& scale = moments.values()[moments.rows().scale[item]];
  return 1.0 / (scale * scale) - moments.covariance({item})[0];
}

Expr require_constraints(const Table& table, const RowValues& values) {
  std::vector<Expr> guards;
  guards.reserve(table.inequalities.size());
  for (const Formula& formula : table.inequalities) {
    guards.push_back(require_positive(evaluate(formula, values)));
  }
  if (table.equations.empty() && !table.delta) return sum(guards);
  for (std::size_t i = 0; i < table.rows.size(); ++i) {
    const TableRow& r = table.rows[i];
    if (r.parameter >= 0 && (r.is_variance() || r.kind == RowKind::kScale)) {
      guards.push_back(require_positive(values[i]));
    }
  }
  return sum(guards);
}

}  // namespace ogive
