#include "support/workers.h"

#include <exception>
#include <mutex>

#include "support/backoff.h"

namespace ogive {
namespace {

thread_local int thread_number = 0;

}  // namespace

void Workers::Queue::open(int count, const std::function<void(int)>& call) {
  body = &call;
  unfinished.store(count, std::memory_order_relaxed);
  state.store(static_cast<std::uint64_t>(count) << 32,
              std::memory_order_release);
}

// Makes calls until none is left to take; tells whether it made any.
bool Workers::Queue::drain() {
  const auto is_open = [](std::uint64_t s) {
    return (s & 0xffffffffU) < (s >> 32);
  };
  bool worked = false;
  while (is_open(state.load(std::memory_order_relaxed))) {
    const std::uint64_t ticket = state.fetch_add(1, std::memory_order_acquire);
    if (!is_open(ticket)) break;
    (*body)(static_cast<int>(ticket & 0xffffffffU));
    unfinished.fetch_sub(1, std::memory_order_release);
    worked = true;
  }
  return worked;
}

Workers::Workers(int threads, int chains, Monitor& monitor)
    : monitor_(monitor), shares_(chains) {
  try {
    for (int number = 1; number < threads; ++number) {
      threads_.emplace_back(&Workers::serve, this, number);
    }
  } catch (...) {
    stop();
    throw;
  }
}

Workers::~Workers() { stop(); }

void Workers::stop() {
  stopping_ = true;
  for (std::thread& thread : threads_) thread.join();
}

int Workers::current() { return thread_number; }

// Each thread looks at a different chain first, which spreads them evenly.
bool Workers::help() {
  for (std::size_t i = 0; i < shares_.size(); ++i) {
    if (shares_[(thread_number + i) % shares_.size()].drain()) return true;
  }
  return false;
}

void Workers::serve(int number) {
  thread_number = number;
  Backoff backoff;
  while (!stopping_.load(std::memory_order_relaxed)) {
    if (chains_.drain() || help()) {
      backoff.reset();
    } else {
      backoff.wait();
    }
  }
}

void Workers::for_chains(const std::function<void(int)>& body) {
  std::exception_ptr failure;
  std::once_flag first;
  const std::function<void(int)> guarded = [&](int chain) {
    try {
      body(chain);
    } catch (...) {
      std::call_once(first, [&] { failure = std::current_exception(); });
      monitor_.cancel();
    }
  };
  chains_.open(static_cast<int>(shares_.size()), guarded);
  chains_.drain();
  Backoff backoff;
  while (chains_.unfinished.load(std::memory_order_acquire) > 0) {
    if (help()) {
      backoff.reset();
    } else {
      backoff.wait();
    }
  }
  if (failure) std::rethrow_exception(failure);
}

void Workers::share(int chain, int count,
                    const std::function<void(int)>& body) {
  Queue& queue = shares_[chain];
  queue.open(count, body);
  queue.drain();
  Backoff backoff;
  while (queue.unfinished.load(std::memory_order_acquire) > 0) backoff.wait();
}

}  // namespace ogive
