// The variance of a scale's sum score, and its covariance with a parallel form
// (Green and Yang 2009, formula 21), at one draw.

#ifndef OGIVE_FAMILY_SUM_SCORE_H
#define OGIVE_FAMILY_SUM_SCORE_H

#include <Eigen/Core>
#include <vector>

namespace ogive {

// Whatever else an item's standardized latent response correlates with, it does
// so through one source: its only factor, or else itself.
struct ScaleItem {
  int source = 0;
  double loading = 1.0;      // its correlation with the source, as it is keyed
  std::vector<double> cuts;  // an ordinal score counts those that it is above
  double sd = 0.0;           // of a continuous score
};

struct Omega {
  double sum;
  double latent;
};

// A constant correlates 0 with everything.
Eigen::MatrixXd correlations_of(const Eigen::MatrixXd& covariance);

// The part of the correlations that regression on some of the variables
// explains. One that the earlier ones determine adds nothing.
Eigen::MatrixXd explained_by(const Eigen::MatrixXd& correlations,
                             const std::vector<int>& factors);

// `correlations` are the sources'. Each set of factors gives the true parts of
// one coefficient.
std::vector<Omega> omegas(const std::vector<ScaleItem>& items,
                          const Eigen::MatrixXd& correlations,
                          const std::vector<std::vector<int>>& factor_sets);

}  // namespace ogive

#endif
