// Linear inequalities as ranges for parameters that are set one at a time, so
// that the sampler meets no wall where they bind.

#ifndef OGIVE_MODEL_BOUNDS_H
#define OGIVE_MODEL_BOUNDS_H

#include <optional>
#include <vector>

#include "model/moments.h"

namespace ogive {

// An end that is absent is infinite.
struct Limits {
  std::optional<Expr> lower;
  std::optional<Expr> upper;

  bool is_open() const { return !lower && !upper; }
  void raise(const Expr& end) { lower = lower ? max(*lower, end) : end; }
  void cap(const Expr& end) { upper = upper ? min(*upper, end) : end; }
};

// A smooth map from the whole line onto a range. It is the identity but within
// a few widths of an end.
class Squeeze {
 public:
  Squeeze(const Limits& range, const Expr& width)
      : range_(range), width_(width) {}

  Expr operator()(const Expr& x) const;
  Expr log_slope(const Expr& x) const;
  // At the values that the graph has recorded.
  double inverse(double image) const;

 private:
  Limits range_;
  Expr width_;
};

class Bounds {
 public:
  Bounds() = default;
  // `order` has a row of each parameter, in the order in which they are set.
  Bounds(const Table& table, const std::vector<int>& order);

  // Given the parameters before it. The range leaves room for the later ones,
  // unless that takes very many inequalities.
  Limits range_of(int parameter, const RowValues& values) const;

 private:
  // Each inequality belongs to its last parameter, whose row is `row`.
  struct Own {
    int row = -1;
    std::vector<LinearForm> forms;
  };

  std::vector<Own> by_parameter_;
};

}  // namespace ogive

#endif
