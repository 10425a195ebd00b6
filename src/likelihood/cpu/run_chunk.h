// Runs one task on the tiles of a chunk, under the estimator that precedes this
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
      return respond_task(t);
    case TaskKind::kFitSites:
      return fit_sites(t);
  }
}

inline void run_chunk(const ChunkJob& job) {
  const Persons all = {job.codes, job.values, job.sites, job.auxiliaries,
                       job.casewise};
  Tile tile{};
  tile.shape = *job.shape;
  tile.task = *job.task;
  tile.lists = job.lists;
  tile.parameters = job.parameters;
  tile.scratch = reinterpret_cast<real*>(job.scratch);
  tile.sums = reinterpret_cast<sum_type*>(job.accumulators);
  const int sums = tile.shape.slots.sums;
  for (int i = 0; i < sums; ++i) tile.sums[i] = sum_type{};
  for (int i = 0; i < job.chunk.tiles; ++i) {
    move_tile(&tile, all, job.chunk, i);
    run_task(job.kind, &tile);
  }
  for (int i = 0; i < sums; ++i) job.sums[i] = total_of(tile.sums[i]);
}
