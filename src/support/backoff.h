// Waiting for another thread.

#ifndef OGIVE_SUPPORT_BACKOFF_H
#define OGIVE_SUPPORT_BACKOFF_H

#include <thread>

#include "support/system.h"

namespace ogive {

// Waits a little longer on each call. Passes follow each other within
// microseconds, which is sooner than a sleeping thread wakes.
class Backoff {
 public:
  void wait() {
    if (++tries_ < 2000) {
#if defined(__x86_64__)
      __builtin_ia32_pause();
#elif defined(__aarch64__)
      // Its `yield` takes no time on most cores.
      __asm__ __volatile__("isb");
#endif
    } else if (tries_ < 4000) {
      std::this_thread::yield();
    } else {
      tries_ = 4000;
      sleep_briefly();
    }
  }
  void reset() { tries_ = 0; }

 private:
  int tries_ = 0;
};

}  // namespace ogive

#endif
