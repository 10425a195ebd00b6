#include "device/commands.h"

namespace ogive::cl {
namespace {

constexpr api::Uint kBlocking = 1;

// Stands for a command's last argument, and then hands on its event.
class EventSlot {
 public:
  explicit EventSlot(Event* event) : event_(event) {}
  EventSlot(const EventSlot&) = delete;
  EventSlot& operator=(const EventSlot&) = delete;
  ~EventSlot() {
    if (made_ != nullptr) event_->reset(made_, api::opencl()->clReleaseEvent);
  }

  api::Event* get() { return event_ != nullptr ? &made_ : nullptr; }

 private:
  Event* event_;
  api::Event made_ = nullptr;
};

api::Ulong nanoseconds_at(const Event& event, api::Uint moment) {
  api::Ulong time = 0;
  OGIVE_CALL(clGetEventProfilingInfo, event.get(), moment, sizeof time, &time,
             nullptr);
  return time;
}

}  // namespace

void check(api::Status status, const char* function) {
  if (status == 0) return;
  throw DeviceFailure(std::string("The OpenCL device failed in ") + function +
                      " with error " + std::to_string(status) + ".");
}

void set_argument(const Kernel& kernel, api::Uint place, const Buffer& buffer) {
  const api::Memory memory = buffer.get();
  OGIVE_CALL(clSetKernelArg, kernel.get(), place, sizeof(api::Memory),
             static_cast<const void*>(&memory));
}

void set_argument(const Kernel& kernel, api::Uint place, Local local) {
  OGIVE_CALL(clSetKernelArg, kernel.get(), place, local.bytes, nullptr);
}

Kernel make_kernel(const Program& program, const char* name) {
  return {OGIVE_CREATE(clCreateKernel, program.get(), name),
          api::opencl()->clReleaseKernel};
}

double seconds_between(const Event& first, const Event& last) {
  // NVIDIA's driver can return from a blocking copy before its event is
  // complete.
  const api::Event awaited = last.get();
  OGIVE_CALL(clWaitForEvents, 1, &awaited);
  return 1e-9 * static_cast<double>(nanoseconds_at(last, api::kCommandEnd) -
                                    nanoseconds_at(first, api::kCommandStart));
}

Queue::Queue(api::Context context, api::Device device, bool timed)
    : queue_(OGIVE_CREATE(clCreateCommandQueue, context, device,
                          timed ? api::kProfiling : 0),
             api::opencl()->clReleaseCommandQueue) {}

void Queue::write(const Buffer& to, std::size_t offset, std::size_t size,
                  const void* from, Event* event) const {
  OGIVE_CALL(clEnqueueWriteBuffer, handle(), to.get(), kBlocking, offset, size,
             from, 0, nullptr, EventSlot(event).get());
}

void Queue::read(const Buffer& from, std::size_t offset, std::size_t size,
                 void* to, Event* event) const {
  OGIVE_CALL(clEnqueueReadBuffer, handle(), from.get(), kBlocking, offset, size,
             to, 0, nullptr, EventSlot(event).get());
}

double* Queue::map(const Buffer& buffer, std::size_t size) const {
  return static_cast<double*>(OGIVE_CREATE(
      clEnqueueMapBuffer, handle(), buffer.get(), kBlocking,
      api::kMapRead | api::kMapWrite, 0, size, 0, nullptr, nullptr));
}

void Queue::unmap(const Buffer& buffer, double* mapped) const {
  OGIVE_CALL(clEnqueueUnmapMemObject, handle(), buffer.get(), mapped, 0,
             nullptr, nullptr);
  finish();
}

void Queue::finish() const { OGIVE_CALL(clFinish, handle()); }

void Queue::start_write(const Buffer& to, std::size_t size, const void* from,
                        Event* event) const {
  OGIVE_CALL(clEnqueueWriteBuffer, handle(), to.get(), 0, 0, size, from, 0,
             nullptr, EventSlot(event).get());
}

void Queue::copy(const Buffer& from, const Buffer& to, std::size_t size) const {
  OGIVE_CALL(clEnqueueCopyBuffer, handle(), from.get(), to.get(), 0, 0, size, 0,
             nullptr, nullptr);
}

void Queue::launch(const Kernel& kernel, Sizes items, Sizes team,
                   Event* event) const {
  OGIVE_CALL(clEnqueueNDRangeKernel, handle(), kernel.get(), items.size(),
             nullptr, items.begin(), team.size() > 0 ? team.begin() : nullptr,
             0, nullptr, EventSlot(event).get());
}

}  // namespace ogive::cl
