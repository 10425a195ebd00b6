// What one group's parameters imply about its variables, given the covariates.

#ifndef OGIVE_MODEL_MOMENTS_H
#define OGIVE_MODEL_MOMENTS_H

#include <map>
#include <vector>

#include "model/graph.h"
#include "model/table.h"

namespace ogive {

// One expression for each row of the table.
using RowValues = std::vector<Expr>;

class Moments {
 public:
  // The paths must be final. Other values are read when they are needed.
  Moments(const Table& table, const GroupRows& rows, const RowValues& values);

  const GroupRows& rows() const { return rows_; }
  // The direct effect of one variable on another.
  Expr path(int to, int from) const;
  // The total effect of a covariate, or of another variable's disturbance.
  Expr effect(int on, int of) const;
  Expr intercept(int variable) const;
  // The mean where the covariates are 0, and where they are at their own means.
  Expr origin(int variable) const;
  Expr mean(int variable) const;
  Expr threshold(int item, int k) const {
    return values_[rows_.thresholds[item][k]];
  }
  Triangle covariance(const std::vector<int>& variables) const;
  // Not given the covariates, which vary as the table says.
  Triangle total_covariance(const std::vector<int>& variables) const;
  Triangle disturbance_covariance(const std::vector<int>& variables) const;

 private:
  using Weights = std::map<int, Expr>;

  const Table& table_;
  const GroupRows& rows_;
  const RowValues& values_;
  std::vector<Weights> effects_;
};

// The arguments must outlive the result.
std::vector<Moments> group_moments(const Table& table,
                                   const std::vector<GroupRows>& groups,
                                   const RowValues& values);

struct Standardized {
  std::vector<Expr> sds;
  Triangle correlations;
};

Standardized standardize(const Triangle& covariance);

}  // namespace ogive

#endif
