#include "model/graph.h"

#include <algorithm>

#include "model/arithmetic.h"

namespace ogive {
namespace {

template <Op kOp>
Expr record(const Expr& a, const Expr& b) {
  const double value = apply<kOp>(a.value(), b.value());
  Graph* graph = a.is_constant() ? b.graph() : a.graph();
  if (graph == nullptr) return value;
  const int left = graph->node_of(a);
  const int right = graph->node_of(b);
  const int level =
      1 + std::max(graph->nodes()[left].level, graph->nodes()[right].level);
  const Node node = {kOp, left, right, level, value};
  // Only the costly operations repay the search.
  return kOp >= Op::kDivide ? graph->add_once(node) : graph->add(node);
}

// Makes constants of the entries of a Cholesky factor that are always 0.
void keep_zeros(const Triangle& matrix, Triangle& factor) {
  for (int i = 0; i < triangle_side(matrix.size()); ++i) {
    for (int j = 0; j < i; ++j) {
      bool zero = matrix[entry(i, j)].is(0.0);
      for (int k = 0; zero && k < j; ++k) {
        zero = factor[entry(i, k)].is(0.0) || factor[entry(j, k)].is(0.0);
      }
      if (zero) factor[entry(i, j)] = 0.0;
    }
  }
}

}  // namespace

Expr Graph::add(const Node& node) {
  nodes_.push_back(node);
  return {this, static_cast<int>(nodes_.size()) - 1, node.value};
}

Expr Graph::add_once(const Node& node) {
  const auto [found, is_new] = known_.try_emplace(
      {node.op, node.left, node.right}, static_cast<int>(nodes_.size()));
  return is_new ? add(node) : Expr(this, found->second, node.value);
}

int Graph::node_of(const Expr& x) {
  return x.is_constant() ? add({Op::kConstant, -1, -1, 0, x.value()}).node_
                         : x.node_;
}

Expr operator+(const Expr& a, const Expr& b) {
  if (a.is(0.0)) return b;
  return b.is(0.0) ? a : record<Op::kAdd>(a, b);
}

Expr operator-(const Expr& a, const Expr& b) {
  return b.is(0.0) ? a : record<Op::kSubtract>(a, b);
}

Expr operator*(const Expr& a, const Expr& b) {
  if (a.is(0.0) || b.is(0.0)) return 0.0;
  if (a.is(1.0)) return b;
  return b.is(1.0) ? a : record<Op::kMultiply>(a, b);
}

Expr operator/(const Expr& a, const Expr& b) {
  return a.is(0.0) || b.is(1.0) ? a : record<Op::kDivide>(a, b);
}

Expr exp(const Expr& x) { return record<Op::kExp>(x, x); }
Expr log(const Expr& x) { return record<Op::kLog>(x, x); }
Expr sqrt(const Expr& x) { return record<Op::kSqrt>(x, x); }
Expr normal_cdf(const Expr& x) { return record<Op::kNormalCdf>(x, x); }
Expr softplus(const Expr& x) { return record<Op::kSoftplus>(x, x); }
Expr max(const Expr& a, const Expr& b) { return record<Op::kMax>(a, b); }
Expr min(const Expr& a, const Expr& b) { return 0.0 - max(0.0 - a, 0.0 - b); }
Expr require_positive(const Expr& x) { return record<Op::kGuard>(x, x); }

// Adds in pairs, which keeps the graph shallow.
Expr sum(std::vector<Expr> terms) {
  if (terms.empty()) return 0.0;
  for (std::size_t step = 1; step < terms.size(); step *= 2) {
    for (std::size_t i = 0; i + step < terms.size(); i += 2 * step) {
      terms[i] = terms[i] + terms[i + step];
    }
  }
  return terms[0];
}

Triangle cholesky(const Triangle& matrix) {
  std::vector<double> values;
  Graph* graph = nullptr;
  for (const Expr& x : matrix) {
    values.push_back(x.value());
    if (!x.is_constant()) graph = x.graph();
  }
  factor_in_place(values.data(), triangle_side(values.size()));
  Triangle factor(values.begin(), values.end());
  if (graph == nullptr) return factor;

  std::vector<int> sources;
  int level = 0;
  for (const Expr& x : matrix) {
    sources.push_back(graph->node_of(x));
    level = std::max(level, 1 + graph->nodes()[sources.back()].level);
  }
  const int first = static_cast<int>(graph->nodes().size());
  for (std::size_t i = 0; i < factor.size(); ++i) {
    factor[i] =
        graph->add({Op::kCholesky, sources[i], first, level, values[i]});
  }
  keep_zeros(matrix, factor);
  return factor;
}

Triangle inverse_from_cholesky(const Triangle& factor) {
  const int side = triangle_side(factor.size());
  Triangle root(factor.size());
  for (int i = 0; i < side; ++i) {
    root[entry(i, i)] = 1.0 / factor[entry(i, i)];
    for (int j = 0; j < i; ++j) {
      Expr rest;
      for (int k = j; k < i; ++k) {
        rest = rest - factor[entry(i, k)] * root[entry(k, j)];
      }
      root[entry(i, j)] = rest * root[entry(i, i)];
    }
  }
  Triangle inverse(factor.size());
  for (int i = 0; i < side; ++i) {
    for (int j = 0; j <= i; ++j) {
      Expr& cell = inverse[entry(i, j)];
      for (int k = i; k < side; ++k) {
        cell = cell + root[entry(k, i)] * root[entry(k, j)];
      }
    }
  }
  return inverse;
}

}  // namespace ogive
