// Sets a table's parameters one at a time, each from a new input of a graph and
// from those set before it. The Jacobian is therefore triangular, and the map
// is inverted as it is built. A tied parameter is set by whichever of its rows
// comes up first.

#ifndef OGIVE_MODEL_SETTER_H
#define OGIVE_MODEL_SETTER_H

#include <vector>

#include "model/assignment.h"
#include "model/bounds.h"

namespace ogive {

class Setter {
 public:
  // `units` are as for an Assignment.
  Setter(const Table& table, Graph& graph, bool standardized, Bounds bounds,
         std::vector<double> units);

  const Table& table() const { return table_; }
  bool is_standardized() const { return standardized_; }
  const std::vector<double>& units() const { return values_.units(); }
  const Assignment& values() const { return values_; }
  double start(int row) const { return table_.rows[row].value; }
  bool pending(int row) const { return values_.pending(row); }
  const Prior& prior(int row) const {
    return table_.rows[values_.tie(row)[0]].prior;
  }
  bool is_constrained(int row) const {
    return constrained_[table_.rows[row].parameter];
  }

  // Each of the next six is a new input, mapped so that it starts at `target`.
  Expr any_number(double target);
  Expr positive(double target);
  Expr heavy_tailed(double target);
  // For a tail that is still long and flat under heavy_tailed().
  Expr flat_tailed(double target);
  Expr correlation(double target);
  // The input is Fisher's z, times the attenuation.
  Expr attenuated(double target, const Expr& attenuation);
  using Map = Expr (Setter::*)(double);

  // The rows must be set in the order of their inputs.
  void set(int row, const Expr& value);
  // The same in two steps, for a value that is known only after later inputs.
  void reserve(int row);
  void fill(int row, const Expr& value) { values_.set(row, value); }
  void add_log_slope(const Expr& x) { log_slopes_.push_back(x); }
  // Sets the row to offset + unit * (a new input through `map`).
  void set_scaled(int row, Map map, const Expr& unit, const Expr& offset = 0.0);
  void set_location(int row, const Expr& unit, const Expr& offset);
  // A row whose prior is centred on another is measured from it, or that narrow
  // prior would be a curved ridge. Tells whether it was.
  bool set_from_anchor(int row);
  // A variable's SD given the covariates, or 1 if it has none.
  Expr sd_of(const Moments& moments, int v);

 protected:
  Limits range_of(int row) const {
    return bounds_.range_of(table_.rows[row].parameter, values_.values());
  }
  double constant_unit(double unit) { return values_.constant_unit(unit); }
  double softness(int row) const;
  double persons(int row) const;

  const Table& table_;
  Graph& graph_;
  bool standardized_;
  Bounds bounds_;
  Assignment values_;
  std::vector<bool> constrained_;  // by parameter
  bool settled_ = true;            // the current group's covariances
  std::vector<Expr> log_slopes_;
  std::vector<int> set_rows_;
};

}  // namespace ogive

#endif
