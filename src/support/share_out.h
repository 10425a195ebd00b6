// Independent pieces of work on several threads.

#ifndef OGIVE_SUPPORT_SHARE_OUT_H
#define OGIVE_SUPPORT_SHARE_OUT_H

#include <algorithm>
#include <atomic>
#include <exception>
#include <future>
#include <mutex>
#include <vector>

#include "support/monitor.h"

namespace ogive {

// Calls body(0), ..., body(count - 1), in any order. A body may have Workers of
// its own. If one throws, the job is cancelled and the exception is rethrown
// once all have stopped.
template <class Body>
void share_out(int count, int threads, Monitor& monitor, const Body& body) {
  std::atomic<int> next{0};
  std::exception_ptr failure;
  std::once_flag first;
  const auto work = [&] {
    try {
      for (int i = next++; i < count; i = next++) {
        monitor.check();
        body(i);
      }
    } catch (...) {
      std::call_once(first, [&] { failure = std::current_exception(); });
      monitor.cancel();
    }
  };
  std::vector<std::future<void>> helpers;
  for (int i = 1; i < std::min(threads, count); ++i) {
    helpers.push_back(std::async(std::launch::async, work));
  }
  work();
  for (const auto& helper : helpers) helper.wait();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace ogive

#endif
