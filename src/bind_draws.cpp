// R's entry points for summaries of many quantities' draws. Each result has a
// row for each quantity.

#include <Rcpp/Lightest>
#include <vector>

#include "job.h"
#include "report/convergence.h"
#include "report/criteria.h"
#include "report/description.h"
#include "support/share_out.h"

namespace {

// Calls fill(i, row) for each row of a matrix with these columns.
template <class Fill>
Rcpp::NumericMatrix fill_rows(int count, const Rcpp::CharacterVector& names,
                              int threads, const Fill& fill) {
  Rcpp::NumericMatrix result(count, static_cast<int>(names.size()));
  Rcpp::colnames(result) = names;
  Eigen::Map<Eigen::ArrayXXd> rows(result.begin(), count, result.ncol());
  ogive::run_job([&](ogive::Monitor& monitor) {
    ogive::share_out(count, threads, monitor,
                     [&](int i) { fill(i, rows.row(i)); });
  });
  return result;
}

Eigen::Map<const Eigen::ArrayXXd> as_array(const Rcpp::NumericMatrix& x) {
  return {x.begin(), x.nrow(), x.ncol()};
}

}  // namespace

// `draws` runs over iterations, chains and variables, of which `variables`
// picks some, counting from 1.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_convergence(const Rcpp::NumericVector& draws,
                                    int iterations, int chains,
                                    const std::vector<int>& variables,
                                    const std::vector<double>& scores,
                                    int threads) {
  const Eigen::Index size = static_cast<Eigen::Index>(iterations) * chains;
  const double* values = draws.begin();
  return fill_rows(
      static_cast<int>(variables.size()), {"rhat", "ess_bulk", "ess_tail"},
      threads, [&](int i, auto row) {
        const auto found = ogive::convergence_of(
            Eigen::ArrayXd::Map(values + (variables[i] - 1) * size, size),
            chains, scores.data());
        row << found.rhat, found.ess_bulk, found.ess_tail;
      });
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_describe(const Rcpp::NumericMatrix& draws, double level,
                                 int threads) {
  const auto columns = as_array(draws);
  return fill_rows(draws.ncol(), {"estimate", "sd", "lower", "upper", "median"},
                   threads, [&](int i, auto row) {
                     const auto found = ogive::describe(columns.col(i), level);
                     row << found.mean, found.sd, found.lower, found.upper,
                         found.median;
                   });
}

// `log_lik` is draws by persons.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_loo_terms(const Rcpp::NumericMatrix& log_lik,
                                  int chains, const std::vector<double>& scores,
                                  int threads) {
  const auto columns = as_array(log_lik);
  return fill_rows(log_lik.ncol(),
                   {"elpd_loo", "mcse_elpd_loo", "p_loo", "looic", "pareto_k",
                    "n_eff", "r_eff"},
                   threads, [&](int i, auto row) {
                     const auto terms = ogive::loo_terms(columns.col(i), chains,
                                                         scores.data());
                     row << terms.elpd, terms.mcse, terms.p, -2.0 * terms.elpd,
                         terms.pareto_k, terms.n_eff, terms.r_eff;
                   });
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_waic_terms(const Rcpp::NumericMatrix& log_lik,
                                   int threads) {
  const auto columns = as_array(log_lik);
  return fill_rows(log_lik.ncol(), {"elpd_waic", "p_waic", "waic"}, threads,
                   [&](int i, auto row) {
                     const auto terms = ogive::waic_terms(columns.col(i));
                     row << terms.elpd, terms.p, -2.0 * terms.elpd;
                   });
}
