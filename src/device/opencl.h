// OpenCL contexts, compiled programs and event timing.

#ifndef OGIVE_DEVICE_OPENCL_H
#define OGIVE_DEVICE_OPENCL_H

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#include <CL/opencl.hpp>
#include <functional>
#include <future>
#include <map>
#include <mutex>
#include <stdexcept>
#include <string>
#include <vector>

#include "device/devices.h"
#include "support/monitor.h"

namespace ogive {

// One device's context and programs, which last as long as the process.
class Device {
 public:
  static Device& open(int number);

  const DeviceInfo& info() const { return info_; }
  const cl::Context& context() const { return context_; }
  // An in-order queue. One whose events are timed is slower.
  cl::CommandQueue make_queue(bool timed = true) const;

  // Builds these files of a folder, one after the other, as one program.
  cl::Program program(const std::string& folder,
                      const std::vector<std::string>& files,
                      const std::string& options, const Monitor& monitor);
  // Starts that build on another thread, if the driver is known to run several
  // at once.
  void expect_program(const std::string& folder,
                      const std::vector<std::string>& files,
                      const std::string& options);

  // Throws, with the remedy, if the device cannot hold that many bytes in one
  // buffer.
  cl::Buffer make_buffer(std::size_t bytes) const;

 private:
  struct Build {
    cl::Program program;
    std::shared_future<void> done;
  };

  Device(cl::Device device, DeviceInfo info);
  Build begin_build(const std::string& folder,
                    const std::vector<std::string>& files,
                    const std::string& options);

  cl::Device device_;
  DeviceInfo info_;
  cl::Context context_;
  std::mutex mutex_;
  std::map<std::string, Build> builds_;
};

// A program's kernel, with these arguments. It does not keep their buffers
// alive.
template <class... Arguments>
cl::Kernel bind_kernel(const cl::Program& program, const char* name,
                       const Arguments&... arguments) {
  cl::Kernel kernel(program, name);
  cl_uint place = 0;
  (kernel.setArg(place++, arguments), ...);
  return kernel;
}

// Runs work that no driver can interrupt, such as compilation. On cancellation
// it returns at once and lets the work finish unwatched, so the work must own
// all that it uses.
void run_cancellably(std::function<void()> work, const Monitor& monitor);

// How long the device spent on a command, without any wait before it.
double seconds_of(const cl::Event& event);

// Calls `work`, and gives any OpenCL failure a message that a user can act on.
template <class Work>
auto explaining_failures(Work work) {
  try {
    return work();
  } catch (const cl::Error& error) {
    throw std::runtime_error(
        std::string("The OpenCL device failed in ") + error.what() +
        " with error " + std::to_string(error.err()) +
        ". Check its driver and free memory, or use device = \"cpu\".");
  }
}

}  // namespace ogive

#endif
