// The coordinates of an item's own parameters: its thresholds, asymptotes and
// scores.

#ifndef OGIVE_MODEL_ITEM_COORDINATES_H
#define OGIVE_MODEL_ITEM_COORDINATES_H

#include <optional>

#include "model/setter.h"

namespace ogive {

// The logistic function at this multiple of z is close to the normal one at z.
constexpr double kLogitsPerProbit = 1.7;

// Data determine an item's share of right answers, and the covariance of its
// answers with the factors. Its asymptotes, threshold and loadings trade off
// along a curve that keeps those. So its inputs are about that share, how far
// the asymptotes are from it, and the loadings that it would have without them.
struct Shares {
  Expr below;    // the share less the lower asymptote
  Expr above;    // the upper one less the share
  Expr stretch;  // what multiplies the loadings
};

// Sets an item's asymptotes, and keeps its threshold for later. Empty unless
// its rows allow that. `start` has the table's own values.
std::optional<Shares> set_shares_of(Setter& setter, const Moments& start,
                                    int item);

// The group's other parameters must be set.
void set_own_parameters(Setter& setter, const Moments& moments, int item,
                        const std::optional<Shares>& shares);

}  // namespace ogive

#endif
