// Products of a matrix and a vector, on the widest vectors at hand. Eigen fixes
// its width when it is compiled, and beside a GPU's pass over the persons its
// products with a few hundred parameters would take most of the time.

#ifndef OGIVE_SAMPLER_PRODUCTS_H
#define OGIVE_SAMPLER_PRODUCTS_H

#include <cstddef>

namespace ogive {

// A matrix that is stored whole, column after column.
struct Factor {
  const double* entries;
  std::size_t rows;
  std::size_t columns;
  bool lower;  // whether it has only zeros above its diagonal
};

// Adds the matrix, or its transpose, times `in` to `out`.
void add_product(const Factor& matrix, bool transposed, const double* in,
                 double* out);

}  // namespace ogive

#endif
