// The unconstrained coordinates in which blavaan's Stan program takes a model's
// parameters.

#ifndef OGIVE_MODEL_STAN_COORDINATES_H
#define OGIVE_MODEL_STAN_COORDINATES_H

#include <vector>

#include "model/coordinates.h"

namespace ogive {

struct StanOrder {
  // One row of the table for each free parameter. A variance precedes its
  // covariances, and a threshold the next one.
  std::vector<int> rows;
  // For each of those, the side of its block of correlations, or 0. A block's
  // rows are consecutive, and go down each column of its lower triangle.
  std::vector<int> block_sides;
};

// Adds one input for each free parameter, in that order.
Mapping map_stan_coordinates(const StanOrder& order, const Table& table,
                             const std::vector<GroupRows>& groups,
                             Graph& graph);

}  // namespace ogive

#endif
