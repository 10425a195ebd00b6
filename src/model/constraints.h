// The rows that follow from others: by a user's equation, or because the delta
// parameterization leaves an ordinal item no residual variance of its own.

#ifndef OGIVE_MODEL_CONSTRAINTS_H
#define OGIVE_MODEL_CONSTRAINTS_H

#include <vector>

#include "model/moments.h"

namespace ogive {

Expr evaluate(const Formula& formula, const RowValues& values);

// For each parameter, whether an equation or an inequality mentions it.
std::vector<bool> constrained_parameters(const Table& table);

// What is left of the variance that an item's scale factor gives it. The
// item's own row must be 0 in `moments`, and those of its sources final.
Expr unexplained_variance(const Moments& moments, int item);

// 0 where every inequality holds and every variance that follows from other
// rows is positive, and otherwise NaN.
Expr require_constraints(const Table& table, const RowValues& values);

}  // namespace ogive

#endif
