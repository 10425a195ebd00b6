// The metric, as a change of variables that makes the target nearly a standard
// normal.

#ifndef OGIVE_SAMPLER_METRIC_H
#define OGIVE_SAMPLER_METRIC_H

#include <vector>

#include "sampler/matrices.h"
#include "sampler/partition.h"

namespace ogive {

// A block's part of x is root * (its part of u) + slopes * (its parent's part
// of x), measured from the centre.
struct BlockMap {
  Matrix root;  // lower triangular
  Matrix slopes;
};

// A set's part of u is y + moves * directions' * y.
struct Stretch {
  Matrix directions;  // orthonormal
  Matrix moves;
};

// Takes the whitened y to u by the stretches, and u to x by the blocks' maps.
// Both y and u are in the partition's order.
struct Metric {
  void to_point(const Vector& y, Vector& x) const;
  Vector to_whitened(const Vector& x) const;
  void whiten_gradient(const Vector& gradient, Vector& whitened) const;
  // How far x moves when y moves by this much.
  Vector to_move(const Vector& y) const;

  // Those of x, when y is standard normal.
  Vector variances() const;
  double log_determinant() const;
  // Whether the parts fit the partition.
  bool is_whole() const;

  Partition partition;
  Vector centre;
  std::vector<BlockMap> maps;      // for each block
  std::vector<Stretch> stretches;  // for each set
};

// The rows of a vector or a matrix that lie in a range.
template <class Array>
auto part(Array& array, const Range& range) {
  return array.middleRows(range.first, range.size);
}

}  // namespace ogive

#endif
