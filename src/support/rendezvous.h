// Gathers the requests that several threads make at about the same time, so
// that one of the threads can serve them all together.

#ifndef OGIVE_SUPPORT_RENDEZVOUS_H
#define OGIVE_SUPPORT_RENDEZVOUS_H

#include <algorithm>
#include <atomic>
#include <chrono>
#include <exception>
#include <vector>

#include "support/patience.h"

namespace ogive {

template <class Request>
class Rendezvous {
 public:
  explicit Rendezvous(int seats) : seats_(seats) {}

  // Returns once some thread has called serve(requests) with this one among
  // them, and rethrows what that call threw. No two calls of `serve` overlap.
  // Which requests meet depends on timing, so it must not affect their results.
  template <class Serve>
  void submit(int seat, const Request& request, Serve serve) {
    Seat& own = seats_[seat];
    own.request = request;
    own.waiting.store(true, std::memory_order_release);
    Patience patience;
    while (own.waiting.load(std::memory_order_acquire)) {
      if (busy_.load(std::memory_order_relaxed) ||
          busy_.exchange(true, std::memory_order_acquire)) {
        patience.wait();
        continue;
      }
      if (own.waiting.load(std::memory_order_acquire)) lead(serve);
      busy_.store(false, std::memory_order_release);
    }
    if (own.failure) std::rethrow_exception(own.failure);
  }

 private:
  using Clock = std::chrono::steady_clock;

  struct alignas(64) Seat {
    std::atomic<bool> waiting{false};
    Request request;
    std::exception_ptr failure;
  };

  // Those who came last time are likely to come again. Waiting for them pays as
  // long as it takes less time than serving them apart would.
  void await_regulars() const {
    const auto is_here = [](const Seat* seat) {
      return seat->waiting.load(std::memory_order_relaxed);
    };
    const Clock::time_point deadline =
        Clock::now() +
        std::min<Clock::duration>(last_duration_, std::chrono::milliseconds(2));
    Patience patience;
    while (!std::all_of(served_.begin(), served_.end(), is_here) &&
           Clock::now() < deadline) {
      patience.wait();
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
      for (Seat& seat : seats_) {
        if (!seat.waiting.load(std::memory_order_acquire)) continue;
        served_.push_back(&seat);
        requests_.push_back(seat.request);
      }
      serve(requests_);
    } catch (...) {
      failure = std::current_exception();
    }
    last_duration_ = Clock::now() - start;
    for (Seat* seat : served_) {
      seat->failure = failure;
      seat->waiting.store(false, std::memory_order_release);
    }
  }

  std::vector<Seat> seats_;
  alignas(64) std::atomic<bool> busy_{false};
  alignas(64) std::vector<Seat*> served_;
  std::vector<Request> requests_;
  Clock::duration last_duration_{};
};

}  // namespace ogive

#endif
