// What OpenCL offers on this machine.

#ifndef OGIVE_DEVICE_DEVICES_H
#define OGIVE_DEVICE_DEVICES_H

#include <string>
#include <vector>

#include "device/api.h"

namespace ogive {

struct DeviceInfo {
  bool is_nvidia() const {
    return platform.find("NVIDIA") != std::string::npos;
  }

  api::Device handle = nullptr;
  std::string name;
  std::string platform;
  std::string driver;
  bool is_gpu = false;
  bool has_doubles = false;
  int compute_units = 0;
  int megahertz = 0;
  int capability = 0;   // NVIDIA's compute capability, times 10
  double memory = 0.0;  // bytes, as are the next two
  double largest_buffer = 0.0;
  double local_memory = 0.0;
  int largest_group = 0;
};

enum class OpenclStatus { kReady, kNoLoader, kNoDriver, kNoDevice, kForked };

struct DeviceList {
  OpenclStatus status;
  std::vector<DeviceInfo> devices;  // a device's number is its place here
};

// The first call loads the drivers.
DeviceList list_devices();

}  // namespace ogive

#endif
