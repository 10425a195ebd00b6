// The kernels. In the first, a work-group runs the task that the host names as
// TASK on one chunk; the second adds up the chunks' sums.

__kernel __attribute__((reqd_work_group_size(TEAM, 1, 1))) void run_chunk(
    Task task, Shape shape, GLOBAL const int* restrict lists,
    GLOBAL const Chunk* restrict chunks,
    GLOBAL const double* restrict parameters,
    GLOBAL const uchar* restrict codes, GLOBAL const double* restrict values,
    GLOBAL double* sites, GLOBAL double* auxiliaries, GLOBAL double* casewise,
    GLOBAL double* sums, SCRATCH double* scratch) {
  const Persons all = {codes, values, sites, auxiliaries, casewise};
  const Chunk chunk = chunks[get_group_id(0)];
  Tile tile;
  tile.shape = shape;
  tile.task = task;
  tile.lists = lists;
  tile.parameters = parameters + chunk.group * shape.slots.parameters;
  tile.scratch = scratch;
  if (!LOCAL_SCRATCH)
    tile.scratch += get_group_id(0) * shape.rows.count * SCRATCH_STRIDE;
  tile.sums = sums + get_group_id(0) * shape.slots.sums;
  tile.lane = OWN_LANE;
  for (int i = get_local_id(0); i < shape.slots.sums; i += TEAM)
    tile.sums[i] = 0.0;
  for (int i = 0; i < chunk.tiles; ++i) {
    move_tile(&tile, all, chunk, i);
    TASK(&tile);
    SYNC();
  }
}

// A work-group adds up a few of one group's sums, always in the same order.
__kernel __attribute__((reqd_work_group_size(TEAM, 1, 1))) void add_chunks(
    int count, GLOBAL const int* group_start, GLOBAL const double* sums,
    GLOBAL double* totals) {
  __local double partial[TEAM];
  const int id = get_local_id(0);
  const int group = get_global_id(1);
  const int slot = SUMS_AT_ONCE * get_group_id(0) + id % SUMS_AT_ONCE;
  const int end = slot < count ? group_start[group + 1] : 0;
  double sum = 0.0;
  for (int c = group_start[group] + id / SUMS_AT_ONCE; c < end;
       c += TEAM / SUMS_AT_ONCE) {
    sum += sums[(size_t)c * count + slot];
  }
  partial[id] = sum;
  MEET(CLK_LOCAL_MEM_FENCE);
  if (id < SUMS_AT_ONCE && slot < count) {
    for (int i = id + SUMS_AT_ONCE; i < TEAM; i += SUMS_AT_ONCE)
      sum += partial[i];
    totals[group * count + slot] = sum;
  }
}
