#include "device/opencl.h"

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <fstream>
#include <list>
#include <memory>
#include <sstream>
#include <utility>

namespace ogive {
namespace {

struct Installation {
  DeviceList list;
  std::vector<cl::Device> handles;
  // A driver's threads do not survive a fork, so a child must leave it alone.
  int process = getpid();
};

DeviceInfo describe(const cl::Platform& platform, const cl::Device& device) {
  return {device.getInfo<CL_DEVICE_NAME>(),
          platform.getInfo<CL_PLATFORM_NAME>(),
          device.getInfo<CL_DRIVER_VERSION>(),
          (device.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_GPU) != 0,
          device.getInfo<CL_DEVICE_DOUBLE_FP_CONFIG>() != 0,
          static_cast<int>(device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>()),
          static_cast<double>(device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>()),
          static_cast<double>(device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>()),
          static_cast<double>(device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>()),
          static_cast<int>(device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>())};
}

Installation discover() {
  Installation found;
  std::vector<cl::Platform> platforms;
  found.list.status = OpenclStatus::kNoDriver;
  try {
    cl::Platform::get(&platforms);
  } catch (const cl::Error&) {
    return found;
  }
  if (platforms.empty()) return found;
  for (const cl::Platform& platform : platforms) {
    try {
      std::vector<cl::Device> devices;
      platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
      for (const cl::Device& device : devices) {
        found.list.devices.push_back(describe(platform, device));
        found.handles.push_back(device);
      }
    } catch (const cl::Error&) {
      continue;  // One broken driver must not hide the others' devices.
    }
  }
  found.list.status =
      found.handles.empty() ? OpenclStatus::kNoDevice : OpenclStatus::kReady;
  return found;
}

// OpenCL objects that last are never released: at exit the driver may be gone.
const Installation& installation() {
  static const auto* const found = new Installation(discover());
  return *found;
}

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

DeviceList list_devices() {
  if (installation().process != getpid()) return {OpenclStatus::kForked, {}};
  return installation().list;
}

Device::Device(cl::Device device, DeviceInfo info)
    : device_(std::move(device)), info_(std::move(info)), context_(device_) {}

Device& Device::open(int number) {
  static std::mutex mutex;
  static auto* const opened = new std::map<int, std::unique_ptr<Device>>();
  const DeviceInfo info = list_devices().devices.at(number);
  const std::lock_guard<std::mutex> lock(mutex);
  std::unique_ptr<Device>& device = (*opened)[number];
  if (!device) device.reset(new Device(installation().handles[number], info));
  return *device;
}

cl::CommandQueue Device::make_queue(bool timed) const {
  const cl_command_queue_properties properties =
      timed ? CL_QUEUE_PROFILING_ENABLE : 0;
  return {context_, device_, properties};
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
  const cl::Program program(context_, source);
  const auto build = [program, options, device = device_] {
    try {
      program.build(device, ("-cl-std=CL1.2 " + options).c_str());
    } catch (const cl::Error&) {
      throw std::runtime_error(
          "The OpenCL driver could not compile ogive's kernels. Update it, or "
          "use device = \"cpu\". It said:\n" +
          program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device));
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
  if (info_.platform.find("NVIDIA") == std::string::npos) return;
  begin_build(folder, files, options);
}

cl::Buffer Device::make_buffer(std::size_t bytes) const {
  if (static_cast<double>(bytes) > info_.largest_buffer) {
    throw std::runtime_error("The data need a buffer of " +
                             std::to_string(bytes >> 20) + " MB, more than " +
                             info_.name + " allows. Use device = \"cpu\".");
  }
  // OpenCL has no empty buffers.
  return {context_, CL_MEM_READ_WRITE, std::max(bytes, sizeof(double))};
}

void run_cancellably(std::function<void()> work, const Monitor& monitor) {
  await(start_work(std::move(work)), monitor);
}

double seconds_of(const cl::Event& event) {
  // NVIDIA's driver can return from a blocking copy before its event is
  // complete.
  event.wait();
  return 1e-9 * static_cast<double>(
                    event.getProfilingInfo<CL_PROFILING_COMMAND_END>() -
                    event.getProfilingInfo<CL_PROFILING_COMMAND_START>());
}

}  // namespace ogive
