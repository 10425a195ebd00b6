// R-hat and effective sample sizes, as defined by Vehtari et al. (2021) and
// computed by the posterior package. Here the three share one sort.

#ifndef OGIVE_REPORT_CONVERGENCE_H
#define OGIVE_REPORT_CONVERGENCE_H

#include <vector>

#include "report/order.h"

namespace ogive {

struct Convergence {
  double rhat;
  double ess_bulk;
  double ess_tail;
};

// `draws` run through one chain after another. scores[k] is the normal score of
// the rank (k + 1) / 2 among the draws in the chains' halves. The results are
// NaN for constant or non-finite draws, and for fewer than 12 iterations.
Convergence convergence_of(const Column& draws, int chains,
                           const double* scores);

// The same `ess_bulk` alone, for finite draws whose order is known.
double bulk_size(const Column& draws, const std::vector<int>& order, int chains,
                 const double* scores);

}  // namespace ogive

#endif
