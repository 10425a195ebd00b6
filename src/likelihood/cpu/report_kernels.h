// The reports' vector code, for the including file's instruction set.

namespace sweeps {
#include "likelihood/cpu/sweeps.h"
}  // namespace sweeps

inline void add_below(const BelowJob& job) {
  for (int i = 0; i < job.count; i += kLanes) {
    const real z =
        (job.cut - load_lanes(job.means + i)) * load_lanes(job.inverse_sds + i);
    const real x = choose(magnitude(z) < 40.0, magnitude(z), 40.0);
    const real tail =
        exponential(-0.5 * x * x) * tail_numerator(x) / tail_denominator(x);
    const truth is_past = z > 0.0;
    store_lanes(job.steps + i,
                load_lanes(job.steps + i) + choose(is_past, 1.0, 0.0));
    store_lanes(job.tails + i,
                load_lanes(job.tails + i) + choose(is_past, -tail, tail));
  }
}
