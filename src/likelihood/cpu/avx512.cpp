// The person pass on 512-bit vectors.

#include "likelihood/cpu/dialect.h"
#include "likelihood/cpu/instruction_set.h"

#ifdef OGIVE_WIDE_VECTORS

#include <immintrin.h>

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx512f,avx512dq,fma"))), \
                             apply_to = function)
#else
#pragma GCC push_options
#pragma GCC target("avx512f,avx512dq,fma")
#endif

namespace ogive {
namespace {

constexpr int kWidth = 8;
#include "likelihood/cpu/lanes.h"

constexpr __mmask8 kAll = 0xff;

INLINE Doubles blend(Mask condition, Doubles yes, Doubles no) {
  return condition ? yes : no;
}

INLINE Doubles square_root(Doubles x) { return _mm512_maskz_sqrt_pd(kAll, x); }

INLINE Words widen(const unsigned char* codes) {
  const __m128i eight =
      _mm_loadl_epi64(reinterpret_cast<const __m128i*>(codes));
  return reinterpret_cast<Words>(_mm512_maskz_cvtepu8_epi64(kAll, eight));
}

// A table of up to 16 entries fits in two registers.
INLINE void look_up_half(const double* table, int size,
                         const unsigned char* codes, Doubles& first,
                         Doubles& second) {
  const auto at = reinterpret_cast<__m512i>(widen(codes));
  const auto next = reinterpret_cast<__m512i>(widen(codes) + 1);
  if (size > 16) {
    first = _mm512_mask_i64gather_pd(Doubles{}, kAll, at, table, 8);
    second = _mm512_mask_i64gather_pd(Doubles{}, kAll, next, table, 8);
    return;
  }
  const unsigned int present = (1U << size) - 1U;
  const __m512d low = _mm512_maskz_loadu_pd(present & kAll, table);
  const __m512d high = _mm512_maskz_loadu_pd(present >> 8, table + 8);
  first = _mm512_permutex2var_pd(low, at, high);
  second = _mm512_permutex2var_pd(low, next, high);
}

#include "likelihood/cpu/kernels.h"

}  // namespace

const InstructionSet kAvx512 = {"avx512", kLanes, scores::run_chunk,
                                sequential::run_chunk, run_intervals};

}  // namespace ogive

#ifdef __clang__
#pragma clang attribute pop
#else
#pragma GCC pop_options
#endif

#endif
