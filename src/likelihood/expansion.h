// One group's items as polynomials in the covariates and the disturbances. This
// serves moderated models, and factors that are collinear.

#ifndef OGIVE_LIKELIHOOD_EXPANSION_H
#define OGIVE_LIKELIHOOD_EXPANSION_H

#include <map>
#include <optional>
#include <vector>

#include "likelihood/design.h"
#include "likelihood/projection.h"

namespace ogive {

// The variables whose disturbances become factors: the latent ones, and the
// items that are no mere outcomes. Throws std::invalid_argument if an ordinal
// item is among those.
std::vector<int> shared_disturbances(const Table& table,
                                     const std::vector<Moments>& groups);

struct Expansion {
  Projection linear;                     // on those disturbances, standardized
  std::map<Moderator, Expr> moderators;  // in each item's own units
};

// Empty if the disturbances are collinear. Throws std::invalid_argument at
// products that no pass can take.
std::optional<Expansion> expand_items(const Table& table,
                                      const Moments& moments,
                                      const std::vector<int>& shared);

}  // namespace ogive

#endif
