// The kernels of the device benchmark. The host defines CHAINS and BLOCK.

#pragma OPENCL EXTENSION cl_khr_fp64 : enable

__kernel void do_nothing(void) {}

// CHAINS independent multiply-adds a step, without any memory traffic.
__kernel void multiply_and_add(double factor, int steps,
                               __global double* results) {
  double x[CHAINS];
#pragma unroll
  for (int c = 0; c < CHAINS; ++c) x[c] = get_global_id(0) + c;
#pragma unroll 8
  for (int step = 0; step < steps; ++step) {
#pragma unroll
    for (int c = 0; c < CHAINS; ++c) x[c] = x[c] * factor + factor;
  }
  double sum = 0.0;
#pragma unroll
  for (int c = 0; c < CHAINS; ++c) sum += x[c];
  results[get_global_id(0)] = sum;
}

// The next two take the columns from `first` of a Cholesky factor's lower
// triangle, in a matrix that is stored column after column.

// One work-group factors the diagonal block, with a work-item for each row.
__kernel __attribute__((reqd_work_group_size(BLOCK, 1, 1))) void factor_block(
    __global double* matrix, int side, int first) {
  __local double block[BLOCK][BLOCK + 1];
  __global double* corner = matrix + (size_t)first * (side + 1);
  const int width = min(BLOCK, side - first);
  const int i = get_local_id(0);
  const int columns = i < width ? i + 1 : 0;
  for (int j = 0; j < columns; ++j) block[i][j] = corner[j * side + i];
  for (int j = 0; j < width; ++j) {
    if (j < columns) {
      double rest = block[i][j];
      for (int k = 0; k < j; ++k) rest -= block[i][k] * block[j][k];
      block[i][j] = i == j ? sqrt(rest) : rest;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (j < columns && i > j) block[i][j] /= block[j][j];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  for (int j = 0; j < columns; ++j) corner[j * side + i] = block[i][j];
}

// A work-item solves for one row below that block.
__kernel void solve_below_block(__global double* matrix, int side, int first) {
  __global double* corner = matrix + (size_t)first * (side + 1);
  const int i = BLOCK + get_global_id(0);
  if (first + i >= side) return;
  double row[BLOCK];
  for (int j = 0; j < BLOCK; ++j) {
    double rest = corner[j * side + i];
    for (int k = 0; k < j; ++k) rest -= row[k] * corner[k * side + j];
    row[j] = rest / corner[j * side + j];
  }
  for (int j = 0; j < BLOCK; ++j) corner[j * side + i] = row[j];
}
