// OpenCL contexts and compiled programs.

#ifndef OGIVE_DEVICE_OPENCL_H
#define OGIVE_DEVICE_OPENCL_H

#include <functional>
#include <future>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "device/commands.h"
#include "device/devices.h"
#include "support/monitor.h"

namespace ogive {

// One device's context and programs, which last as long as the process.
class Device {
 public:
  static Device& open(int number);

  const DeviceInfo& info() const { return info_; }
  cl::Queue make_queue(bool timed = true) const {
    return {context_, info_.handle, timed};
  }

  // Builds these files of a folder, one after the other, as one program.
  cl::Program program(const std::string& folder,
                      const std::vector<std::string>& files,
                      const std::string& options, const Monitor& monitor);
  // Starts that build on another thread, if the driver is known to run several
  // at once.
  void expect_program(const std::string& folder,
                      const std::vector<std::string>& files,
                      const std::string& options);

  cl::Buffer make_buffer(std::size_t bytes) const;
  // In page-locked host memory, which the device reaches without a further
  // copy.
  cl::Buffer make_staging(std::size_t bytes) const;

 private:
  struct Build {
    cl::Program program;
    std::shared_future<void> done;
  };

  explicit Device(DeviceInfo info);
  Build begin_build(const std::string& folder,
                    const std::vector<std::string>& files,
                    const std::string& options);

  DeviceInfo info_;
  api::Context context_;
  std::mutex mutex_;
  std::map<std::string, Build> builds_;
};

// Runs work that no driver can interrupt, such as compilation. On cancellation
// it returns at once and lets the work finish unwatched, so the work must own
// all that it uses.
void run_cancellably(std::function<void()> work, const Monitor& monitor);

}  // namespace ogive

#endif
