#include "device/devices.h"

#include <algorithm>

#include "device/commands.h"
#include "support/system.h"

namespace ogive {
namespace {

struct Installation {
  DeviceList list;
  // A driver's threads do not survive a fork, so a child must leave it alone.
  int process = process_id();
};

// It is 0 if the device does not say.
template <class Number>
Number number_of(api::Device device, api::Uint what) {
  Number value = 0;
  const api::Status status = api::opencl()->clGetDeviceInfo(
      device, what, sizeof value, &value, nullptr);
  return status == 0 ? value : 0;
}

DeviceInfo describe(api::Platform platform, api::Device device) {
  const api::Opencl& opencl = *api::opencl();
  const auto count = [device](api::Uint what) {
    return static_cast<int>(number_of<api::Uint>(device, what));
  };
  const auto bytes = [device](api::Uint what) {
    return static_cast<double>(number_of<api::Ulong>(device, what));
  };
  DeviceInfo info;
  info.handle = device;
  info.name = cl::text_of(opencl.clGetDeviceInfo, device, api::kDeviceName);
  info.platform =
      cl::text_of(opencl.clGetPlatformInfo, platform, api::kPlatformName);
  info.driver =
      cl::text_of(opencl.clGetDeviceInfo, device, api::kDriverVersion);
  info.is_gpu =
      (number_of<api::Ulong>(device, api::kDeviceType) & api::kGpu) != 0;
  info.has_doubles = number_of<api::Ulong>(device, api::kDoubles) != 0;
  info.compute_units = std::max(count(api::kComputeUnits), 1);
  info.megahertz = count(api::kMegahertz);
  if (info.is_nvidia()) {
    info.capability = 10 * count(api::kNvidiaMajor) + count(api::kNvidiaMinor);
  }
  info.memory = bytes(api::kGlobalMemory);
  info.largest_buffer = bytes(api::kLargestBuffer);
  info.local_memory = bytes(api::kLocalMemory);
  info.largest_group = std::max(
      static_cast<int>(number_of<api::Size>(device, api::kLargestGroup)), 1);
  return info;
}

// What a function lists after these arguments, or nothing if it fails: one
// broken driver must not hide the others' devices.
template <class Handle, class Function, class... Arguments>
std::vector<Handle> listed_by(Function function, Arguments... arguments) {
  api::Uint count = 0;
  if (function(arguments..., 0, nullptr, &count) != 0) return {};
  std::vector<Handle> handles(count);
  if (function(arguments..., count, handles.data(), nullptr) != 0) return {};
  return handles;
}

DeviceList discover() {
  const api::Opencl* opencl = api::opencl();
  if (opencl == nullptr) return {OpenclStatus::kNoLoader, {}};
  const auto platforms = listed_by<api::Platform>(opencl->clGetPlatformIDs);
  if (platforms.empty()) return {OpenclStatus::kNoDriver, {}};
  std::vector<DeviceInfo> devices;
  for (api::Platform platform : platforms) {
    for (api::Device device : listed_by<api::Device>(
             opencl->clGetDeviceIDs, platform, api::kAllDevices)) {
      devices.push_back(describe(platform, device));
    }
  }
  return {devices.empty() ? OpenclStatus::kNoDevice : OpenclStatus::kReady,
          devices};
}

}  // namespace

DeviceList list_devices() {
  static const Installation found = {discover()};
  if (found.process != process_id()) return {OpenclStatus::kForked, {}};
  return found.list;
}

}  // namespace ogive
