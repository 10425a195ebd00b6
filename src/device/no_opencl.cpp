// Takes the place of the OpenCL sources in a build for the CPU alone.

#include <stdexcept>

#include "augmented/cells.h"
#include "device/benchmark.h"
#include "device/devices.h"
#include "likelihood/opencl/opencl_backend.h"

namespace ogive {
namespace {

[[noreturn]] void refuse() {
  throw std::logic_error("This build of ogive has no OpenCL.");
}

}  // namespace

DeviceList list_devices() { return {OpenclStatus::kNotBuilt, {}}; }

std::unique_ptr<Backend> make_opencl_backend(int /*device*/,
                                             const std::string& /*kernels*/,
                                             const Monitor& /*monitor*/) {
  refuse();
}

std::unique_ptr<CellPass> make_opencl_cell_pass(const Cells& /*cells*/,
                                                int /*device*/,
                                                const std::string& /*kernels*/,
                                                const Monitor& /*monitor*/) {
  refuse();
}

std::vector<Measurement> measure(Trial&& /*trial*/,
                                 const Monitor& /*monitor*/) {
  refuse();
}

}  // namespace ogive
