// The OpenCL meaning of the words in which the .h files here are written;
// src/likelihood/cpu/dialect.h gives their C++ meaning.
//
// A tile is LANES persons. A `real`, `word` or `truth` is one number, 64-bit
// word or condition for each of them: a vector on the CPU, and here one
// work-item's scalar. A work-group has SLICES work-items a person, which share
// out the loops written with EACH and meet at SYNC. The host defines LANES,
// SLICES, SPARSE, CLUSTERED, MODERATED, ANY_FAMILY, LOCAL_SCRATCH, SUMS_AT_ONCE
// and READ_AHEAD.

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

// A loop that is not to be unrolled. NVIDIA's compiler unrolls all others, and
// nested ones then take it seconds. Only long loops of light work gain by that.
#define FOR(clauses) _Pragma("unroll 1") for (clauses)
#define BY_FOURS(clauses) _Pragma("unroll 4") for (clauses)
#define EACH(i, count) FOR(int i = SLICE; i < (count); i += SLICES)
#define ONCE() if (SLICE == 0)

// For each i, adds the sum of `term` over the tile's persons to sum `slot` + i.
// A sum always belongs to the same work-item, which visits the persons in turn.
#define SUM_EACH(i, count, slot, term)                                         \
  FOR(int i = ((int)get_local_id(0) - SUM_AT(slot)) & (TEAM - 1); i < (count); \
      i += TEAM) {                                                             \
    const double before = t->sums[SUM_AT(slot) + i];                           \
    double over_persons = 0.0;                                                 \
    BY_FOURS(t->lane = 0; t->lane < LANES; ++t->lane) over_persons += (term);  \
    t->lane = OWN_LANE;                                                        \
    t->sums[SUM_AT(slot) + i] = before + over_persons;                         \
  }
#define SUM_AT(slot) (t->shape.slots.slot - t->shape.first_common)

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
INLINE void prefetch_lanes(GLOBAL const double* from) {}

// Brings the start of an array into the cache, with all work-items at once. It
// returns a number that is not negative, which must seem to be needed.
INLINE int read_ahead(GLOBAL const void* from, int bytes) {
  const int cache_sector = 32;
  int sum = 0;
  BY_FOURS(int i = 0; i < 4; ++i) {
    const int at = cache_sector * (i * TEAM + (int)get_local_id(0));
    sum += at < bytes ? ((GLOBAL const uchar*)from)[at] : 0;
  }
  return sum;
}

INLINE truth codes_equal(GLOBAL const uchar* codes, int code) {
  return *codes == code;
}

// Entries `code` and `code` + 1 of a table.
INLINE void look_up(GLOBAL const double* table, int size,
                    GLOBAL const uchar* codes, real* first, real* second) {
  *first = table[*codes];
  *second = table[*codes + 1];
}
