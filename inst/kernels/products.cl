// The sum of the partial results of a split product.

#pragma OPENCL EXTENSION cl_khr_fp64 : enable

// `terms` holds `count` arrays of `size` numbers. A work-group adds up ENTRIES
// entries of them, always in the same order. The host defines ENTRIES and TEAM.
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
