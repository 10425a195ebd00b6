#include "likelihood/opencl/opencl_backend.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "device/opencl.h"
#include "likelihood/opencl/geometry.h"
#include "support/rendezvous.h"

namespace ogive {
namespace {

// In the order of TaskKind.
constexpr std::array<const char*, kTaskKinds> kTaskNames = {
    "redraw_task", "sample_task", "integrate_task", "respond_task",
    "fit_sites"};
constexpr std::size_t kOrderDoubles = sizeof(Order) / sizeof(double);

// What a pass and its back end share.
struct Session {
  Device& device;
  std::string kernel_folder;
  const Monitor& monitor;
  DeviceSeconds seconds;
};

// The commands of one launch.
struct LaunchEvents {
  void book(DeviceSeconds& seconds) const {
    if (read() == nullptr) return;
    seconds.transfer += seconds_of(write) + seconds_of(read);
    seconds.kernels += seconds_of(work) + seconds_of(add);
  }

  cl::Event write;
  cl::Event work;
  cl::Event add;
  cl::Event read;
};

struct Request {
  TaskKind kind;
  Order order;
  const double* parameters;
  double* sums;
};

struct Kernels {
  cl::Kernel run_chunk;
  cl::Kernel add_chunks;
};

// The chains' passes go to the device together, in one launch: NVIDIA's driver
// takes separate queues in turn, and a launch costs more than a small pass.
class OpenclPass : public PersonPass {
 public:
  OpenclPass(Session& session, const Geometry& geometry, const Design& design,
             const People& people, int replicates, int chains)
      : PersonPass(
            Layout(design, replicates, geometry.slices),
            Tiling(design, people, geometry.lanes, geometry.tiles_per_chunk)),
        session_(session),
        geometry_(geometry),
        estimator_(design.estimator),
        groups_(design.groups),
        rendezvous_(chains),
        queue_(session.device.make_queue()),
        lists_(upload(layout_.lists)),
        chunks_(upload(tiling_.chunks)),
        group_start_(upload(tiling_.group_start)),
        codes_(upload(tiling_.codes)),
        values_(upload(tiling_.values)),
        sites_(doubles(size_of(Store::kSites))),
        casewise_(doubles(size_of(Store::kCasewise))),
        auxiliaries_(doubles(chains * size_of(Store::kAuxiliaries))),
        orders_(doubles(chains * order_size())),
        chunk_sums_(doubles(chains * chunk_count() * shape().slots.sums)),
        totals_(doubles(chains * sum_count())) {
    if (!geometry.local_scratch) {
      scratch_ = session.device.make_buffer(chains * chunk_count() *
                                            geometry.scratch_bytes());
    }
    const std::size_t bytes =
        chains * (order_size() + sum_count()) * sizeof(double);
    staging_ = {session.device.context(), CL_MEM_ALLOC_HOST_PTR, bytes};
    staged_orders_ = static_cast<double*>(queue_.enqueueMapBuffer(
        staging_, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes));
    staged_sums_ = staged_orders_ + chains * order_size();
  }

  ~OpenclPass() override {
    try {
      queue_.enqueueUnmapMemObject(staging_, staged_orders_);
      queue_.finish();
      events_.book(session_.seconds);
    } catch (const cl::Error&) {
      // The device has failed, and the call that met the failure reports it.
      return;
    }
  }

  OpenclPass(const OpenclPass&) = delete;
  OpenclPass& operator=(const OpenclPass&) = delete;

  void run(int chain, TaskKind kind, const Task& task, const double* parameters,
           double* sums) override {
    rendezvous_.submit(
        chain, {kind, {task, static_cast<key_type>(chain)}, parameters, sums},
        [this](std::vector<Request>& requests) {
          explaining_failures([&] { serve(requests); });
        });
  }

 private:
  std::size_t team() const { return geometry_.team(); }
  std::size_t chunk_count() const { return tiling_.chunks.size(); }
  std::size_t sum_count() const { return groups_ * shape().slots.sums; }
  std::size_t order_size() const {
    return kOrderDoubles + groups_ * shape().slots.parameters;
  }

  cl::Buffer doubles(std::size_t count) const {
    return session_.device.make_buffer(count * sizeof(double));
  }

  void send(const cl::Buffer& buffer, std::size_t offset, const void* data,
            std::size_t bytes) {
    cl::Event event;
    queue_.enqueueWriteBuffer(buffer, CL_TRUE, offset, bytes, data, nullptr,
                              &event);
    session_.seconds.transfer += seconds_of(event);
  }

  template <class T>
  cl::Buffer upload(const std::vector<T>& data) {
    cl::Buffer buffer = session_.device.make_buffer(data.size() * sizeof(T));
    send(buffer, 0, data.data(), data.size() * sizeof(T));
    return buffer;
  }

  cl::Kernel bind_task(const cl::Program& program,
                       const cl::Buffer& chunks) const {
    const auto bind = [&](const auto& scratch) {
      return bind_kernel(program, "run_chunk", shape(), cl_ulong{order_size()},
                         cl_ulong{size_of(Store::kAuxiliaries)}, lists_, chunks,
                         orders_, codes_, values_, sites_, auxiliaries_,
                         casewise_, chunk_sums_, scratch);
    };
    return geometry_.local_scratch ? bind(cl::Local(geometry_.scratch_bytes()))
                                   : bind(scratch_);
  }

  // Some drivers finish compiling a kernel when it is first launched. A launch
  // on an empty chunk books that as compilation, and can be interrupted.
  void rehearse(const cl::Program& program) {
    const cl::Buffer empty = upload(std::vector<Chunk>(1));
    const Order order{};
    send(orders_, 0, &order, sizeof order);
    const std::vector<cl::Buffer> held = {
        empty,  lists_,    orders_,      codes_,      values_,
        sites_, casewise_, auxiliaries_, chunk_sums_, scratch_};
    run_cancellably(
        [held, queue = session_.device.make_queue(),
         kernel = bind_task(program, empty), team = team()] {
          queue.enqueueNDRangeKernel(kernel, cl::NullRange, team, team);
          queue.finish();
        },
        session_.monitor);
  }

  // Each task is a program of its own, so that a job compiles only what it
  // runs.
  const Kernels& kernels_for(TaskKind kind) {
    const auto number = static_cast<std::size_t>(kind);
    Kernels& kernels = kernels_[number];
    if (kernels.run_chunk() != nullptr) return kernels;
    Stopwatch stopwatch;
    const cl::Program program = session_.device.program(
        session_.kernel_folder,
        {"dialect.cl", "shape.h", "normal.h", "random.h", "tile.h", "answers.h",
         "sites.h",
         estimator_ == Estimator::kScores ? "scores.h" : "sequential.h",
         "tasks.h", "kernels.cl"},
        geometry_.options() + " -DTASK=" + kTaskNames[number],
        session_.monitor);
    rehearse(program);
    session_.seconds.compilation += stopwatch.lap();
    kernels = {bind_task(program, chunks_),
               bind_kernel(program, "add_chunks", shape().slots.sums,
                           group_start_, chunk_sums_, totals_)};
    return kernels;
  }

  // One launch for each kind of task that is asked for.
  void serve(std::vector<Request>& requests) {
    for (auto first = requests.begin(); first != requests.end();) {
      const auto end = std::partition(
          first, requests.end(),
          [kind = first->kind](const Request& r) { return r.kind == kind; });
      launch(&*first, end - first);
      first = end;
    }
  }

  void launch(const Request* requests, std::size_t count) {
    const Kernels& kernels = kernels_for(requests[0].kind);
    for (std::size_t i = 0; i < count; ++i) {
      double* order = staged_orders_ + i * order_size();
      std::memcpy(order, &requests[i].order, sizeof(Order));
      std::copy_n(requests[i].parameters, order_size() - kOrderDoubles,
                  order + kOrderDoubles);
    }
    const LaunchEvents previous = std::exchange(events_, {});
    const std::size_t adders =
        (shape().slots.sums - 1) / geometry_.sums_at_once() + 1;
    queue_.enqueueWriteBuffer(orders_, CL_FALSE, 0,
                              count * order_size() * sizeof(double),
                              staged_orders_, nullptr, &events_.write);
    queue_.enqueueNDRangeKernel(kernels.run_chunk, cl::NullRange,
                                {chunk_count() * team(), count}, {team(), 1},
                                nullptr, &events_.work);
    queue_.enqueueNDRangeKernel(kernels.add_chunks, cl::NullRange,
                                {adders * team(), count, groups_},
                                {team(), 1, 1}, nullptr, &events_.add);
    // The host would only wait now, so it books the previous launch.
    previous.book(session_.seconds);
    queue_.enqueueReadBuffer(totals_, CL_TRUE, 0,
                             count * sum_count() * sizeof(double), staged_sums_,
                             nullptr, &events_.read);
    for (std::size_t i = 0; i < count; ++i) {
      std::copy_n(staged_sums_ + i * sum_count(), sum_count(),
                  requests[i].sums);
    }
  }

  // A store's buffer, and the byte at which this chain's part starts.
  std::pair<cl::Buffer, std::size_t> place_of(int chain, Store store) const {
    if (store == Store::kAuxiliaries)
      return {auxiliaries_, chain * bytes_of(store)};
    return {store == Store::kSites ? sites_ : casewise_, 0};
  }

  std::size_t bytes_of(Store store) const {
    return size_of(store) * sizeof(double);
  }

  void copy_out(int chain, Store store, double* tiles) override {
    explaining_failures([&] {
      const auto [buffer, offset] = place_of(chain, store);
      cl::Event event;
      queue_.enqueueReadBuffer(buffer, CL_TRUE, offset, bytes_of(store), tiles,
                               nullptr, &event);
      session_.seconds.transfer += seconds_of(event);
    });
  }

  void copy_in(int chain, Store store, const double* tiles) override {
    explaining_failures([&] {
      const auto [buffer, offset] = place_of(chain, store);
      send(buffer, offset, tiles, bytes_of(store));
    });
  }

  Session& session_;
  Geometry geometry_;
  Estimator estimator_;
  std::size_t groups_;
  Rendezvous<Request> rendezvous_;
  cl::CommandQueue queue_;
  cl::Buffer lists_;
  cl::Buffer chunks_;
  cl::Buffer group_start_;
  cl::Buffer codes_;
  cl::Buffer values_;
  cl::Buffer sites_;
  cl::Buffer casewise_;
  cl::Buffer auxiliaries_;  // for each chain
  // These have room for an order from each chain.
  cl::Buffer orders_;
  cl::Buffer chunk_sums_;
  cl::Buffer totals_;
  cl::Buffer scratch_;
  // Page-locked host memory, which the device reaches without a further copy.
  cl::Buffer staging_;
  double* staged_orders_ = nullptr;
  double* staged_sums_ = nullptr;
  std::array<Kernels, kTaskKinds> kernels_;
  LaunchEvents events_;
};

class OpenclBackend : public Backend {
 public:
  explicit OpenclBackend(Session session) : session_(std::move(session)) {}

  std::unique_ptr<PersonPass> make_pass(const Design& design,
                                        const People& people, int replicates,
                                        int chains) override {
    const Geometry geometry(session_.device.info(), design, people.size,
                            replicates);
    return explaining_failures([&] {
      return std::make_unique<OpenclPass>(session_, geometry, design, people,
                                          replicates, chains);
    });
  }

  DeviceSeconds seconds() const override { return session_.seconds; }

 private:
  Session session_;
};

}  // namespace

std::unique_ptr<Backend> make_opencl_backend(int device,
                                             const std::string& kernels,
                                             const Monitor& monitor) {
  return explaining_failures([&] {
    return std::make_unique<OpenclBackend>(
        Session{Device::open(device), kernels, monitor, {}});
  });
}

}  // namespace ogive
