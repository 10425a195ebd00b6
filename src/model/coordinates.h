// Maps from a graph's inputs to the values of a table's rows.

#ifndef OGIVE_MODEL_COORDINATES_H
#define OGIVE_MODEL_COORDINATES_H

#include <vector>

#include "model/moments.h"
#include "model/shrinkage.h"

namespace ogive {

enum class Coordinates {
  // The inputs are the free parameters themselves, in their order. Those of
  // the parameters that follow from others are not read, and the priors of
  // shrinkage.h are left out.
  kNatural,
  // Unconstrained, and otherwise as independent as the priors make them.
  kUnconstrained,
  // Unconstrained, and measured in the SDs that the model implies, which is
  // nearly what data determine. The posterior is then close to normal.
  kStandardized
};

struct Mapping {
  RowValues values;
  Expr log_jacobian;
  std::vector<ScaleInput> scales;  // the first inputs
  std::vector<int> rows;           // the one that each later input sets
};

// Adds one input for each degree of freedom, recorded where the rows take the
// table's values.
Mapping map_coordinates(Coordinates coordinates, const Table& table,
                        const std::vector<GroupRows>& groups, Graph& graph);

// The inputs at which that map gives the values of `moved`, a table that
// differs only in the values of its free rows.
std::vector<double> coordinates_of(Coordinates coordinates, const Table& table,
                                   const Table& moved);

}  // namespace ogive

#endif
