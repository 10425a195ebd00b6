// The values of a table's rows, while its parameters are set one at a time.

#ifndef OGIVE_MODEL_ASSIGNMENT_H
#define OGIVE_MODEL_ASSIGNMENT_H

#include <cstdint>
#include <vector>

#include "model/moments.h"

namespace ogive {

// A row that follows from others holds a constant until those are final. That
// will do for a unit of measurement, but not for the end of a range.
class Assignment {
 public:
  // The constants are those of `units`, or if none is left they come from the
  // table's values. Two tables with the same constants have the same map.
  Assignment(const Table& table, std::vector<double> units);

  const RowValues& values() const { return values_; }
  const Expr& operator[](int row) const { return values_[row]; }
  // Whether the row is waiting for an input of its own.
  bool pending(int row) const {
    return row >= 0 && states_[row] == State::kPending;
  }
  bool is_final(int row) const { return states_[row] == State::kFinal; }
  // The rows that share a free row's parameter.
  const std::vector<int>& tie(int row) const {
    return rows_of_[table_.rows[row].parameter];
  }

  // Sets the row's tie, and then all that follows from it by equations.
  void set(int row, const Expr& value);
  // Notes that the row will be set without an input.
  void defer(int row);
  // Sets the deferred residual variances and scale factors of a group whose
  // other paths and covariances are final.
  void derive_scales(const GroupRows& rows);

  double constant_unit(double unit);
  const std::vector<double>& units() const { return units_; }

 private:
  enum class State : std::uint8_t { kPending, kDeferred, kFinal };

  const Table& table_;
  std::vector<std::vector<int>> rows_of_;
  std::vector<double> units_;
  std::size_t units_used_ = 0;
  RowValues values_;
  std::vector<State> states_;
  std::vector<std::vector<int>> readers_;  // each parameter's equations
  std::vector<int> missing_;               // each equation's unset operands
};

}  // namespace ogive

#endif
