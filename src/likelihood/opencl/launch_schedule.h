// Which launches of a kernel are timed. On NVIDIA's driver, events with time
// stamps add about 30 microseconds to a launch, as much as a small pass takes.

#ifndef OGIVE_LIKELIHOOD_OPENCL_LAUNCH_SCHEDULE_H
#define OGIVE_LIKELIHOOD_OPENCL_LAUNCH_SCHEDULE_H

#include <utility>

namespace ogive {

// The first launches are all timed, and so is each that follows a long one. Of
// the rest, one in kStride stands for itself and those before it.
class LaunchSchedule {
 public:
  // Counts a launch. Returns how many it stands for, or 0 if it is not timed.
  int next() {
    ++uncounted_;
    const bool timed =
        timed_ < kStride || last_seconds_ > kLong || uncounted_ == kStride;
    return timed ? std::exchange(uncounted_, 0) : 0;
  }

  // Takes the kernels' seconds in a timed launch.
  void observe(double seconds) {
    last_seconds_ = seconds;
    if (timed_ < kStride) ++timed_;
  }

 private:
  // A prime, as a chain's refresh tends to come once in a power of 2.
  static constexpr int kStride = 31;
  static constexpr double kLong = 2e-3;

  int timed_ = 0;
  int uncounted_ = 0;
  double last_seconds_ = 0.0;
};

}  // namespace ogive

#endif
