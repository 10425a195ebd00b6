// The identification check, for R.

#include <Rcpp/Lightest>
#include <cmath>
#include <vector>

#include "convert.h"
#include "model/identification.h"

namespace ogive {
namespace {

// Each matrix has the origin in its first column, and then the directions.
std::vector<CovariateSpan> as_spans(const Rcpp::List& matrices) {
  std::vector<CovariateSpan> spans;
  for (const SEXP matrix : matrices) {
    const auto columns = as_columns(Rcpp::NumericMatrix(matrix));
    spans.push_back({columns[0], {columns.begin() + 1, columns.end()}});
  }
  return spans;
}

std::vector<std::vector<Respondents>> as_respondents(
    const Rcpp::List& input, const Table& table,
    const std::vector<CovariateSpan>& spans) {
  const Rcpp::NumericMatrix responses = input["responses"];
  const Rcpp::IntegerVector group = input["group"];
  const Rcpp::IntegerMatrix span = input["span"];
  std::vector<std::vector<int>> persons(table.groups);
  for (int i = 0; i < group.size(); ++i) persons[group[i] - 1].push_back(i);
  std::vector<std::vector<Respondents>> result(table.groups);
  for (int g = 0; g < table.groups; ++g) {
    for (int j = 0; j < table.items(); ++j) {
      Respondents& who = result[g].emplace_back();
      if (span(j, g) > 0) who.span = &spans[span(j, g) - 1];
      who.bits.resize(persons[g].size() / 64 + 1);
      for (std::size_t i = 0; i < persons[g].size(); ++i) {
        const std::uint64_t bit = !std::isnan(responses(persons[g][i], j));
        who.bits[i / 64] |= bit << (i % 64);
      }
    }
  }
  return result;
}

std::vector<int> shifted(std::vector<int> numbers, int by) {
  for (int& number : numbers) number += by;
  return numbers;
}

}  // namespace
}  // namespace ogive

// R/model-identification.R builds `input`. Rows and parameters count from 1.
// The result is NULL for a model that is too large to check.
// [[Rcpp::export(rng = false)]]
SEXP cpp_trade_offs(const Rcpp::List& input, const std::vector<int>& held,
                    const std::vector<int>& preferred) {
  using namespace ogive;
  const Table table = as_table(input);
  const std::vector<CovariateSpan> spans = as_spans(input["spans"]);
  const auto found = find_trade_offs(
      table, {as_respondents(input, table, spans), shifted(held, -1)},
      shifted(preferred, -1));
  if (!found) return R_NilValue;
  return Rcpp::List::create(
      Rcpp::Named("sets") = shifted(found->sets, 1),
      Rcpp::Named("surplus") = shifted(found->surplus, 1));
}
