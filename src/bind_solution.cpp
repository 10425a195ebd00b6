// R's entry points for a model's matrices and moments.

#include <algorithm>

#include "convert.h"
#include "model/coordinates.h"
#include "model/solution.h"

// The result lives only as long as the R function that holds it.
// [[Rcpp::export(rng = false)]]
SEXP cpp_compile_solution(const Rcpp::List& input, const Rcpp::List& parts) {
  using namespace ogive;
  std::vector<SolutionPart> wanted;
  for (const Rcpp::List part : parts) {
    const SEXP columns = part["columns"];
    wanted.push_back(
        {Rcpp::as<std::string>(part["name"]), from_zero(part["rows"]),
         Rf_isNull(columns) ? std::vector<int>() : from_zero(columns)});
  }
  return Rcpp::XPtr<Program>(
      new Program(compile_solution(as_structure(input), wanted)));
}

// `draws` has a row for each draw, and the result a column. `places` gives each
// of the table's rows its column of `draws`, or 0 if it keeps its own value.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_solve(SEXP solution, const Rcpp::NumericMatrix& draws,
                              const std::vector<int>& places) {
  ogive::Program& program = *Rcpp::XPtr<ogive::Program>(solution);
  std::vector<double> values = program.recorded_inputs();
  const int columns = draws.ncol();
  const auto is_outside = [&](int place) { return place > columns; };
  if (places.size() != values.size() ||
      std::any_of(places.begin(), places.end(), is_outside)) {
    Rcpp::stop("The draws are not those of this model.");
  }
  const std::vector<double>& cells = program.outputs();
  Rcpp::NumericMatrix result =
      Rcpp::no_init(static_cast<int>(cells.size()), draws.nrow());
  for (int draw = 0; draw < draws.nrow(); ++draw) {
    for (std::size_t i = 0; i < places.size(); ++i) {
      if (places[i] > 0) values[i] = draws(draw, places[i] - 1);
    }
    program.evaluate(values.data());
    std::copy(cells.begin(), cells.end(),
              result.begin() + static_cast<R_xlen_t>(draw) * result.nrow());
  }
  return result;
}

// Sets the parameters that follow from others, in each column of `points`.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_complete(const Rcpp::List& input,
                                 const Rcpp::NumericMatrix& points) {
  using namespace ogive;
  const Table table = as_table(input);
  if (points.nrow() != table.parameters) {
    Rcpp::stop("The points are not those of this model.");
  }
  Graph graph;
  const Mapping mapping =
      map_coordinates(Coordinates::kNatural, table, group_rows(table), graph);
  std::vector<Expr> outputs;
  outputs.reserve(mapping.rows.size());
  for (const int row : mapping.rows) outputs.push_back(mapping.values[row]);
  Program program(graph, outputs);
  Rcpp::NumericMatrix result = Rcpp::clone(points);
  for (int j = 0; j < points.ncol(); ++j) {
    program.evaluate(&points(0, j));
    std::copy_n(program.outputs().begin(), table.parameters, &result(0, j));
  }
  return result;
}
