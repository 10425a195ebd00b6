// Independent pieces of work on several threads.

#ifndef OGIVE_SUPPORT_SHARE_OUT_H
#define OGIVE_SUPPORT_SHARE_OUT_H

#include <algorithm>
#include <atomic>

#include "support/monitor.h"
#include "support/workers.h"

namespace ogive {

// Calls body(0), ..., body(count - 1), in any order. The body may throw.
template <class Body>
void share_out(int count, int threads, Monitor& monitor, const Body& body) {
  threads = std::max(std::min(threads, count), 1);
  std::atomic<int> next{0};
  Workers(threads, threads, monitor).for_chains([&](int /*thread*/) {
    for (int i = next++; i < count; i = next++) {
      monitor.check();
      body(i);
    }
  });
}

}  // namespace ogive

#endif
