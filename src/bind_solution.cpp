// R's entry points for a model's matrices and moments.

#include <algorithm>

#include "convert.h"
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

// `values` and the result have a column for each draw.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_solve(SEXP solution,
                              const Rcpp::NumericMatrix& values) {
  ogive::Program& program = *Rcpp::XPtr<ogive::Program>(solution);
  if (values.nrow() != program.inputs())
    Rcpp::stop("A draw has the wrong length.");
  const std::vector<double>& cells = program.outputs();
  Rcpp::NumericMatrix result =
      Rcpp::no_init(static_cast<int>(cells.size()), values.ncol());
  for (R_xlen_t draw = 0; draw < values.ncol(); ++draw) {
    program.evaluate(values.begin() + draw * values.nrow());
    std::copy(cells.begin(), cells.end(),
              result.begin() + draw * result.nrow());
  }
  return result;
}
