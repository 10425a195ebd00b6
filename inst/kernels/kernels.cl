// The kernels. In both, the second dimension runs over the chains of a launch.

// A work-group runs the task that the host names as TASK on one chunk.
__kernel __attribute__((reqd_work_group_size(TEAM, 1, 1))) void run_chunk(
    Shape shape, ulong input_size, ulong sites_stride, ulong auxiliaries_stride,
    ulong casewise_stride, GLOBAL const int* restrict lists,
    GLOBAL const Chunk* restrict chunks, GLOBAL const double* restrict inputs,
    GLOBAL const uchar* restrict codes, GLOBAL const double* restrict values,
    GLOBAL double* sites, GLOBAL double* auxiliaries, GLOBAL double* casewise,
    GLOBAL double* sums, SCRATCH double* scratch) {
  GLOBAL const TaskHeader* header =
      (GLOBAL const TaskHeader*)(inputs + get_group_id(1) * input_size);
  const Persons all = {codes, values, sites + header->chain * sites_stride,
                       auxiliaries + header->chain * auxiliaries_stride,
                       casewise + header->chain * casewise_stride};
  const Chunk chunk = chunks[get_group_id(0)];
  const size_t place = get_group_id(1) * get_num_groups(0) + get_group_id(0);
  Tile tile;
  tile.shape = shape;
  tile.task = header->task;
  tile.lists = lists;
  tile.parameters =
      (GLOBAL const double*)(header + 1) + chunk.group * shape.slots.parameters;
  tile.scratch = scratch;
  if (!LOCAL_SCRATCH) tile.scratch += place * shape.rows.count * SCRATCH_STRIDE;
  tile.sums = sums + place * shape.slots.sums;
  tile.lane = OWN_LANE;
  for (int i = get_local_id(0); i < shape.slots.sums; i += TEAM)
    tile.sums[i] = 0.0;
  for (int i = 0; i < chunk.tiles; ++i) {
    move_tile(&tile, all, chunk, i);
    TASK(&tile);
    SYNC();
  }
}

// A work-group adds up a few of one group's sums over its chunks, always in the
// same order. The third dimension runs over groups.
__kernel __attribute__((reqd_work_group_size(TEAM, 1, 1))) void add_chunks(
    int count, GLOBAL const int* restrict group_start,
    GLOBAL const double* restrict sums, GLOBAL double* totals) {
  __local double partial[TEAM];
  const int id = get_local_id(0);
  const size_t header = get_global_id(1);
  const size_t group = get_global_id(2);
  const size_t groups = get_global_size(2);
  const size_t first_chunk = header * group_start[groups];
  const int slot = SUMS_AT_ONCE * get_group_id(0) + id % SUMS_AT_ONCE;
  const int end = slot < count ? group_start[group + 1] : 0;
  double sum = 0.0;
  for (int c = group_start[group] + id / SUMS_AT_ONCE; c < end;
       c += TEAM / SUMS_AT_ONCE) {
    sum += sums[(first_chunk + c) * count + slot];
  }
  partial[id] = sum;
  MEET(CLK_LOCAL_MEM_FENCE);
  if (id < SUMS_AT_ONCE && slot < count) {
    for (int i = id + SUMS_AT_ONCE; i < TEAM; i += SUMS_AT_ONCE)
      sum += partial[i];
    totals[(header * groups + group) * count + slot] = sum;
  }
}
