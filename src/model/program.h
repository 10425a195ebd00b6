// A graph compiled for repeated evaluation and reverse differentiation.

#ifndef OGIVE_MODEL_PROGRAM_H
#define OGIVE_MODEL_PROGRAM_H

#include <optional>
#include <vector>

#include "model/graph.h"

namespace ogive {

// Holds its own working memory, so each thread needs a copy.
class Program {
 public:
  Program() = default;
  Program(Graph& graph, const std::vector<Expr>& outputs);

  int inputs() const { return inputs_; }
  // The inputs' values when the graph was recorded.
  const std::vector<double>& recorded_inputs() const { return recorded_; }

  void evaluate(const double* inputs);
  const std::vector<double>& outputs() const { return outputs_; }
  // The gradient of the outputs' weighted sum at the last evaluation.
  void differentiate(const std::vector<double>& weights, double* gradient);

  // For each input, the label of the outputs that it bears on. Outputs beyond
  // the last label have none.
  static constexpr int kNoLabel = -1;
  static constexpr int kSeveralLabels = -2;
  std::vector<int> labels_reached(const std::vector<int>& labels) const;

  // One of the terms that add up to an output.
  struct Term {
    int node;
    double sign;
    int label;
  };
  // The terms of an output, each with the label of the inputs that it reads.
  // Empty if one reads inputs with different labels.
  std::optional<std::vector<Term>> terms_of(
      int output, const std::vector<int>& labels) const;
  double value_of(const Term& term) const {
    return term.sign * values_[term.node];
  }

 private:
  // Consecutive nodes with one operation, none of which reads another.
  struct Step {
    Op op;
    int begin;
    int end;
  };

  template <Op kOp>
  void forward(const Step& step);
  template <Op kOp>
  void reverse(const Step& step);

  int inputs_ = 0;
  std::vector<double> recorded_;
  std::vector<Step> steps_;
  std::vector<int> left_;
  std::vector<int> right_;
  std::vector<int> output_nodes_;
  std::vector<double> values_;
  std::vector<double> adjoints_;
  std::vector<double> outputs_;
};

}  // namespace ogive

#endif
