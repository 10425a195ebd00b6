// The error after which the same work may succeed on the CPU.

#ifndef OGIVE_SUPPORT_FAILURE_H
#define OGIVE_SUPPORT_FAILURE_H

#include <stdexcept>

namespace ogive {

// call_engine() in R knows it by this name, and adds the remedy.
class DeviceFailure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace ogive

#endif
