// The pieces of a split product whose result is tiny, and the sum of the pieces
// of any. The host defines TEAM, ENTRIES and BLOCK.

#pragma OPENCL EXTENSION cl_khr_fp64 : enable

// Where a matrix's entry (i, l) is, with l along the inner size.
typedef struct {
  ulong offset;
  ulong outer_step;
  ulong inner_step;
} Steps;

// The BLOCK entries from (first, l) down. Those past `size` are 0.
static inline void load_block(__global const double* matrix, Steps steps,
                              ulong first, ulong size, ulong l, double* block) {
  const ulong start = steps.offset + l * steps.inner_step;
  for (int i = 0; i < BLOCK; ++i) {
    block[i] =
        first + i < size ? matrix[start + (first + i) * steps.outer_step] : 0.0;
  }
}

// A work-group forms BLOCK x BLOCK entries of one m x n piece; the three
// dimensions run over its rows, its columns and the pieces. The work-items take
// turns along the inner size.
__kernel __attribute__((reqd_work_group_size(TEAM, 1, 1))) void multiply_pieces(
    ulong m, ulong n, ulong k, ulong length, __global const double* restrict a,
    Steps a_steps, __global const double* restrict b, Steps b_steps,
    __global double* pieces) {
  __local double partial[TEAM][BLOCK * BLOCK + 1];
  const int id = get_local_id(0);
  const ulong first_row = BLOCK * get_group_id(0);
  const ulong first_column = BLOCK * get_group_id(1);
  const ulong piece = get_group_id(2);
  const ulong end = min(k, (piece + 1) * length);
  double sums[BLOCK * BLOCK] = {0.0};
  for (ulong l = piece * length + id; l < end; l += TEAM) {
    double left[BLOCK];
    double right[BLOCK];
    load_block(a, a_steps, first_row, m, l, left);
    load_block(b, b_steps, first_column, n, l, right);
    for (int e = 0; e < BLOCK * BLOCK; ++e)
      sums[e] += left[e % BLOCK] * right[e / BLOCK];
  }
  for (int e = 0; e < BLOCK * BLOCK; ++e) partial[id][e] = sums[e];
  barrier(CLK_LOCAL_MEM_FENCE);
  const ulong row = first_row + id % BLOCK;
  const ulong column = first_column + id / BLOCK;
  if (id < BLOCK * BLOCK && row < m && column < n) {
    double sum = 0.0;
    for (int i = 0; i < TEAM; ++i) sum += partial[i][id];
    pieces[(piece * n + column) * m + row] = sum;
  }
}

// `terms` holds `count` arrays of `size` numbers. A work-group adds up ENTRIES
// entries of them, always in the same order.
__kernel __attribute__((reqd_work_group_size(TEAM, 1, 1))) void add_up(
    __global const double* terms, ulong size, ulong count,
    __global double* totals, ulong offset) {
  __local double partial[TEAM];
  const int id = get_local_id(0);
  const ulong entry = ENTRIES * get_group_id(0) + id % ENTRIES;
  const ulong end = entry < size ? count : 0;
  double sum = 0.0;
  for (ulong i = id / ENTRIES; i < end; i += TEAM / ENTRIES) {
    sum += terms[i * size + entry];
  }
  partial[id] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (id < ENTRIES && entry < size) {
    for (int i = id + ENTRIES; i < TEAM; i += ENTRIES) sum += partial[i];
    totals[offset + entry] = sum;
  }
}
