// What one group's parameters imply about its variables, given the covariates.
//
// A moderated model is taken where the covariates are at their means and the
// disturbances are 0: each product is replaced by its tangent there, and each
// disturbance has the SD that it has there.

#ifndef OGIVE_MODEL_MOMENTS_H
#define OGIVE_MODEL_MOMENTS_H

#include <map>
#include <vector>

#include "model/graph.h"
#include "model/table.h"

namespace ogive {

// One expression for each row of the table.
using RowValues = std::vector<Expr>;

// A sparse vector, by variable or factor.
using Weights = std::map<int, Expr>;

// 0 where there is none.
Expr weight_of(const Weights& weights, int key);
void add_multiple(Weights& to, const Expr& multiple, const Weights& from);

class Moments {
 public:
  // Whether an item of a two-level model is all that a person answers, or its
  // part at level 1. Random slopes count as they do at their covariates' means.
  enum View : bool { kWhole, kByLevel };

  // The paths must be final. Other values are read when they are needed.
  Moments(const Table& table, const GroupRows& rows, const RowValues& values,
          View view = kWhole);

  const GroupRows& rows() const { return rows_; }
  const RowValues& values() const { return values_; }
  // The direct effect of one variable on another.
  Expr path(int to, int from) const;
  // The total effect of a covariate, or of another variable's disturbance.
  Expr effect(int on, int of) const;
  const Weights& effects_on(int variable) const { return effects_[variable]; }
  Expr intercept(int variable) const;
  // The mean where the covariates are 0, and where they are at their own means.
  Expr origin(int variable) const;
  Expr mean(int variable) const;
  // The same as the covariates and disturbances vary, if they are normal.
  Expr total_mean(int variable) const;
  // The log of what multiplies the SD that the table gives a disturbance.
  Expr log_spread(int variable) const;
  Expr threshold(int item, int k) const {
    return values_[rows_.thresholds[item][k]];
  }
  Triangle covariance(const std::vector<int>& variables) const;
  // Not given the covariates, which vary as the table says. Products add what
  // they do if their sources are normal.
  Triangle total_covariance(const std::vector<int>& variables) const;
  Triangle disturbance_covariance(const std::vector<int>& variables) const;
  // The covariances with each disturbance: of a variable, and of its own one.
  Weights with_disturbances(int variable) const;
  Weights disturbance_moments(int variable) const;

 private:
  void add_parts();
  void find_tangents();
  Expr disturbance_cell(int row, int a, int b) const;
  Triangle linear_covariance(const std::vector<int>& variables) const;
  // The weights of the products' rows in a variable.
  Weights products_in(int variable) const;

  const Table& table_;
  const GroupRows& rows_;
  const RowValues& values_;
  std::vector<Weights> effects_;
  // What the tangents add to the paths into a variable, and to its intercept.
  std::map<int, Weights> tangents_;
  Weights tangent_intercepts_;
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
