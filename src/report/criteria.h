// One person's terms in LOO and WAIC, as the loo package defines them.

#ifndef OGIVE_REPORT_CRITERIA_H
#define OGIVE_REPORT_CRITERIA_H

#include "report/order.h"

namespace ogive {

struct LooTerms {
  double elpd;
  double mcse;
  double p;
  double pareto_k;  // infinite if no tail can be fitted
  double n_eff;     // of the weights
  double r_eff;     // the bulk effective sample size as a share of the draws
};

// Pareto-smoothed importance sampling (Vehtari, Simpson, Gelman, Yao and Gabry,
// 2024). The log-likelihoods are finite, and run through one chain after
// another. `scores` are as for convergence_of().
LooTerms loo_terms(const Column& log_lik, int chains, const double* scores);

struct WaicTerms {
  double elpd;
  double p;
};

WaicTerms waic_terms(const Column& log_lik);

}  // namespace ogive

#endif
