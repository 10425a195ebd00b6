// The threads and the back end of one job.

#ifndef OGIVE_LIKELIHOOD_HARDWARE_H
#define OGIVE_LIKELIHOOD_HARDWARE_H

#include <algorithm>
#include <memory>
#include <string>

#include "likelihood/cpu/cpu_backend.h"
#include "likelihood/opencl/opencl_backend.h"
#include "support/random.h"
#include "support/workers.h"

namespace ogive {

struct HardwareChoice {
  int device;  // a place in list_devices(), or -1 for the CPU
  std::string instruction_set;
  int threads;
  std::string kernel_folder;
};

struct Hardware {
  // Beside a device, threads beyond one a chain would have nothing to do.
  Hardware(const HardwareChoice& choice, int chains, Monitor& monitor)
      : workers(choice.device < 0 ? choice.threads
                                  : std::min(choice.threads, chains),
                chains, monitor),
        backend(
            choice.device < 0
                ? make_cpu_backend(find_instruction_set(choice.instruction_set),
                                   workers, monitor)
                : make_opencl_backend(choice.device, choice.kernel_folder,
                                      monitor)) {}

  Workers workers;
  std::unique_ptr<Backend> backend;
};

}  // namespace ogive

#endif
