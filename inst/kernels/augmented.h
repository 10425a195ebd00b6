// The augmented density's arithmetic on single answers, as both C++ and OpenCL
// C. Each answer is a cell, whose coordinate v puts its latent response a share
// z = logistic(v) of the way across its category.

#ifdef __OPENCL_VERSION__
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

// One item's cells, for some persons who answered the same items.
typedef struct {
  int first;  // cell
  int stride;
  int end;
  // The item's slots start here. They stand for the bounds of its categories,
  // less its mean, and the one after those for its part of the log density.
  int slot;
  int categories;
  int row;  // of the sums, which no other strip of this item shares
} Strip;

typedef struct {
  GLOBAL const unsigned char* codes;  // categories, from 0
  GLOBAL const double* bounds;        // by slot
  GLOBAL const double* coordinates;
  GLOBAL double* residuals;     // latent responses less their means
  GLOBAL const double* solved;  // the precision matrix times the residuals
  GLOBAL double* gradient;      // holds z between the two steps
  GLOBAL double* sums;          // rows of slots
  int slots;
} CellArrays;

INLINE GLOBAL double* sums_of(Strip strip, CellArrays a) {
  return a.sums + (size_t)strip.row * a.slots + strip.slot;
}

// The first step, which also starts the log density with log z + log(1 - z).
INLINE void place_responses(Strip strip, CellArrays a) {
  double log_density = 0.0;
  for (int i = strip.first; i < strip.end; i += strip.stride) {
    const double v = a.coordinates[i];
    const double odds = exp(-fabs(v));
    const double z = (v < 0.0 ? odds : 1.0) / (1.0 + odds);
    GLOBAL const double* bound = a.bounds + strip.slot + a.codes[i];
    a.residuals[i] = bound[0] + (bound[1] - bound[0]) * z;
    a.gradient[i] = z;
    log_density -= fabs(v) + 2.0 * log(1.0 + odds);
  }
  sums_of(strip, a)[strip.categories + 1] = log_density;
}

// The second step adds the normal density's exponent, and differentiates with
// respect to the coordinates and the bounds.
INLINE void pull_back_responses(Strip strip, CellArrays a) {
  GLOBAL double* sums = sums_of(strip, a);
  for (int k = 0; k <= strip.categories; ++k) sums[k] = 0.0;
  double exponent = 0.0;
  for (int i = strip.first; i < strip.end; i += strip.stride) {
    const double z = a.gradient[i];
    const double slope = -a.solved[i];
    const int code = a.codes[i];
    GLOBAL const double* bound = a.bounds + strip.slot + code;
    exponent += 0.5 * slope * a.residuals[i];
    a.gradient[i] =
        slope * (bound[1] - bound[0]) * z * (1.0 - z) + 1.0 - 2.0 * z;
    sums[code] += slope * (1.0 - z);
    sums[code + 1] += slope * z;
  }
  sums[strip.categories + 1] += exponent;
}
