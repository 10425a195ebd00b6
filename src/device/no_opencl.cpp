// Takes the place of the OpenCL sources in a build for the CPU alone.

#include <stdexcept>

#include "device/devices.h"
#include "likelihood/opencl/opencl_backend.h"

namespace ogive {

DeviceList list_devices() { return {OpenclStatus::kNotBuilt, {}}; }

std::unique_ptr<Backend> make_opencl_backend(int /*device*/,
                                             const std::string& /*kernels*/,
                                             const Monitor& /*monitor*/) {
  throw std::logic_error("This build of ogive has no OpenCL.");
}

}  // namespace ogive
