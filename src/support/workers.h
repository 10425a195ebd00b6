// Threads that run chains, and that help with a chain's persons when they have
// no chain of their own. They live for one job, so a later fork finds none.

#ifndef OGIVE_SUPPORT_WORKERS_H
#define OGIVE_SUPPORT_WORKERS_H

#include <atomic>
#include <cstdint>
#include <functional>
#include <thread>
#include <vector>

#include "support/aligned.h"
#include "support/monitor.h"

namespace ogive {

class Workers {
 public:
  // `threads` includes the one that calls for_chains.
  Workers(int threads, int chains, Monitor& monitor);
  ~Workers();
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;

  int threads() const { return static_cast<int>(threads_.size()) + 1; }
  int chains() const { return static_cast<int>(shares_.size()); }
  // The calling thread's number, below threads().
  static int current();

  // Calls body(chain) for every chain. If one throws, the job is cancelled and
  // the exception is rethrown once all have stopped.
  void for_chains(const std::function<void(int)>& body);

  // Calls body(0), ..., body(count - 1) for this chain, sharing them with idle
  // threads. The body must not throw.
  void share(int chain, int count, const std::function<void(int)>& body);

 private:
  // A list of calls that any thread may take from.
  struct alignas(128) Queue {
    // The number of calls in the high half, and of those taken in the low.
    std::atomic<std::uint64_t> state{0};
    const std::function<void(int)>* body = nullptr;
    alignas(64) std::atomic<int> unfinished{0};

    void open(int count, const std::function<void(int)>& call);
    bool drain();
  };

  bool help();
  void serve(int number);
  void stop();

  Monitor& monitor_;
  Queue chains_;
  AlignedVector<Queue> shares_;
  std::atomic<bool> stopping_{false};
  std::vector<std::thread> threads_;
};

}  // namespace ogive

#endif
