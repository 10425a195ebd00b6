#include "sampler/products.h"

#include <cstring>

#include "support/processor.h"

namespace ogive {
namespace {

using Two = double __attribute__((vector_size(16)));
using Four = double __attribute__((vector_size(32)));
using Eight = double __attribute__((vector_size(64)));

struct Product {
  Factor matrix;
  bool transposed;
  const double* in;
  double* out;
};

// Takes kColumns columns, from `first`.
template <class Pack, std::size_t kColumns>
inline __attribute__((always_inline)) void add_columns(const Product p,
                                                       std::size_t first) {
  constexpr std::size_t kWidth = sizeof(Pack) / sizeof(double);
  const std::size_t rows = p.matrix.rows;
  const double* columns = p.matrix.entries + first * rows;
  Pack dots[kColumns] = {};
  std::size_t i = p.matrix.lower ? first : 0;
  for (; i + kWidth <= rows; i += kWidth) {
    Pack x;
    std::memcpy(&x, (p.transposed ? p.in : p.out) + i, sizeof x);
#pragma GCC unroll 4
    for (std::size_t c = 0; c < kColumns; ++c) {
      Pack entries;
      std::memcpy(&entries, columns + c * rows + i, sizeof entries);
      if (p.transposed) {
        dots[c] += entries * x;
      } else {
        x += entries * p.in[first + c];
      }
    }
    if (!p.transposed) std::memcpy(p.out + i, &x, sizeof x);
  }
#pragma GCC unroll 4
  for (std::size_t c = 0; c < kColumns; ++c) {
    double dot = 0.0;
    for (std::size_t lane = 0; lane < kWidth; ++lane) dot += dots[c][lane];
    for (std::size_t row = i; row < rows; ++row) {
      const double entry = columns[c * rows + row];
      if (p.transposed) {
        dot += entry * p.in[row];
      } else {
        p.out[row] += entry * p.in[first + c];
      }
    }
    if (p.transposed) p.out[first + c] += dot;
  }
}

// The direction is passed on as a constant, so that each gets loops of its own.
template <class Pack>
inline __attribute__((always_inline)) void multiply(const Product& p) {
  const Product plain = {p.matrix, false, p.in, p.out};
  const Product turned = {p.matrix, true, p.in, p.out};
  std::size_t j = 0;
  for (; j + 4 <= p.matrix.columns; j += 4) {
    p.transposed ? add_columns<Pack, 4>(turned, j)
                 : add_columns<Pack, 4>(plain, j);
  }
  for (; j < p.matrix.columns; ++j) add_columns<Pack, 1>(p, j);
}

#ifdef OGIVE_WIDE_VECTORS
__attribute__((target("avx512f,fma"))) void multiply_avx512(const Product& p) {
  multiply<Eight>(p);
}
__attribute__((target("avx2,fma"))) void multiply_avx2(const Product& p) {
  multiply<Four>(p);
}
#endif

}  // namespace

void add_product(const Factor& matrix, bool transposed, const double* in,
                 double* out) {
  const Product product = {matrix, transposed, in, out};
  if (matrix.rows < 8) return multiply<Two>(product);
#ifdef OGIVE_WIDE_VECTORS
  if (has_avx512()) return multiply_avx512(product);
  if (has_avx2()) return multiply_avx2(product);
#endif
  multiply<Two>(product);
}

}  // namespace ogive
