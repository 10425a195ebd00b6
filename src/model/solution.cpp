#include "model/solution.h"

#include <algorithm>
#include <map>

#include "model/arithmetic.h"
#include "model/moments.h"

namespace ogive {
namespace {

using Vector = Expr (Moments::*)(int) const;
using Matrix = Expr (Moments::*)(int, int) const;
using Symmetric = Triangle (Moments::*)(const std::vector<int>&) const;

void add_part(const Moments& moments, const SolutionPart& part,
              std::vector<Expr>& cells) {
  static const std::map<std::string, Vector> kVectors = {
      {"intercepts", &Moments::intercept},
      {"origin", &Moments::origin},
      {"mean", &Moments::total_mean}};
  static const std::map<std::string, Matrix> kMatrices = {
      {"paths", &Moments::path},
      {"total", &Moments::effect},
      {"slopes", &Moments::effect}};
  static const std::map<std::string, Symmetric> kSymmetric = {
      {"residual", &Moments::disturbance_covariance},
      {"conditional", &Moments::covariance},
      {"covariance", &Moments::total_covariance}};
  static const std::map<std::string, Symmetric> kDiagonals = {
      {"residual_variance", &Moments::disturbance_covariance},
      {"conditional_variance", &Moments::covariance},
      {"variance", &Moments::total_covariance}};

  if (kVectors.count(part.name) > 0) {
    const Vector cell = kVectors.at(part.name);
    for (const int v : part.rows) cells.push_back((moments.*cell)(v));
  } else if (kDiagonals.count(part.name) > 0) {
    const Symmetric matrix = kDiagonals.at(part.name);
    for (const int v : part.rows) cells.push_back((moments.*matrix)({v})[0]);
  } else if (kMatrices.count(part.name) > 0) {
    const Matrix cell = kMatrices.at(part.name);
    for (const int column : part.columns) {
      for (const int v : part.rows) cells.push_back((moments.*cell)(v, column));
    }
  } else {
    const Triangle triangle = (moments.*kSymmetric.at(part.name))(part.rows);
    const int side = static_cast<int>(part.rows.size());
    for (int j = 0; j < side; ++j) {
      for (int i = 0; i < side; ++i) {
        cells.push_back(triangle[entry(std::max(i, j), std::min(i, j))]);
      }
    }
  }
}

}  // namespace

Program compile_solution(const Table& table,
                         const std::vector<SolutionPart>& parts) {
  Graph graph;
  RowValues values;
  for (const TableRow& row : table.rows)
    values.push_back(graph.input(row.value));
  const GroupRows rows = group_rows(table).front();
  const Moments moments(table, rows, values);
  std::vector<Expr> cells;
  for (const SolutionPart& part : parts) add_part(moments, part, cells);
  // The many zeros share one node.
  const Expr zero = graph.add({Op::kConstant, -1, -1, 0, 0.0});
  for (Expr& cell : cells) {
    if (cell.is(0.0)) cell = zero;
  }
  return {graph, cells};
}

}  // namespace ogive
