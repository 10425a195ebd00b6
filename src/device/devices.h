// What OpenCL offers on this machine. Needs no OpenCL to include or to call.

#ifndef OGIVE_DEVICE_DEVICES_H
#define OGIVE_DEVICE_DEVICES_H

#include <string>
#include <vector>

namespace ogive {

struct DeviceInfo {
  std::string name;
  std::string platform;
  std::string driver;
  bool is_gpu;
  bool has_doubles;
  int compute_units;
  double memory;  // bytes, as are the next two
  double largest_buffer;
  double local_memory;
  int largest_group;
};

enum class OpenclStatus { kReady, kNotBuilt, kNoDriver, kNoDevice, kForked };

struct DeviceList {
  OpenclStatus status;
  std::vector<DeviceInfo> devices;  // a device's number is its place here
};

// The first call loads the drivers.
DeviceList list_devices();

}  // namespace ogive

#endif
