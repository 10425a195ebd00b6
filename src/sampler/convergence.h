// R-hat and effective sample sizes, as defined by Vehtari et al. (2021) and
// computed by the posterior package. Here the three share one sort.

#ifndef OGIVE_SAMPLER_CONVERGENCE_H
#define OGIVE_SAMPLER_CONVERGENCE_H

#include <Eigen/Core>

namespace ogive {

struct Convergence {
  double rhat;
  double ess_bulk;
  double ess_tail;
};

// `draws` is iterations by chains. scores[k] is the normal score of the rank
// (k + 1) / 2 among the draws in the chains' halves. The results are NaN for
// constant or non-finite draws, and for fewer than 12 iterations.
Convergence convergence_of(const Eigen::Ref<const Eigen::MatrixXd>& draws,
                           const double* scores);

}  // namespace ogive

#endif
