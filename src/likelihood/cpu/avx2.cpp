// The person pass on 256-bit vectors with fused multiply-add.

#include "likelihood/cpu/dialect.h"
#include "likelihood/cpu/instruction_set.h"

#ifdef OGIVE_WIDE_VECTORS

#include <immintrin.h>

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2,fma"))), \
                             apply_to = function)
#else
#pragma GCC push_options
#pragma GCC target("avx2,fma")
#endif

namespace ogive {
namespace {

constexpr int kWidth = 4;
#include "likelihood/cpu/lanes.h"

INLINE Doubles blend(Mask condition, Doubles yes, Doubles no) {
  return condition ? yes : no;
}

INLINE Doubles square_root(Doubles x) { return _mm256_sqrt_pd(x); }

INLINE Words widen(const unsigned char* codes) {
  int four = 0;
  std::memcpy(&four, codes, sizeof four);
  return reinterpret_cast<Words>(_mm256_cvtepu8_epi64(_mm_cvtsi32_si128(four)));
}

// Four loads of adjacent pairs are faster than two gathers.
INLINE void look_up_half(const double* table, int /*size*/,
                         const unsigned char* codes, Doubles& first,
                         Doubles& second) {
  const __m256d even = _mm256_loadu2_m128d(table + codes[2], table + codes[0]);
  const __m256d odd = _mm256_loadu2_m128d(table + codes[3], table + codes[1]);
  first = _mm256_unpacklo_pd(even, odd);
  second = _mm256_unpackhi_pd(even, odd);
}

#include "likelihood/cpu/kernels.h"

}  // namespace

const InstructionSet kAvx2 = {"avx2",
                              kLanes,
                              scores::run_chunk,
                              sparse_scores::run_chunk,
                              clustered_scores::run_chunk,
                              moderated_scores::run_chunk,
                              sequential::run_chunk,
                              run_intervals,
                              add_below,
                              sweeps::run_job};

}  // namespace ogive

#ifdef __clang__
#pragma clang attribute pop
#else
#pragma GCC pop_options
#endif

#endif
