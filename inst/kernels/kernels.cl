// The kernels. In both, the second dimension runs over the chains of a launch.

// A task would otherwise wait for memory anew at each of its many short stages.
INLINE void read_tile_ahead(Tile* t) {
  const int rows = 2 * t->form.items;
  const int site_rows = t->shape.factors > 0 ? rows : 0;
  const int end = t->shape.lists.lattice;
  const int lists = min(end, 32 * TEAM);
  const int sum =
      read_ahead(t->lists + (end - lists), sizeof(int) * lists) +
      read_ahead(t->parameters, sizeof(double) * t->shape.slots.parameters) +
      read_ahead(t->codes, rows * LANES) +
      read_ahead(t->values, sizeof(double) * LANES) +
      read_ahead(t->sites, sizeof(double) * site_rows * LANES);
  // This never holds, but the compiler cannot know that.
  if (sum == -t->shape.replicates) ROW(accepted, 0) = 0.0;
}

// A work-group runs the task that the host names as TASK on one chunk.
__kernel __attribute__((reqd_work_group_size(TEAM, 1, 1))) void run_chunk(
    Shape shape, ulong input_size, ulong sites_stride, ulong auxiliaries_stride,
    ulong casewise_stride, ulong terms_stride, GLOBAL const int* restrict lists,
    GLOBAL const Form* restrict forms, GLOBAL const TileStart* restrict starts,
    GLOBAL const Chunk* restrict chunks, GLOBAL const double* restrict inputs,
    GLOBAL const uchar* restrict codes, GLOBAL const double* restrict values,
    GLOBAL const int* restrict places, GLOBAL double* sites,
    GLOBAL double* auxiliaries, GLOBAL double* casewise, GLOBAL double* kept,
    GLOBAL double* sums, GLOBAL double* terms, SCRATCH double* scratch) {
  GLOBAL const TaskHeader* header =
      (GLOBAL const TaskHeader*)(inputs + get_group_id(1) * input_size);
  const Persons all = {starts,
                       forms,
                       codes,
                       values,
                       sites + header->chain * sites_stride,
                       auxiliaries + header->chain * auxiliaries_stride,
                       casewise + header->chain * casewise_stride};
  const Chunk chunk = chunks[get_group_id(0)];
  const size_t place = get_group_id(1) * get_num_groups(0) + get_group_id(0);
  const int common_sums = shape.slots.sums - shape.first_common;
  Tile tile;
  tile.shape = shape;
  tile.form = shape.form;
  tile.task = header->task;
  tile.lists = lists;
  tile.parameters =
      (GLOBAL const double*)(header + 1) + chunk.group * shape.slots.parameters;
  tile.places = places;
  tile.kept = kept + place * shape.kept_rows * LANES;
  tile.scratch = scratch;
  if (!LOCAL_SCRATCH) tile.scratch += place * shape.rows.count * SCRATCH_STRIDE;
  tile.sums = sums + place * common_sums;
  tile.terms = terms + get_group_id(1) * terms_stride;
  tile.lane = OWN_LANE;
  FOR(int i = get_local_id(0); i < common_sums; i += TEAM) tile.sums[i] = 0.0;
  FOR(int i = 0; i < chunk.tiles;) {
    i += begin_work(&tile, all, chunk.first_tile + i);
    if (READ_AHEAD) read_tile_ahead(&tile);
    TASK(&tile);
    SYNC();
  }
}

// A work-group adds up a few of one group's sums, always in the same order:
// those before `first_common` over the terms that `term_order` lists for each,
// and the others over the chunks. The third dimension runs over groups.
__kernel __attribute__((reqd_work_group_size(TEAM, 1, 1))) void add_chunks(
    int count, int first_common, ulong terms_stride,
    GLOBAL const int* restrict group_start,
    GLOBAL const ulong* restrict term_start,
    GLOBAL const ulong* restrict term_order, GLOBAL const double* restrict sums,
    GLOBAL const double* restrict terms, GLOBAL double* totals) {
  __local double partial[TEAM];
  const int id = get_local_id(0);
  const size_t header = get_global_id(1);
  const size_t group = get_global_id(2);
  const size_t groups = get_global_size(2);
  const int slot = SUMS_AT_ONCE * get_group_id(0) + id % SUMS_AT_ONCE;
  const int strand = id / SUMS_AT_ONCE;
  const int strands = TEAM / SUMS_AT_ONCE;
  double sum = 0.0;
  if (SPARSE && slot < first_common) {
    GLOBAL const ulong* start = term_start + (group * first_common + slot);
    for (ulong i = start[0] + strand; i < start[1]; i += strands)
      sum += terms[header * terms_stride + term_order[i]];
  } else if (slot < count) {
    const size_t first_chunk = header * group_start[groups];
    const int end = group_start[group + 1];
    for (int c = group_start[group] + strand; c < end; c += strands) {
      sum += sums[(first_chunk + c) * (count - first_common) + slot -
                  first_common];
    }
  }
  partial[id] = sum;
  MEET(CLK_LOCAL_MEM_FENCE);
  if (id < SUMS_AT_ONCE && slot < count) {
    for (int i = id + SUMS_AT_ONCE; i < TEAM; i += SUMS_AT_ONCE)
      sum += partial[i];
    totals[(header * groups + group) * count + slot] = sum;
  }
}
