// OpenCL's objects, with shared ownership, and the commands of a queue. Every
// failure is thrown as a DeviceFailure.

#ifndef OGIVE_DEVICE_COMMANDS_H
#define OGIVE_DEVICE_COMMANDS_H

#include <initializer_list>
#include <memory>
#include <string>

#include "device/api.h"
#include "support/failure.h"

namespace ogive::cl {

using Buffer = std::shared_ptr<_cl_mem>;
using Program = std::shared_ptr<_cl_program>;
using Kernel = std::shared_ptr<_cl_kernel>;
using Event = std::shared_ptr<_cl_event>;
using Sizes = std::initializer_list<std::size_t>;

void check(api::Status status, const char* function);

// Calls a function of the API that returns its status.
#define OGIVE_CALL(function, ...) \
  cl::check(api::opencl()->function(__VA_ARGS__), #function)

// Calls a function of the API whose last argument takes its status.
#define OGIVE_CREATE(function, ...) \
  cl::create(api::opencl()->function, #function, __VA_ARGS__)

template <class Function, class... Arguments>
auto create(Function function, const char* name, Arguments... arguments) {
  api::Status status = 0;
  const auto result = function(arguments..., &status);
  check(status, name);
  return result;
}

// What one of the API's clGet...Info functions says after these arguments, or
// nothing if it fails.
template <class Function, class... Arguments>
std::string text_of(Function function, Arguments... arguments) {
  std::size_t size = 0;
  if (function(arguments..., 0, nullptr, &size) != 0) return {};
  std::string text(size + 1, '\0');
  function(arguments..., size, text.data(), nullptr);
  text.resize(text.find('\0'));
  return text;
}

// A kernel's argument that is this many bytes of local memory.
struct Local {
  std::size_t bytes;
};

void set_argument(const Kernel& kernel, api::Uint place, const Buffer& buffer);
void set_argument(const Kernel& kernel, api::Uint place, Local local);
template <class Plain>
void set_argument(const Kernel& kernel, api::Uint place, const Plain& value) {
  OGIVE_CALL(clSetKernelArg, kernel.get(), place, sizeof value, &value);
}

// The kernel does not keep the buffers among them alive.
template <class... Arguments>
void set_arguments(const Kernel& kernel, const Arguments&... arguments) {
  api::Uint place = 0;
  (set_argument(kernel, place++, arguments), ...);
}

Kernel make_kernel(const Program& program, const char* name);

template <class... Arguments>
Kernel bind_kernel(const Program& program, const char* name,
                   const Arguments&... arguments) {
  Kernel kernel = make_kernel(program, name);
  set_arguments(kernel, arguments...);
  return kernel;
}

// On the device's clock, from the start of one command to the end of another.
double seconds_between(const Event& first, const Event& last);
inline double seconds_of(const Event& event) {
  return seconds_between(event, event);
}

// An in-order queue. Offsets and sizes count bytes, and a command sets the
// `event` that it is given.
class Queue {
 public:
  // One whose events are `timed` is slower.
  Queue(api::Context context, api::Device device, bool timed);

  api::Queue handle() const { return queue_.get(); }

  // These wait for the command to end.
  void write(const Buffer& to, std::size_t offset, std::size_t size,
             const void* from, Event* event = nullptr) const;
  void read(const Buffer& from, std::size_t offset, std::size_t size, void* to,
            Event* event = nullptr) const;
  double* map(const Buffer& buffer, std::size_t size) const;
  void unmap(const Buffer& buffer, double* mapped) const;
  void finish() const;

  // These do not.
  void start_write(const Buffer& to, std::size_t size, const void* from,
                   Event* event) const;
  void copy(const Buffer& from, const Buffer& to, std::size_t size) const;
  // Without a `team`, the driver chooses the work-group's size.
  void launch(const Kernel& kernel, Sizes items, Sizes team = {},
              Event* event = nullptr) const;

 private:
  std::shared_ptr<_cl_command_queue> queue_;
};

}  // namespace ogive::cl

#endif
