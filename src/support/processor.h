// Which vector instructions this processor has.

#ifndef OGIVE_SUPPORT_PROCESSOR_H
#define OGIVE_SUPPORT_PROCESSOR_H

#ifdef __x86_64__
#define OGIVE_WIDE_VECTORS

// GCC for Windows misaligns wide vectors on the stack, and then moves them as
// if they were aligned (GCC bug 54412). These macros have the assembler use the
// unaligned moves, which are as fast. The flag -Wa,-muse-unaligned-vector-move
// does the same, but R CMD check notes it as not portable.
#if defined(_WIN32) && !defined(__clang__)
#define OGIVE_REPLACE(aligned, unaligned)                    \
  __asm__(".macro " #aligned " operands:vararg\n" #unaligned \
          " \\operands\n.endm");
OGIVE_REPLACE(vmovapd, vmovupd)
OGIVE_REPLACE(vmovaps, vmovups)
OGIVE_REPLACE(vmovdqa, vmovdqu)
OGIVE_REPLACE(vmovdqa32, vmovdqu32)
OGIVE_REPLACE(vmovdqa64, vmovdqu64)
#undef OGIVE_REPLACE
#endif

namespace ogive {

inline bool has_avx2() {
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
}

inline bool has_avx512() {
  return has_avx2() && __builtin_cpu_supports("avx512f") &&
         __builtin_cpu_supports("avx512dq");
}

}  // namespace ogive

#endif
#endif
