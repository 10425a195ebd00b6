// Replicates of one group's answers, as categories.

#ifndef OGIVE_REPORT_REPLICATES_H
#define OGIVE_REPORT_REPLICATES_H

#include <Eigen/Core>
#include <map>
#include <vector>

#include "report/tables.h"
#include "support/random.h"

namespace ogive {

// The latent responses at one draw. The matrices run down their columns.
struct LatentResponses {
  const double* origin;
  const double* slopes;      // items by covariates
  const double* covariance;  // given the covariates; it may be singular
  const double* cuts;
};

class Replicator {
 public:
  // `responses` is persons by items and then covariates. Replicates lack the
  // answers that are NaN there, and keep those to the `given` items.
  Replicator(const Eigen::Ref<const Eigen::MatrixXd>& responses,
             const std::vector<int>& given, std::vector<int> cut_starts);

  AnswerLists replicate(const LatentResponses& latent, Key key) const;

 private:
  Eigen::Index items_;
  Eigen::MatrixXd responses_;  // a column for each person
  std::vector<int> cut_starts_;
  // The persons who have each set of the given items.
  std::map<std::vector<int>, std::vector<int>> persons_with_;
};

// A matrix R with R R' = covariance, which may be singular.
Eigen::MatrixXd covariance_root(const Eigen::MatrixXd& covariance);

}  // namespace ogive

#endif
