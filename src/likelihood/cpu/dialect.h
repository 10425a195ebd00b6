// The C++ meaning of the words in which inst/kernels/*.h are written, which
// dialect.cl there explains. One thread does all of a tile's work, so loops are
// plain and nothing needs to wait.

#ifndef OGIVE_LIKELIHOOD_CPU_DIALECT_H
#define OGIVE_LIKELIHOOD_CPU_DIALECT_H

#ifdef __clang__
// Other compilers fuse multiplies and adds across inlined operators unasked.
#pragma clang fp contract(fast)
#endif

#define INLINE inline __attribute__((always_inline))
#define STAGE inline __attribute__((noinline))
#define GLOBAL
#define SCRATCH
#define SYNC()
#define SYNC_GLOBAL()
#define SCRATCH_STRIDE 1
#define LANES kLanes
#define LANE (static_cast<void>(t), 0)
#define SLICES 1
#define SLICE 0
#define SPARSE kSparse
#define CLUSTERED kClustered
#define MODERATED kModerated
#define ANY_FAMILY (t->shape.any_family != 0)

// NOLINTBEGIN(bugprone-macro-parentheses)
#define FOR(clauses) for (clauses)
#define EACH(i, count) for (int i = 0; i < (count); ++i)
#define ONCE()
#define SUM_EACH(i, count, slot, term)                                         \
  EACH(i, count)                                                               \
  accumulate(                                                                  \
      t->sums[t->shape.slots.slot - (SPARSE ? t->shape.first_common : 0) + i], \
      (term))
#define ADD_TERM(at, term) scatter_lanes(t->terms, t->places + (at), (term))
// NOLINTEND(bugprone-macro-parentheses)

#endif
