#include "device/opencl.h"

#include <algorithm>
#include <chrono>
#include <fstream>
#include <list>
#include <memory>
#include <sstream>
#include <utility>

namespace ogive {
namespace {

std::string read_file(const std::string& path) {
  std::ostringstream text;
  if (!(text << std::ifstream(path).rdbuf())) {
    throw std::runtime_error("Cannot read " + path + ". Reinstall ogive.");
  }
  return text.str();
}

using Work = std::shared_future<void>;

bool ends_within(const Work& work, int milliseconds) {
  return work.wait_for(std::chrono::milliseconds(milliseconds)) ==
         std::future_status::ready;
}

bool has_failed(const Work& work) {
  try {
    if (ends_within(work, 0)) work.get();
    return false;
  } catch (const std::exception&) {
    return true;
  }
}

// Destroying a future waits for it, so the process outlives unwatched work.
Work start_work(std::function<void()> function) {
  static std::list<Work> started;
  static std::mutex mutex;
  // A future would keep the function, and all that it owns, after its end.
  auto run = [function = std::move(function)]() mutable {
    std::exchange(function, nullptr)();
  };
  const std::lock_guard<std::mutex> lock(mutex);
  started.remove_if([](const Work& work) { return ends_within(work, 0); });
  return started.emplace_back(std::async(std::launch::async, std::move(run)));
}

void await(const Work& work, const Monitor& monitor) {
  while (!ends_within(work, 20)) {
    if (monitor.cancelled()) throw Cancelled();
  }
  work.get();
}

}  // namespace

Device::Device(DeviceInfo info)
    : info_(std::move(info)),
      context_(OGIVE_CREATE(clCreateContext, nullptr, 1, &info_.handle, nullptr,
                            nullptr)) {}

// OpenCL objects that last are never released: at exit the driver may be gone.
Device& Device::open(int number) {
  static std::mutex mutex;
  static auto* const opened = new std::map<int, std::unique_ptr<Device>>();
  const DeviceInfo info = list_devices().devices.at(number);
  const std::lock_guard<std::mutex> lock(mutex);
  std::unique_ptr<Device>& device = (*opened)[number];
  if (!device) device.reset(new Device(info));
  return *device;
}

Device::Build Device::begin_build(const std::string& folder,
                                  const std::vector<std::string>& files,
                                  const std::string& options) {
  std::string key = options;
  for (const std::string& file : files) key += " " + file;
  const std::lock_guard<std::mutex> lock(mutex_);
  const auto found = builds_.find(key);
  if (found != builds_.end() && !has_failed(found->second.done)) {
    return found->second;
  }

  std::string source;
  for (const std::string& file : files)
    source += read_file(folder + "/" += file);
  const char* text = source.c_str();
  const cl::Program program(
      OGIVE_CREATE(clCreateProgramWithSource, context_, 1, &text, nullptr),
      api::opencl()->clReleaseProgram);
  const auto build = [program, flags = "-cl-std=CL1.2 " + options,
                      device = info_.handle] {
    const api::Opencl& opencl = *api::opencl();
    if (opencl.clBuildProgram(program.get(), 1, &device, flags.c_str(), nullptr,
                              nullptr) != 0) {
      throw DeviceFailure(
          "The OpenCL driver could not compile ogive's kernels. It said:\n" +
          cl::text_of(opencl.clGetProgramBuildInfo, program.get(), device,
                      api::kBuildLog));
    }
  };
  return builds_[key] = {program, start_work(build)};
}

cl::Program Device::program(const std::string& folder,
                            const std::vector<std::string>& files,
                            const std::string& options,
                            const Monitor& monitor) {
  const Build build = begin_build(folder, files, options);
  await(build.done, monitor);
  return build.program;
}

void Device::expect_program(const std::string& folder,
                            const std::vector<std::string>& files,
                            const std::string& options) {
  // PoCL gains nothing by it, and Oclgrind crashes.
  if (info_.is_nvidia()) begin_build(folder, files, options);
}

cl::Buffer Device::make_buffer(std::size_t bytes) const {
  if (static_cast<double>(bytes) > info_.largest_buffer) {
    throw DeviceFailure("The data need a buffer of " +
                        std::to_string(bytes >> 20) + " MB, more than " +
                        info_.name + " allows.");
  }
  // OpenCL has no empty buffers.
  return {OGIVE_CREATE(clCreateBuffer, context_, api::kReadWrite,
                       std::max(bytes, sizeof(double)), nullptr),
          api::opencl()->clReleaseMemObject};
}

cl::Buffer Device::make_staging(std::size_t bytes) const {
  return {
      OGIVE_CREATE(clCreateBuffer, context_, api::kPageLocked, bytes, nullptr),
      api::opencl()->clReleaseMemObject};
}

void run_cancellably(std::function<void()> work, const Monitor& monitor) {
  await(start_work(std::move(work)), monitor);
}

}  // namespace ogive
