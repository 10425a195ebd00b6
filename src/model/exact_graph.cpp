#include "model/exact_graph.h"

#include <queue>
#include <utility>

#include "support/random.h"

namespace ogive {

Expr ExactGraph::input(int unknown, Residue value) {
  unknowns_.push_back(unknown);
  values_.push_back(value);
  return graph_.input(0.0);
}

int ExactGraph::node_of(const Expr& x) {
  if (!x.is(1.0)) return graph_.node_of(x);
  if (one_ < 0) one_ = graph_.node_of(x);
  return one_;
}

Ratio ExactGraph::ratio(const Expr& top, const Expr& left, const Expr& right) {
  const Ratio result = {node_of(top), node_of(left), node_of(right)};
  for (int i = static_cast<int>(slopes_.size()); i < size(); ++i, ++work_) {
    const Node& node = graph_.nodes()[i];
    if (node.op != Op::kInput) values_.push_back(value_of(node));
    slopes_.push_back(slope_of(i));
    adjoints_.emplace_back();
  }
  return result;
}

Residue ExactGraph::value_of(const Node& node) const {
  switch (node.op) {
    case Op::kConstant:
      return as_residue(node.value);
    case Op::kAdd:
      return values_[node.left] + values_[node.right];
    case Op::kSubtract:
      return values_[node.left] - values_[node.right];
    case Op::kMultiply:
      return values_[node.left] * values_[node.right];
    case Op::kDivide:
      return values_[node.left] * values_[node.right].inverse();
    default:
      return scrambled(node, 0);
  }
}

// A function that is not rational counts as one without any special property:
// its value and its partial derivatives are as good as random.
Residue ExactGraph::scrambled(const Node& node, int part) const {
  const Residue shift(subkey(static_cast<Key>(node.op), part));
  return (values_[node.left] + shift * values_[node.right] + shift).power(101);
}

Residue ExactGraph::slope_of(int i) const {
  const Node& node = graph_.nodes()[i];
  const int a = node.left;
  const int b = node.right;
  switch (node.op) {
    case Op::kInput:
      return unknowns_[i] < 0 ? Residue() : space_.generic(unknowns_[i]);
    case Op::kAdd:
      return slopes_[a] + slopes_[b];
    case Op::kSubtract:
      return slopes_[a] - slopes_[b];
    case Op::kMultiply:
      return slopes_[a] * values_[b] + values_[a] * slopes_[b];
    case Op::kDivide:
      return (slopes_[a] - values_[i] * slopes_[b]) * values_[b].inverse();
    case Op::kConstant:
      return {};
    default:
      return slopes_[a] * scrambled(node, 1) + slopes_[b] * scrambled(node, 2);
  }
}

std::array<Term, 3> ExactGraph::partials(const Ratio& ratio) const {
  const Residue top = values_[ratio.top];
  const Residue left = values_[ratio.left];
  const Residue right = values_[ratio.right];
  return {{{ratio.top, Residue(2) * left * right},
           {ratio.left, -top * right},
           {ratio.right, -top * left}}};
}

bool ExactGraph::may_move(const Ratio& ratio) const {
  Residue slope;
  for (const auto& [node, weight] : partials(ratio)) {
    slope = slope + weight * slopes_[node];
  }
  return !slope.is_zero();
}

// Visits only the nodes that the ratio reads, each after all its readers.
std::vector<Term> ExactGraph::gradient(const Ratio& ratio) {
  std::priority_queue<int> waiting;
  const auto pass = [&](int node, Residue adjoint) {
    if (slopes_[node].is_zero()) return;
    if (adjoints_[node].is_zero()) waiting.push(node);
    adjoints_[node] = adjoints_[node] + adjoint;
  };
  for (const auto& [node, weight] : partials(ratio)) pass(node, weight);
  std::vector<Term> result;
  for (; !waiting.empty(); work_ += 4) {
    const int i = waiting.top();
    waiting.pop();
    const Node& node = graph_.nodes()[i];
    const Residue d = std::exchange(adjoints_[i], Residue());
    if (d.is_zero()) continue;
    if (node.op == Op::kInput) {
      result.push_back({unknowns_[i], d});
    } else if (node.op == Op::kMultiply) {
      pass(node.left, d * values_[node.right]);
      pass(node.right, d * values_[node.left]);
    } else if (node.op == Op::kDivide) {
      const Residue quotient = d * values_[node.right].inverse();
      pass(node.left, quotient);
      pass(node.right, -quotient * values_[i]);
    } else if (node.op == Op::kAdd || node.op == Op::kSubtract) {
      pass(node.left, d);
      pass(node.right, node.op == Op::kAdd ? d : -d);
    } else {
      pass(node.left, d * scrambled(node, 1));
      pass(node.right, d * scrambled(node, 2));
    }
  }
  return result;
}

// Old slopes stay safe, as the solutions only become fewer. They are taken anew
// when they have cost as much as that does.
void ExactGraph::hold_still(const Ratio& ratio) {
  const std::int64_t before = work_ + space_.work();
  if (space_.add(gradient(ratio))) return;
  wasted_ += work_ + space_.work() - before;
  if (wasted_ < size()) return;
  for (int i = 0; i < static_cast<int>(slopes_.size()); ++i, ++work_) {
    slopes_[i] = slope_of(i);
  }
  wasted_ = 0;
}

}  // namespace ogive
