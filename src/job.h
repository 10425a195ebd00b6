// Runs the core on another thread, while R's own thread watches for Ctrl-C.

#ifndef OGIVE_JOB_H
#define OGIVE_JOB_H

#include <Rcpp/Lightest>
#include <chrono>
#include <future>

#include "support/monitor.h"

namespace ogive {

// Returns work(monitor), which must not touch R. Meanwhile `watch` is called
// now and then with the fraction done, and cancels the work by returning false.
// R's handlers see an interrupt as usual. If control leaves this call for any
// reason, the work is cancelled and has ended by the time it is back in R.
template <class Work, class Watch>
auto run_job(Work work, Watch watch) {
  Monitor monitor;
  auto result = std::async(std::launch::async, [&] { return work(monitor); });
  try {
    while (result.wait_for(std::chrono::milliseconds(100)) !=
           std::future_status::ready) {
      Rcpp::unwindProtect([] {
        R_CheckUserInterrupt();
        return R_NilValue;
      });
      if (!watch(monitor.fraction_done())) monitor.cancel();
    }
  } catch (...) {
    monitor.cancel();
    throw;
  }
  return result.get();
}

template <class Work>
auto run_job(Work work) {
  return run_job(work, [](double /*fraction*/) { return true; });
}

}  // namespace ogive

#endif
