// R's entry points for moving between parameters and a sampler's coordinates.
// Every matrix has a column for each point.

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "convert.h"
#include "job.h"
#include "likelihood/choice.h"
#include "model/symmetric_scales.h"
#include "support/share_out.h"

// The coordinates of points that have a value for every row of the table. The
// attribute `rows` has the row that each coordinate sets, counted from 1.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_locate(const Rcpp::List& input, const std::string& kind,
                               const Rcpp::NumericMatrix& values, int threads) {
  using namespace ogive;
  const Table table = as_table(input);
  const Coordinates coordinates = as_coordinates(kind);
  const auto points = as_columns(values);
  std::vector<int> rows;
  std::vector<std::vector<double>> found(points.size());
  run_job([&](Monitor& monitor) {
    const SymmetricScales sampled(table, coordinates);
    Graph graph;
    rows =
        map_coordinates(coordinates, sampled.table(), group_rows(table), graph)
            .rows;
    share_out(static_cast<int>(points.size()), threads, monitor, [&](int k) {
      Table moved = table;
      for (std::size_t i = 0; i < points[k].size(); ++i)
        moved.rows[i].value = points[k][i];
      found[k] = coordinates_of(coordinates, sampled.table(),
                                SymmetricScales(moved, coordinates).table());
    });
  });
  Rcpp::NumericMatrix result(static_cast<int>(found.at(0).size()),
                             values.ncol());
  double* to = result.begin();
  for (const auto& x : found) to = std::copy_n(x.begin(), result.nrow(), to);
  for (int& row : rows) ++row;
  result.attr("rows") = rows;
  return result;
}

// The free parameters at these coordinates, and below them the coordinates' log
// prior density; NaN outside the model's limits.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_place(const Rcpp::List& input, const std::string& kind,
                              const std::string& method,
                              const Rcpp::NumericMatrix& coordinates) {
  using namespace ogive;
  const Table table = as_table(input);
  const auto points = as_columns(coordinates);
  Rcpp::NumericMatrix result(table.parameters + 1, coordinates.ncol());
  result.fill(NAN);
  double* to = result.begin();
  run_job([&](Monitor& monitor) {
    CompiledModel model =
        compile_for(as_estimator(method), table, as_coordinates(kind), 0);
    for (const std::vector<double>& point : points) {
      monitor.check();
      if (static_cast<int>(point.size()) != model.dimension()) {
        throw std::invalid_argument("The draws do not fit their model.");
      }
      const double log_prior = model.move_to(point.data());
      if (std::isfinite(log_prior)) {
        *std::copy_n(model.free_parameters(), table.parameters, to) = log_prior;
      }
      to += table.parameters + 1;
    }
  });
  return result;
}
