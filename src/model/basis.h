// Which variables of a covariance matrix are weighted sums of earlier ones.

#ifndef OGIVE_MODEL_BASIS_H
#define OGIVE_MODEL_BASIS_H

#include <map>
#include <vector>

#include "model/graph.h"

namespace ogive {

// It looks at the present values. A table's are generic, so what is such a sum
// there always is.
struct Basis {
  explicit Basis(const Triangle& covariance);

  std::vector<int> places;  // of the variables that are not
  // For each of the others, the weights of those before it.
  std::map<int, std::vector<double>> sums;
};

}  // namespace ogive

#endif
