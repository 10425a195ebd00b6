// The OpenCL meaning of the words in which the .h files here are written;
// src/likelihood/cpu/dialect.h gives their C++ meaning.
//
// A tile is LANES persons. A `real`, `word` or `truth` is one number, 64-bit
// word or condition for each of them: a vector on the CPU, and here one
// work-item's scalar. A work-group has SLICES work-items a person, which share
// out the loops written with EACH and meet at SYNC. The host defines LANES,
// SLICES, SPARSE, LOCAL_SCRATCH and SUMS_AT_ONCE.

#pragma OPENCL EXTENSION cl_khr_fp64 : enable

typedef double real;
typedef double sum_type;
typedef ulong word;
typedef ulong key_type;
typedef bool truth;

#define INLINE static inline __attribute__((always_inline))
#define STAGE INLINE
#define GLOBAL __global

#define TEAM (LANES * SLICES)
#if TEAM > 1
#define MEET(fences) barrier(fences)
#else
#define MEET(fences)
#endif

#define SYNC_GLOBAL() MEET(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#if LOCAL_SCRATCH
#define SCRATCH __local
#define SYNC() MEET(CLK_LOCAL_MEM_FENCE)
#else
#define SCRATCH __global
#define SYNC() SYNC_GLOBAL()
#endif

// The odd stride keeps SUM_EACH, which reads along rows, off one memory bank.
#define SCRATCH_STRIDE (LANES + 1)
#define LANE (t->lane)
#define OWN_LANE ((int)get_local_id(0) % LANES)
#define SLICE ((int)get_local_id(0) / LANES)

#define EACH(i, count) for (int i = SLICE; i < (count); i += SLICES)
#define ONCE() if (SLICE == 0)

// For each i, adds the sum of `term` over the tile's persons to sum `slot` + i.
// A sum always belongs to the same work-item, which visits the persons in turn.
#define SUM_EACH(i, count, slot, term)                                    \
  for (int at = t->shape.slots.slot - t->shape.first_common,              \
           i = ((int)get_local_id(0) - at) & (TEAM - 1);                  \
       i < (count); i += TEAM) {                                          \
    double over_persons = 0.0;                                            \
    for (t->lane = 0; t->lane < LANES; ++t->lane) over_persons += (term); \
    t->lane = OWN_LANE;                                                   \
    t->sums[at + i] += over_persons;                                      \
  }

// Adds each person's term to the sum at their place. Here it is left beside the
// place, for add_chunks to collect, since atomic additions have no fixed order.
#define ADD_TERM(at, term) \
  t->terms[at] = (t->repeated ? t->terms[at] : 0.0) + (term)

INLINE real choose(truth condition, real yes, real no) {
  return condition ? yes : no;
}
INLINE real root(real x) { return sqrt(x); }
INLINE real as_real(word x) { return as_double(x); }
INLINE word as_word(real x) { return as_ulong(x); }
INLINE real load_lanes(GLOBAL const double* from) { return *from; }
INLINE void store_lanes(GLOBAL double* to, real x) { *to = x; }
INLINE real gather_lanes(GLOBAL const double* from, GLOBAL const int* places) {
  return from[*places];
}
// A device hides the wait for memory behind other work-items.
INLINE void prefetch_lanes(GLOBAL const double* from) {}

INLINE truth codes_equal(GLOBAL const uchar* codes, int code) {
  return *codes == code;
}

// Entries `code` and `code` + 1 of a table.
INLINE void look_up(GLOBAL const double* table, int size,
                    GLOBAL const uchar* codes, real* first, real* second) {
  *first = table[*codes];
  *second = table[*codes + 1];
}
