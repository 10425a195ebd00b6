// Which vector instructions this processor has.

#ifndef OGIVE_SUPPORT_PROCESSOR_H
#define OGIVE_SUPPORT_PROCESSOR_H

// GCC for Windows can misalign wide vectors on the stack (GCC bug 54412).
#if defined(__x86_64__) && !defined(_WIN32)
#define OGIVE_WIDE_VECTORS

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
