// Runs one task on a panel of clusters.

// clang-format off
#include "../../../inst/kernels/tasks.h"
#include "../../../inst/kernels/effects.h"
#include "../../../inst/kernels/clusters.h"
// clang-format on

inline void run_task(TaskKind kind, Tile* t) {
  switch (kind) {
    case TaskKind::kRedraw:
      return redraw_clusters(t);
    case TaskKind::kSample:
      return sample_clusters(t);
    case TaskKind::kIntegrate:
      return integrate_clusters(t);
    case TaskKind::kRespond:
      return respond_clusters(t);
    case TaskKind::kFitSites:
      return fit_cluster_sites(t);
  }
}
