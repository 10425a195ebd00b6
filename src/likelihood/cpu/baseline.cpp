// The person pass on 128-bit vectors, which every 64-bit processor has: SSE2 on
// x86-64 and NEON on Arm.

#include "likelihood/cpu/dialect.h"
#include "likelihood/cpu/instruction_set.h"

#ifdef __aarch64__
#include <arm_neon.h>
#endif

namespace ogive {
namespace {

#ifdef __aarch64__
constexpr const char* kName = "neon";
#else
constexpr const char* kName = "baseline";
#endif

constexpr int kWidth = 2;
#include "likelihood/cpu/lanes.h"

INLINE Doubles blend(Mask condition, Doubles yes, Doubles no) {
  return reinterpret_cast<Doubles>((condition & reinterpret_cast<Mask>(yes)) |
                                   (~condition & reinterpret_cast<Mask>(no)));
}

INLINE Doubles square_root(Doubles x) {
#ifdef __aarch64__
  return vsqrtq_f64(x);
#else
  return Doubles{std::sqrt(x[0]), std::sqrt(x[1])};
#endif
}

INLINE Words widen(const unsigned char* codes) {
  return Words{codes[0], codes[1]};
}

INLINE void look_up_half(const double* table, int /*size*/,
                         const unsigned char* codes, Doubles& first,
                         Doubles& second) {
  first = Doubles{table[codes[0]], table[codes[1]]};
  second = Doubles{table[codes[0] + 1], table[codes[1] + 1]};
}

#include "likelihood/cpu/kernels.h"

}  // namespace

const InstructionSet kBaseline = {kName,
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
