// All of the shared kernels, for the lane types that precede this file.

// clang-format off
#include "../../../inst/kernels/normal.h"
#include "../../../inst/kernels/random.h"

namespace scores {
constexpr bool kSparse = false;
constexpr bool kClustered = false;
constexpr bool kModerated = false;
#include "likelihood/cpu/scores_kernels.h"
#include "likelihood/cpu/run_task.h"
#include "likelihood/cpu/run_chunk.h"
}  // namespace scores

namespace sparse_scores {
constexpr bool kSparse = true;
constexpr bool kClustered = false;
constexpr bool kModerated = false;
#include "likelihood/cpu/scores_kernels.h"
#include "likelihood/cpu/run_task.h"
#include "likelihood/cpu/run_chunk.h"
}  // namespace sparse_scores

namespace clustered_scores {
constexpr bool kSparse = false;
constexpr bool kClustered = true;
constexpr bool kModerated = false;
#include "likelihood/cpu/scores_kernels.h"
#include "likelihood/cpu/run_cluster_task.h"
#include "likelihood/cpu/run_chunk.h"
}  // namespace clustered_scores

namespace moderated_scores {
constexpr bool kSparse = false;
constexpr bool kClustered = false;
constexpr bool kModerated = true;
#include "likelihood/cpu/scores_kernels.h"
#include "likelihood/cpu/run_task.h"
#include "likelihood/cpu/run_chunk.h"
}  // namespace moderated_scores

namespace sequential {
constexpr bool kSparse = false;
constexpr bool kClustered = false;
constexpr bool kModerated = false;
#include "../../../inst/kernels/tile.h"
#include "../../../inst/kernels/answers.h"
#include "../../../inst/kernels/sequential.h"
#include "likelihood/cpu/run_task.h"
#include "likelihood/cpu/run_chunk.h"
}  // namespace sequential

#include "likelihood/cpu/report_kernels.h"
// clang-format on

inline void run_intervals(const IntervalJob& job) {
  for (std::size_t i = 0; i < job.count; i += kLanes) {
    Interval in;
    normal_interval(load_lanes(job.lower + i), load_lanes(job.upper + i), true,
                    &in);
    store_lanes(job.mass + i, in.mass);
    store_lanes(job.log_scale + i, in.log_scale);
    store_lanes(job.lower_slope + i, in.lower_slope);
    store_lanes(job.upper_slope + i, in.upper_slope);
    if (job.uniform == nullptr) continue;
    store_lanes(job.quantile + i,
                interval_quantile(&in, load_lanes(job.uniform + i)));
  }
}
