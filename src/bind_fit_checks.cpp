// R's entry points for the checks of fit. A `layout` is from table_layout() in
// R/gof-tables.R, and `moments` are arrays with the draws last.

#include <Rcpp/Lightest>
#include <vector>

#include "convert.h"
#include "job.h"
#include "report/replicates.h"
#include "report/tables.h"
#include "support/share_out.h"

namespace {

ogive::TwoWayTables as_tables(const Rcpp::List& layout) {
  return {Rcpp::as<std::vector<int>>(layout["sizes"]),
          ogive::from_zero(layout["first"]),
          ogive::from_zero(layout["second"])};
}

// One of the moments, with a column for each draw. It points into the list.
Eigen::Map<const Eigen::MatrixXd> by_draw(const Rcpp::List& moments,
                                          const char* name) {
  const SEXP values = moments[name];
  const int draws = Rf_ncols(moments["cuts"]);
  return {REAL(values), Rf_xlength(values) / draws, draws};
}

// Calls fill(draw, column) for each column of a matrix.
template <class Fill>
Rcpp::NumericMatrix fill_columns(int rows, Eigen::Index draws, int threads,
                                 const Fill& fill) {
  const int count = static_cast<int>(draws);
  Rcpp::NumericMatrix result = Rcpp::no_init(rows, count);
  double* first = result.begin();
  ogive::run_job([&](ogive::Monitor& monitor) {
    ogive::share_out(count, threads, monitor, [&](int draw) {
      fill(draw, first + static_cast<std::ptrdiff_t>(draw) * rows);
    });
  });
  return result;
}

}  // namespace

// `categories` is persons by items, and counts from 1.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_count_cells(const Rcpp::List& layout,
                                    const Rcpp::IntegerMatrix& categories) {
  const Rcpp::IntegerVector sizes = layout["sizes"];
  ogive::AnswerLists lists;
  for (int i = 0; i < categories.nrow(); ++i) {
    for (int j = 0; j < categories.ncol(); ++j) {
      const int category = categories(i, j);
      if (category < 1 || category > sizes[j]) continue;
      lists.answers.push_back({j, category - 1});
    }
    lists.end_person();
  }
  const ogive::TwoWayTables tables = as_tables(layout);
  Rcpp::NumericVector counts(tables.cells());
  tables.count(lists, counts.begin());
  return counts;
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_cell_probabilities(const Rcpp::List& layout,
                                           const Rcpp::List& moments,
                                           int threads) {
  const ogive::TwoWayTables tables = as_tables(layout);
  const auto means = by_draw(moments, "mean");
  const auto covariances = by_draw(moments, "covariance");
  const auto cuts = by_draw(moments, "cuts");
  return fill_columns(tables.cells(), cuts.cols(), threads,
                      [&](int draw, double* cells) {
                        tables.probabilities(means.col(draw).data(),
                                             covariances.col(draw).data(),
                                             cuts.col(draw).data(), cells);
                      });
}

// The seed, the group and a draw's number key its replicate.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_replicate_cells(const Rcpp::List& layout,
                                        const Rcpp::NumericMatrix& responses,
                                        SEXP given, const Rcpp::List& moments,
                                        int seed, int group,
                                        const std::vector<int>& numbers,
                                        int threads) {
  using namespace ogive;
  const TwoWayTables tables = as_tables(layout);
  const Replicator replicator(
      Eigen::MatrixXd::Map(responses.begin(), responses.nrow(),
                           responses.ncol()),
      from_zero(given), tables.cut_starts());
  const auto origins = by_draw(moments, "origin");
  const auto slopes = by_draw(moments, "slopes");
  const auto covariances = by_draw(moments, "conditional");
  const auto cuts = by_draw(moments, "cuts");
  const Key key = subkey(as_key(seed), group);
  return fill_columns(
      tables.cells(), cuts.cols(), threads, [&](int draw, double* cells) {
        const LatentResponses latent = {
            origins.col(draw).data(), slopes.col(draw).data(),
            covariances.col(draw).data(), cuts.col(draw).data()};
        tables.count(replicator.replicate(latent, subkey(key, numbers[draw])),
                     cells);
      });
}

// `counts` has a column for each of those of `expected`, or one for all.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_table_deviances(const Rcpp::List& layout,
                                        const Rcpp::NumericMatrix& counts,
                                        const Rcpp::NumericMatrix& expected,
                                        int threads) {
  const ogive::TwoWayTables tables = as_tables(layout);
  const std::ptrdiff_t cells = tables.cells();
  const std::ptrdiff_t stride = counts.ncol() > 1 ? cells : 0;
  const double* seen = counts.begin();
  const double* means = expected.begin();
  return fill_columns(
      tables.pairs(), expected.ncol(), threads, [&](int draw, double* pairs) {
        tables.deviances(seen + draw * stride, means + draw * cells, pairs);
      });
}

// A square matrix with the same tcrossprod() as a wide one.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_narrow_root(const Rcpp::NumericMatrix& wide) {
  const int size = wide.nrow();
  Eigen::MatrixXd products = Eigen::MatrixXd::Zero(size, size);
  products.selfadjointView<Eigen::Lower>().rankUpdate(
      Eigen::MatrixXd::Map(wide.begin(), size, wide.ncol()));
  const Eigen::MatrixXd root =
      ogive::covariance_root(products.selfadjointView<Eigen::Lower>());
  return {size, size, root.data()};
}
