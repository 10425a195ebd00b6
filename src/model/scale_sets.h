// Factors and latent responses have no unit of their own. Ties give some of
// them a common one, as tied loadings do a factor's groups or occasions.

#ifndef OGIVE_MODEL_SCALE_SETS_H
#define OGIVE_MODEL_SCALE_SETS_H

#include <vector>

#include "model/table.h"

namespace ogive {

struct GroupVariable {
  int group;
  int variable;
};

struct ScaleSet {
  std::vector<GroupVariable> members;
  // The rows of the paths out of the members, unless they are fixed at 0.
  std::vector<int> paths;
};

// Every factor and ordinal item of every group is in one set.
std::vector<ScaleSet> scale_sets(const Table& table);

}  // namespace ogive

#endif
