// The convergence diagnostics of an array of draws, for R.

#include <Rcpp/Lightest>
#include <vector>

#include "job.h"
#include "sampler/convergence.h"
#include "support/workers.h"

// `draws` runs over iterations, chains and variables, of which `variables`
// picks some, counting from 1. The result has a row for each of those.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_convergence(const Rcpp::NumericVector& draws,
                                    int iterations, int chains,
                                    const std::vector<int>& variables,
                                    const std::vector<double>& scores,
                                    int threads) {
  using namespace ogive;
  const int count = static_cast<int>(variables.size());
  const Eigen::Index size = static_cast<Eigen::Index>(iterations) * chains;
  const double* values = draws.begin();
  Rcpp::NumericMatrix result(count, 3);
  Eigen::Map<Eigen::MatrixXd> rows(result.begin(), count, 3);
  run_job([&](Monitor& monitor) {
    Workers workers(threads, threads, monitor);
    workers.for_chains([&](int thread) {
      for (int j = thread; j < count; j += threads) {
        monitor.check();
        const Convergence found = convergence_of(
            Eigen::MatrixXd::Map(values + (variables[j] - 1) * size, iterations,
                                 chains),
            scores.data());
        rows.row(j) << found.rhat, found.ess_bulk, found.ess_tail;
      }
    });
  });
  return result;
}
