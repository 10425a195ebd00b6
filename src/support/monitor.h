// The link between a running job and whoever watches it.

#ifndef OGIVE_SUPPORT_MONITOR_H
#define OGIVE_SUPPORT_MONITOR_H

#include <atomic>
#include <chrono>
#include <cstdint>
#include <stdexcept>

namespace ogive {

class Cancelled : public std::runtime_error {
 public:
  Cancelled() : std::runtime_error("The job was cancelled.") {}
};

class Monitor {
 public:
  void cancel() { cancelled_ = true; }
  bool cancelled() const { return cancelled_.load(std::memory_order_relaxed); }
  // Jobs call this between short pieces of work.
  void check() const {
    if (cancelled()) throw Cancelled();
  }

  void expect(std::int64_t steps) { expected_ += steps; }
  void advance() { done_.fetch_add(1, std::memory_order_relaxed); }
  double fraction_done() const {
    const std::int64_t expected = expected_;
    return expected > 0
               ? static_cast<double>(done_) / static_cast<double>(expected)
               : 0.0;
  }

 private:
  alignas(64) std::atomic<bool> cancelled_{false};
  alignas(64) std::atomic<std::int64_t> expected_{0};
  std::atomic<std::int64_t> done_{0};
};

class Stopwatch {
 public:
  // Seconds since construction or the last lap.
  double lap() {
    const Clock::time_point before = start_;
    start_ = Clock::now();
    return std::chrono::duration<double>(start_ - before).count();
  }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

}  // namespace ogive

#endif
