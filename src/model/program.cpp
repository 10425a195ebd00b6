#include "model/program.h"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <type_traits>
#include <utility>

#include "model/arithmetic.h"

namespace ogive {
namespace {

// The inputs and the nodes that the outputs need, sorted by level and
// operation.
std::vector<int> schedule(const std::vector<Node>& nodes,
                          const std::vector<int>& outputs) {
  const int count = static_cast<int>(nodes.size());
  std::vector<bool> needed(count, false);
  for (const int node : outputs) needed[node] = true;
  std::vector<int> order;
  for (int i = count - 1; i >= 0; --i) {
    const Node& node = nodes[i];
    if (node.op == Op::kCholesky) {
      // A factor is kept whole, for the sake of any entry or of its failure.
      needed[i] = true;
    }
    if (!needed[i] && node.op != Op::kInput) continue;
    order.push_back(i);
    if (node.left >= 0) needed[node.left] = needed[node.right] = true;
  }
  std::sort(order.begin(), order.end(), [&](int a, int b) {
    return std::tie(nodes[a].level, nodes[a].op, a) <
           std::tie(nodes[b].level, nodes[b].op, b);
  });
  return order;
}

template <Op kOp>
using Tag = std::integral_constant<Op, kOp>;

// Calls `action` with the operation as a compile-time constant.
template <class Action>
void dispatch(Op op, Action action) {
  switch (op) {
    case Op::kAdd:
      return action(Tag<Op::kAdd>());
    case Op::kSubtract:
      return action(Tag<Op::kSubtract>());
    case Op::kMultiply:
      return action(Tag<Op::kMultiply>());
    case Op::kMax:
      return action(Tag<Op::kMax>());
    case Op::kDivide:
      return action(Tag<Op::kDivide>());
    case Op::kExp:
      return action(Tag<Op::kExp>());
    case Op::kLog:
      return action(Tag<Op::kLog>());
    case Op::kSqrt:
      return action(Tag<Op::kSqrt>());
    case Op::kNormalCdf:
      return action(Tag<Op::kNormalCdf>());
    case Op::kSoftplus:
      return action(Tag<Op::kSoftplus>());
    case Op::kGuard:
      return action(Tag<Op::kGuard>());
    case Op::kCholesky:
      return action(Tag<Op::kCholesky>());
    case Op::kInput:
    case Op::kConstant:
      return;
  }
}

void merge_label(int& own, int label) {
  if (label == Program::kNoLabel || label == own) return;
  own = own == Program::kNoLabel ? label : Program::kSeveralLabels;
}

}  // namespace

Program::Program(Graph& graph, const std::vector<Expr>& outputs)
    : outputs_(outputs.size()) {
  for (const Expr& x : outputs) output_nodes_.push_back(graph.node_of(x));
  const std::vector<Node>& nodes = graph.nodes();
  std::vector<int> place(nodes.size(), -1);
  int level = -1;
  for (const int i : schedule(nodes, output_nodes_)) {
    const Node& node = nodes[i];
    const int at = static_cast<int>(values_.size());
    place[i] = at;
    values_.push_back(node.value);
    left_.push_back(node.left < 0 ? 0 : place[node.left]);
    right_.push_back(node.left < 0 ? 0 : place[node.right]);
    if (node.op == Op::kInput) recorded_.push_back(node.value);
    const bool starts_factor = node.op == Op::kCholesky && node.right == i;
    if (node.level != level || node.op != steps_.back().op || starts_factor) {
      steps_.push_back({node.op, at, at});
      level = node.level;
    }
    ++steps_.back().end;
  }
  for (int& node : output_nodes_) node = place[node];
  inputs_ = static_cast<int>(recorded_.size());
  adjoints_.resize(values_.size());
}

template <Op kOp>
void Program::forward(const Step& step) {
  double* value = values_.data();
  if constexpr (kOp == Op::kCholesky) {
    for (int i = step.begin; i < step.end; ++i) value[i] = value[left_[i]];
    factor_in_place(value + step.begin, triangle_side(step.end - step.begin));
  } else {
    for (int i = step.begin; i < step.end; ++i) {
      value[i] = apply<kOp>(value[left_[i]], value[right_[i]]);
    }
  }
}

template <Op kOp>
void Program::reverse(const Step& step) {
  const double* value = values_.data();
  double* adjoint = adjoints_.data();
  if constexpr (kOp == Op::kCholesky) {
    reverse_factor_in_place(value + step.begin, adjoint + step.begin,
                            triangle_side(step.end - step.begin));
  }
  for (int i = step.begin; i < step.end; ++i) {
    const double d = adjoint[i];
    const int a = left_[i];
    [[maybe_unused]] const int b = right_[i];
    if constexpr (kOp == Op::kAdd || kOp == Op::kSubtract) {
      adjoint[a] += d;
      adjoint[b] += kOp == Op::kAdd ? d : -d;
    } else if constexpr (kOp == Op::kMultiply) {
      adjoint[a] += d * value[b];
      adjoint[b] += d * value[a];
    } else if constexpr (kOp == Op::kMax) {
      adjoint[value[a] < value[b] ? b : a] += d;
    } else if constexpr (kOp == Op::kDivide) {
      const double quotient = d / value[b];
      adjoint[a] += quotient;
      adjoint[b] -= quotient * value[i];
    } else if constexpr (kOp == Op::kExp) {
      adjoint[a] += d * value[i];
    } else if constexpr (kOp == Op::kLog) {
      adjoint[a] += d / value[a];
    } else if constexpr (kOp == Op::kSqrt) {
      adjoint[a] += 0.5 * d / value[i];
    } else if constexpr (kOp == Op::kNormalCdf) {
      adjoint[a] += d * std::exp(-0.5 * value[a] * value[a] - kLogRootTwoPi);
    } else if constexpr (kOp == Op::kSoftplus) {
      adjoint[a] -= d * std::expm1(-value[i]);
    } else if constexpr (kOp == Op::kCholesky) {
      adjoint[a] += d;
    }
  }
}

void Program::evaluate(const double* inputs) {
  std::copy_n(inputs, inputs_, values_.begin());
  for (const Step& step : steps_) {
    dispatch(step.op, [&](auto tag) { forward<decltype(tag)::value>(step); });
  }
  for (std::size_t i = 0; i < outputs_.size(); ++i) {
    outputs_[i] = values_[output_nodes_[i]];
  }
}

void Program::differentiate(const std::vector<double>& weights,
                            double* gradient) {
  std::fill(adjoints_.begin(), adjoints_.end(), 0.0);
  for (std::size_t i = 0; i < weights.size(); ++i) {
    adjoints_[output_nodes_[i]] += weights[i];
  }
  for (auto step = steps_.rbegin(); step != steps_.rend(); ++step) {
    dispatch(step->op, [&](auto tag) { reverse<decltype(tag)::value>(*step); });
  }
  std::copy_n(adjoints_.begin(), inputs_, gradient);
}

std::vector<int> Program::labels_reached(const std::vector<int>& labels) const {
  std::vector<int> reached(values_.size(), kNoLabel);
  const auto mark = [&](int node, int label) {
    merge_label(reached[node], label);
  };
  for (std::size_t i = 0; i < labels.size(); ++i) {
    mark(output_nodes_[i], labels[i]);
  }
  for (auto step = steps_.rbegin(); step != steps_.rend(); ++step) {
    if (step->op == Op::kInput || step->op == Op::kConstant) continue;
    for (int i = step->end - 1; i >= step->begin; --i) {
      mark(left_[i], reached[i]);
      // An entry of a Cholesky factor may rest on any earlier one.
      const bool in_factor = step->op == Op::kCholesky;
      mark(in_factor ? std::max(i - 1, step->begin) : right_[i], reached[i]);
    }
  }
  reached.resize(inputs_);
  return reached;
}

std::optional<std::vector<Program::Term>> Program::terms_of(
    int output, const std::vector<int>& labels) const {
  std::vector<int> read = labels;
  read.resize(values_.size(), kNoLabel);
  std::vector<Op> ops(values_.size());
  for (const Step& step : steps_) {
    std::fill(ops.begin() + step.begin, ops.begin() + step.end, step.op);
    if (step.op == Op::kInput || step.op == Op::kConstant) continue;
    for (int i = step.begin; i < step.end; ++i) {
      const bool in_factor = step.op == Op::kCholesky;
      merge_label(read[i], read[left_[i]]);
      merge_label(read[i],
                  read[in_factor ? std::max(i - 1, step.begin) : right_[i]]);
    }
  }
  std::vector<Term> terms;
  std::vector<std::pair<int, double>> open = {{output_nodes_[output], 1.0}};
  while (!open.empty()) {
    const auto [node, sign] = open.back();
    open.pop_back();
    if (read[node] != kSeveralLabels) {
      terms.push_back({node, sign, read[node]});
    } else if (ops[node] == Op::kAdd || ops[node] == Op::kSubtract) {
      open.emplace_back(left_[node], sign);
      open.emplace_back(right_[node], ops[node] == Op::kAdd ? sign : -sign);
    } else {
      return std::nullopt;
    }
  }
  return terms;
}

}  // namespace ogive
