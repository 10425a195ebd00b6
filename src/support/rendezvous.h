// Gathers the requests that several threads make at about the same time, so
// that one of the threads can serve them all together.

#ifndef OGIVE_SUPPORT_RENDEZVOUS_H
#define OGIVE_SUPPORT_RENDEZVOUS_H

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <exception>
#include <vector>

#include "support/aligned.h"
#include "support/backoff.h"

namespace ogive {

template <class Request>
class Rendezvous {
 public:
  explicit Rendezvous(int slots) : slots_(slots) {}

  // Returns once some thread has called serve(requests) with this one among
  // them, and rethrows what that call threw. No two calls of `serve` overlap.
  // Which requests meet depends on timing, so it must not affect their results.
  template <class Serve>
  void submit(int slot, const Request& request, Serve serve) {
    Slot& own = slots_[slot];
    own.request = request;
    own.waiting.store(true, std::memory_order_release);
    Backoff backoff;
    while (own.waiting.load(std::memory_order_acquire)) {
      if (busy_.load(std::memory_order_relaxed) ||
          busy_.exchange(true, std::memory_order_acquire)) {
        backoff.wait();
        continue;
      }
      if (own.waiting.load(std::memory_order_acquire)) lead(serve);
      busy_.store(false, std::memory_order_release);
    }
    if (own.failure) std::rethrow_exception(own.failure);
  }

 private:
  using Clock = std::chrono::steady_clock;

  struct alignas(64) Slot {
    std::atomic<bool> waiting{false};
    Request request;
    std::exception_ptr failure;
  };

  // Those who came last time are likely to come again. Waiting for them pays as
  // long as it takes less time than serving them apart would.
  void await_regulars() const {
    const auto is_here = [](const Slot* slot) {
      return slot->waiting.load(std::memory_order_relaxed);
    };
    const Clock::time_point deadline =
        Clock::now() +
        std::min<Clock::duration>(last_duration_, std::chrono::milliseconds(2));
    Backoff backoff;
    while (!std::all_of(served_.begin(), served_.end(), is_here) &&
           Clock::now() < deadline) {
      backoff.wait();
    }
  }

  template <class Serve>
  void lead(Serve serve) {
    await_regulars();
    std::exception_ptr failure;
    served_.clear();
    requests_.clear();
    const Clock::time_point start = Clock::now();
    try {
      for (Slot& slot : slots_) {
        if (!slot.waiting.load(std::memory_order_acquire)) continue;
        served_.push_back(&slot);
        requests_.push_back(slot.request);
      }
      serve(requests_);
    } catch (...) {
      failure = std::current_exception();
    }
    last_duration_ = Clock::now() - start;
    for (Slot* slot : served_) {
      slot->failure = failure;
      slot->waiting.store(false, std::memory_order_release);
    }
  }

  AlignedVector<Slot> slots_;
  std::atomic<bool> busy_{false};
  // Keeps the leader's writes out of the cache line that the others watch.
  std::array<char, 128> padding_{};
  std::vector<Slot*> served_;
  std::vector<Request> requests_;
  Clock::duration last_duration_{};
};

}  // namespace ogive

#endif
