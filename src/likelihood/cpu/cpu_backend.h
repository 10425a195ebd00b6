// The person pass on the host's vector units and threads.

#ifndef OGIVE_LIKELIHOOD_CPU_CPU_BACKEND_H
#define OGIVE_LIKELIHOOD_CPU_CPU_BACKEND_H

#include <memory>

#include "likelihood/cpu/instruction_set.h"
#include "support/workers.h"

namespace ogive {

std::unique_ptr<Backend> make_cpu_backend(const InstructionSet& set,
                                          Workers& workers,
                                          const Monitor& monitor);

}  // namespace ogive

#endif
