// Runs one task on a tile of persons, under the estimator that precedes this
// file in its namespace.

#include "../../../inst/kernels/tasks.h"

inline void run_task(TaskKind kind, Tile* t) {
  switch (kind) {
    case TaskKind::kRedraw:
      return redraw_task(t);
    case TaskKind::kSample:
      return sample_task(t);
    case TaskKind::kIntegrate:
      return integrate_task(t);
    case TaskKind::kRespond:
      if (!kSparse) respond_task(t);
      return;
    case TaskKind::kFitSites:
      return fit_sites(t);
  }
}
