// A graph, differentiated in exact arithmetic.

#ifndef OGIVE_MODEL_EXACT_GRAPH_H
#define OGIVE_MODEL_EXACT_GRAPH_H

#include <array>
#include <cstdint>
#include <vector>

#include "model/graph.h"
#include "model/null_space.h"

namespace ogive {

// The nodes of top / sqrt(left * right).
struct Ratio {
  int top;
  int left;
  int right;
};

// Tells a null space that ratios of its nodes stay as they are. Every node has
// its slope along a generic solution, and one without a slope is passed over:
// the equations so far already hold it still.
class ExactGraph {
 public:
  explicit ExactGraph(NullSpace& space) : space_(space) {}

  // All inputs come first. `unknown` is -1 for a number that is known.
  Expr input(int unknown, Residue value);
  Ratio ratio(const Expr& top, const Expr& left, const Expr& right);
  Residue value(const Expr& x) {
    const int node = ratio(x, 1.0, 1.0).top;
    return values_[node];
  }
  // False if the ratio is sure to be still in every solution.
  bool may_move(const Ratio& ratio) const;
  void hold_still(const Ratio& ratio);

  std::int64_t size() const { return graph_.nodes().size(); }
  // The nodes that have been handled so far.
  std::int64_t work() const { return work_; }

 private:
  int node_of(const Expr& x);
  Residue value_of(const Node& node) const;
  Residue scrambled(const Node& node, int part) const;
  Residue slope_of(int i) const;
  // The ratio's derivatives by its three nodes, times a common factor.
  std::array<Term, 3> partials(const Ratio& ratio) const;
  std::vector<Term> gradient(const Ratio& ratio);

  NullSpace& space_;
  Graph graph_;
  int one_ = -1;
  std::vector<int> unknowns_;  // by input
  std::vector<Residue> values_;
  std::vector<Residue> slopes_;
  std::vector<Residue> adjoints_;  // zeros between calls
  std::int64_t work_ = 0;
  std::int64_t wasted_ = 0;  // on old news, since the slopes were last taken
};

}  // namespace ogive

#endif
