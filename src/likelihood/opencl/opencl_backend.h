// The person pass on an OpenCL device. The data and all per-person state stay
// there; a pass sends the parameters and fetches the sums.

#ifndef OGIVE_LIKELIHOOD_OPENCL_OPENCL_BACKEND_H
#define OGIVE_LIKELIHOOD_OPENCL_OPENCL_BACKEND_H

#include <memory>
#include <string>

#include "likelihood/person_pass.h"
#include "support/monitor.h"

namespace ogive {

// `device` is a place in list_devices(), and `kernels` the folder of sources.
std::unique_ptr<Backend> make_opencl_backend(int device,
                                             const std::string& kernels,
                                             const Monitor& monitor);

}  // namespace ogive

#endif
