// The person pass on one person at a time: the yardstick for the vector code.

#include "likelihood/cpu/dialect.h"
#include "likelihood/cpu/instruction_set.h"

namespace ogive {
namespace {

constexpr int kLanes = 1;
using real = double;
using sum_type = double;
using word = std::uint64_t;
using truth = bool;

INLINE real as_real(word bits) {
  real x = 0.0;
  std::memcpy(&x, &bits, sizeof x);
  return x;
}

INLINE word as_word(real x) {
  word bits = 0;
  std::memcpy(&bits, &x, sizeof bits);
  return bits;
}

INLINE real choose(truth condition, real yes, real no) {
  return condition ? yes : no;
}
INLINE real root(real x) { return std::sqrt(x); }
INLINE real load_lanes(const double* from) { return *from; }
INLINE void store_lanes(double* to, real x) { *to = x; }
INLINE real gather_lanes(const double* from, const int* places) {
  return from[*places];
}
INLINE void scatter_lanes(double* to, const int* places, real x) {
  to[*places] += x;
}
INLINE void prefetch_lanes(const double* from) {
  __builtin_prefetch(from, 0, 2);
}
INLINE truth codes_equal(const unsigned char* codes, int code) {
  return *codes == code;
}
INLINE void look_up(const double* table, int /*size*/,
                    const unsigned char* codes, real* first, real* second) {
  *first = table[*codes];
  *second = table[*codes + 1];
}
INLINE void accumulate(sum_type& sum, real x) { sum += x; }
INLINE double total_of(sum_type sum) { return sum; }

#include "likelihood/cpu/kernels.h"

}  // namespace

const InstructionSet kScalar = {"scalar",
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
