// Coordinates for variances that the data may not tell from 0.
//
// Answers give a disturbance of variance v with an error of variance e, so the
// likelihood is nearly normal in log(v + e), and is cut off at v = 0. In log v
// that is a long tail at the end of a bent ridge.

#ifndef OGIVE_MODEL_VARIANCE_MAP_H
#define OGIVE_MODEL_VARIANCE_MAP_H

#include <vector>

#include "model/graph.h"
#include "model/table.h"

namespace ogive {

// Roughly each variable's e, at the table's values. It is 0 for a variable that
// is seen outright, and infinite for one that bears on no answer.
std::vector<double> error_variances(const Table& table, const GroupRows& rows);

// From the whole line to v / e. Above a bend, which is about as wide as the
// likelihood, the input is close to log(1 + v / e) / 2. Below it, a density
// that is a power of v has normal tails.
class VarianceMap {
 public:
  explicit VarianceMap(double persons);

  struct Image {
    Expr ratio;
    Expr log_slope;
  };

  Image operator()(const Expr& input) const;
  double inverse(double ratio) const;

 private:
  double width_;
};

}  // namespace ogive

#endif
