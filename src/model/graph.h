// Formulas as data. The model's mathematics is written once, on Expr, and
// recorded in a Graph; a Program then evaluates it and its gradient. Constants
// are folded as the graph grows, so a model's zeros and ones cost nothing.

#ifndef OGIVE_MODEL_GRAPH_H
#define OGIVE_MODEL_GRAPH_H

#include <map>
#include <tuple>
#include <vector>

#include "model/op.h"

namespace ogive {

struct Node {
  Op op;
  int left;   // for kCholesky, the matching entry of the matrix
  int right;  // for kCholesky, the factor's first node
  int level;  // above that of every node it reads
  double value;
};

class Graph;

// A constant, or a node of a graph. It knows its value at the inputs' values.
class Expr {
 public:
  Expr(double constant = 0.0) : value_(constant) {}
  Expr(Graph* graph, int node, double value)
      : graph_(graph), node_(node), value_(value) {}

  double value() const { return value_; }
  bool is_constant() const { return graph_ == nullptr; }
  bool is(double constant) const { return is_constant() && value_ == constant; }
  Graph* graph() const { return graph_; }

 private:
  friend class Graph;
  Graph* graph_ = nullptr;
  int node_ = -1;
  double value_;
};

class Graph {
 public:
  Graph() = default;
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;

  // The next input, which for now has this value.
  Expr input(double value) { return add({Op::kInput, -1, -1, 0, value}); }
  Expr add(const Node& node);
  // The node of an expression; a constant gets a new one.
  int node_of(const Expr& x);
  // As add, but it reuses an earlier node with that operation and operands.
  Expr add_once(const Node& node);
  const std::vector<Node>& nodes() const { return nodes_; }

 private:
  std::vector<Node> nodes_;
  std::map<std::tuple<Op, int, int>, int> known_;
};

Expr operator+(const Expr& a, const Expr& b);
Expr operator-(const Expr& a, const Expr& b);
Expr operator*(const Expr& a, const Expr& b);
Expr operator/(const Expr& a, const Expr& b);
Expr exp(const Expr& x);
Expr log(const Expr& x);
Expr sqrt(const Expr& x);
Expr normal_cdf(const Expr& x);
// log(1 + exp(x)).
Expr softplus(const Expr& x);
Expr max(const Expr& a, const Expr& b);
Expr min(const Expr& a, const Expr& b);
// 0 where x is positive and otherwise NaN, which rejects the point.
Expr require_positive(const Expr& x);
Expr sum(std::vector<Expr> terms);

// The lower triangle of a matrix, row by row.
using Triangle = std::vector<Expr>;
// Its last entry is NaN unless the symmetric matrix is positive definite.
Triangle cholesky(const Triangle& matrix);
// The inverse of the matrix that has this Cholesky factor.
Triangle inverse_from_cholesky(const Triangle& factor);

}  // namespace ogive

#endif
