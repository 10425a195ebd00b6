// R's entry points for the probit family's pairs and sums.

#include <Rcpp/Lightest>
#include <vector>

#include "convert.h"
#include "family/probit.h"
#include "family/sum_score.h"

namespace {

Eigen::MatrixXd correlations_at(const Rcpp::NumericVector& covariances,
                                R_xlen_t draw) {
  const int side = Rcpp::IntegerVector(covariances.attr("dim"))[0];
  return ogive::correlations_of(Eigen::MatrixXd::Map(
      covariances.begin() + draw * side * side, side, side));
}

}  // namespace

// The arguments are equally long.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_bivariate_normal(const Rcpp::NumericVector& a,
                                         const Rcpp::NumericVector& b,
                                         const Rcpp::NumericVector& rho) {
  Rcpp::NumericVector result(a.size());
  for (R_xlen_t i = 0; i < a.size(); ++i)
    result[i] = ogive::bivariate_normal(a[i], b[i], rho[i]);
  return result;
}

// Each cut's series in a column, as long as this correlation needs.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_step_series(const std::vector<double>& cuts,
                                    double correlation) {
  Rcpp::NumericMatrix result(ogive::series_length(correlation),
                             static_cast<int>(cuts.size()));
  Eigen::Map<Eigen::ArrayXXd> series(result.begin(), result.nrow(),
                                     result.ncol());
  for (int k = 0; k < result.ncol(); ++k)
    ogive::add_step_series(cuts[k], series.col(k));
  return result;
}

// `scale` is from scale_moments() in R/report-scales.R. The result is the mean
// over the draws of the correlations that the factors explain among the items.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_true_correlations(const Rcpp::List& scale,
                                          SEXP factors) {
  const Rcpp::NumericMatrix loadings = scale["loadings"];
  const std::vector<int> source = ogive::from_zero(scale["source"]);
  const int count = loadings.nrow();
  Rcpp::NumericMatrix result(count, count);
  for (int draw = 0; draw < loadings.ncol(); ++draw) {
    const Eigen::MatrixXd explained = ogive::explained_by(
        correlations_at(scale["covariance"], draw), ogive::from_zero(factors));
    for (int j = 0; j < count; ++j) {
      for (int i = 0; i < count; ++i) {
        result(i, j) += loadings(i, draw) * loadings(j, draw) *
                        explained(source[i], source[j]) / loadings.ncol();
      }
    }
  }
  return result;
}

// The result has a row for each draw, and each set of factors' two omegas.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_omegas(const Rcpp::List& scale,
                               const Rcpp::List& factors) {
  const Rcpp::NumericMatrix loadings = scale["loadings"];
  const Rcpp::NumericMatrix sd = scale["sd"];
  const Rcpp::NumericMatrix cuts = scale["cuts"];
  const std::vector<int> source = ogive::from_zero(scale["source"]);
  const std::vector<int> owner = ogive::from_zero(scale["owner"]);
  std::vector<std::vector<int>> factor_sets;
  for (const SEXP set : factors) factor_sets.push_back(ogive::from_zero(set));
  std::vector<ogive::ScaleItem> items(source.size());
  Rcpp::NumericMatrix result(loadings.ncol(),
                             2 * static_cast<int>(factors.size()));
  for (int draw = 0; draw < loadings.ncol(); ++draw) {
    for (int i = 0; i < loadings.nrow(); ++i) {
      items[i].source = source[i];
      items[i].loading = loadings(i, draw);
      items[i].sd = sd(i, draw);
      items[i].cuts.clear();
    }
    for (int k = 0; k < cuts.nrow(); ++k)
      items[owner[k]].cuts.push_back(cuts(k, draw));
    int column = 0;
    for (const ogive::Omega& omega : ogive::omegas(
             items, correlations_at(scale["covariance"], draw), factor_sets)) {
      result(draw, column++) = omega.sum;
      result(draw, column++) = omega.latent;
    }
  }
  return result;
}
