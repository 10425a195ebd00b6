// How much memory this machine has.

#ifndef OGIVE_SUPPORT_MEMORY_H
#define OGIVE_SUPPORT_MEMORY_H

#include <unistd.h>

#include <cmath>

namespace ogive {

// In bytes, and infinite where the system does not say.
inline double physical_memory() {
#ifdef _SC_PHYS_PAGES
  const auto pages = static_cast<double>(sysconf(_SC_PHYS_PAGES));
  if (pages > 0) return pages * static_cast<double>(sysconf(_SC_PAGESIZE));
#endif
  return HUGE_VAL;
}

}  // namespace ogive

#endif
