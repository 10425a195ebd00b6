// Calls the run_task() that precedes this file in its namespace, on the tiles
// of a chunk.

inline void run_chunk(const ChunkJob& job) {
  const Persons all = {job.starts, job.forms,       job.codes,   job.values,
                       job.sites,  job.auxiliaries, job.casewise};
  Tile tile{};
  tile.shape = *job.shape;
  tile.form = tile.shape.form;
  tile.task = *job.task;
  tile.lists = job.lists;
  tile.parameters = job.parameters;
  tile.places = job.places;
  tile.kept = job.kept;
  tile.scratch = reinterpret_cast<real*>(job.scratch);
  tile.sums = reinterpret_cast<sum_type*>(job.accumulators);
  tile.terms = job.sums;
  const int first = tile.shape.first_common;
  const int common = tile.shape.slots.sums - first;
  for (int i = 0; i < common; ++i) tile.sums[i] = sum_type{};
  for (int i = 0; i < first; ++i) job.sums[i] = 0.0;
  for (int i = 0; i < job.chunk.tiles;) {
    i += begin_work(&tile, all, job.chunk.first_tile + i);
    run_task(job.kind, &tile);
  }
  for (int i = 0; i < common; ++i) job.sums[first + i] = total_of(tile.sums[i]);
}
