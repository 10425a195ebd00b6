// The kernels of augmented.h, in which a work-item takes one strip.

#define STRIP_KERNEL(name)                                                \
  __kernel void run_##name(                                               \
      int count, GLOBAL const Strip* strips, GLOBAL const uchar* codes,   \
      GLOBAL const double* bounds, GLOBAL const double* coordinates,      \
      GLOBAL double* residuals, GLOBAL const double* solved,              \
      GLOBAL double* gradient, GLOBAL double* sums, int slots) {          \
    const CellArrays arrays = {codes,  bounds,   coordinates, residuals,  \
                               solved, gradient, sums,        slots};     \
    if (get_global_id(0) < count) name(strips[get_global_id(0)], arrays); \
  }

STRIP_KERNEL(place_responses)
STRIP_KERNEL(pull_back_responses)
