// Runs the core on another thread, while R's own thread watches for Ctrl-C.

#ifndef OGIVE_JOB_H
#define OGIVE_JOB_H

#include <Rcpp/Lightest>
#include <chrono>
#include <future>

#include "support/monitor.h"

namespace ogive {

// Returns work(monitor), which must not touch R. Meanwhile `watch` is called
// now and then with the fraction done. If R is interrupted or `watch` fails,
// the work is cancelled and has ended by the time control is back in R.
template <class Work, class Watch>
auto run_job(Work work, Watch watch) {
  Monitor monitor;
  auto result = std::async(std::launch::async, [&] { return work(monitor); });
  try {
    while (result.wait_for(std::chrono::milliseconds(100)) !=
           std::future_status::ready) {
      Rcpp::checkUserInterrupt();
      watch(monitor.fraction_done());
    }
  } catch (...) {
    monitor.cancel();
    throw;
  }
  return result.get();
}

template <class Work>
auto run_job(Work work) {
  return run_job(work, [](double /*fraction*/) {});
}

}  // namespace ogive

#endif
