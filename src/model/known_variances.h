// The variances, given the covariates, that are known exactly while a group's
// paths are still being set: those along chains of lone sources. Under the
// delta parameterization they give a loading its range.

#ifndef OGIVE_MODEL_KNOWN_VARIANCES_H
#define OGIVE_MODEL_KNOWN_VARIANCES_H

#include <optional>
#include <vector>

#include "model/assignment.h"

namespace ogive {

// The paths into a variable from all but covariates, by source.
GroupRows::Links random_sources(const GroupRows& rows, int v);

class KnownVariances {
 public:
  KnownVariances(const GroupRows& rows, const Assignment& values);

  void set(int v, const Expr& variance) { variances_[v] = variance; }
  // That of a variable's only source, if the source is sure to be uncorrelated
  // with the disturbance.
  std::optional<Expr> of_source(int v) const;
  // What its sources add to a variable's variance.
  std::optional<Expr> explained(int v) const;

 private:
  const GroupRows& rows_;
  const Assignment& values_;
  std::vector<bool> is_source_;
  std::vector<std::optional<Expr>> variances_;
};

}  // namespace ogive

#endif
