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

// Up to 16 entries fit in two registers.
INLINE Doubles select(const double* table, int entries, __m512i at) {
  if (entries <= 8)
    return _mm512_maskz_permutexvar_pd(kAll, at, _mm512_loadu_pd(table));
  if (entries > 16)
    return _mm512_mask_i64gather_pd(Doubles{}, kAll, at, table, 8);
  return _mm512_permutex2var_pd(_mm512_loadu_pd(table), at,
                                _mm512_loadu_pd(table + 8));
}

INLINE void look_up_half(const double* table, int size,
                         const unsigned char* codes, Doubles& first,
                         Doubles& second) {
  const auto at = reinterpret_cast<__m512i>(widen(codes));
  first = select(table, size - 1, at);
  second = select(table + 1, size - 1, at);
}

#include "likelihood/cpu/kernels.h"

}  // namespace

const InstructionSet kAvx512 = {"avx512",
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
