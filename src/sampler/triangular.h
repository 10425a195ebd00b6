// Products with a lower triangular matrix, on the widest vectors at hand. Eigen
// fixes its width when it is compiled, and beside a GPU's pass over the persons
// its products with a few hundred parameters would take most of the time.

#ifndef OGIVE_SAMPLER_TRIANGULAR_H
#define OGIVE_SAMPLER_TRIANGULAR_H

#include <cstddef>

namespace ogive {

// The matrix is stored whole, column after column, zeros included.
void multiply_lower(const double* matrix, std::size_t side, bool transposed,
                    const double* in, double* out);

}  // namespace ogive

#endif
