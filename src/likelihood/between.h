// A two-level model's items, as persons given their clusters' random effects.

#ifndef OGIVE_LIKELIHOOD_BETWEEN_H
#define OGIVE_LIKELIHOOD_BETWEEN_H

#include <map>
#include <utility>
#include <vector>

#include "model/moments.h"

namespace ogive {

// One group. A variable that is observed for clusters counts as an item that
// one member answers, with a part of its disturbance as the residual.
class Levels {
 public:
  // `whole` and all that it refers to must outlive this.
  Levels(const Table& table, const Moments& whole);
  Levels(const Levels&) = delete;
  Levels& operator=(const Levels&) = delete;

  // Of the items, given the effects.
  Moments within() const { return {table_, rows_, values_, Moments::kByLevel}; }

  // A variable's departure from its mean, by the standard normals behind the
  // disturbances of level 2. Each is known by its variable.
  Weights departure(int variable) const;
  // By item and covariate, which is -1 for an intercept.
  std::map<std::pair<int, int>, Weights> effects() const;
  // What the random slopes add to an item's slope on a centred covariate, and
  // its slope on the product of that one and another.
  Expr added_slope(int item, int covariate) const;
  Expr product_slope(int item, int covariate, int other) const;

 private:
  void split_disturbances(const std::vector<int>& set);

  const Table& table_;
  const Moments& whole_;
  Moments levels_;
  GroupRows rows_;
  RowValues values_;
  std::vector<Weights> roots_;  // of the disturbances, as for departure()
};

}  // namespace ogive

#endif
