#include "likelihood/opencl/opencl_backend.h"

#include <algorithm>
#include <array>
#include <utility>

#include "device/opencl.h"
#include "likelihood/opencl/geometry.h"

namespace ogive {
namespace {

// In the order of TaskKind.
constexpr std::array<const char*, kTaskKinds> kTaskNames = {
    "redraw_task", "sample_task", "integrate_task", "fit_sites"};

template <class... Arguments>
cl::Kernel bind_kernel(const cl::Program& program, const char* name,
                       const Arguments&... arguments) {
  cl::Kernel kernel(program, name);
  cl_uint place = 0;
  (kernel.setArg(place++, arguments), ...);
  return kernel;
}

// What a pass and its back end share.
struct Session {
  Device& device;
  std::string kernel_folder;
  const Monitor& monitor;
  DeviceSeconds seconds;
};

// The commands of one pass.
struct PassEvents {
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

// One chain's own part of the device. Chains have separate queues, so their
// kernels run side by side and none waits for another's trajectory.
struct Stream {
  cl::CommandQueue queue;
  cl::Buffer parameters;
  cl::Buffer auxiliaries;
  cl::Buffer chunk_sums;
  cl::Buffer totals;
  cl::Buffer scratch;
  // Page-locked host memory, which the device reaches without a further copy.
  cl::Buffer staging;
  double* staged = nullptr;
  std::array<cl::Kernel, kTaskKinds> kernels;
  cl::Kernel add_chunks;
  PassEvents events;
  DeviceSeconds seconds;
};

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
        streams_(chains) {
    for (Stream& stream : streams_) open(stream);
    lists_ = upload(layout_.lists);
    chunks_ = upload(tiling_.chunks);
    group_start_ = upload(tiling_.group_start);
    codes_ = upload(tiling_.codes);
    values_ = upload(tiling_.values);
    sites_ = doubles(size_of(Store::kSites));
    casewise_ = doubles(size_of(Store::kCasewise));
  }

  ~OpenclPass() override {
    for (const Stream& stream : streams_) {
      try {
        stream.queue.enqueueUnmapMemObject(stream.staging, stream.staged);
        stream.queue.finish();
        stream.events.book(session_.seconds);
      } catch (const cl::Error&) {
        // The device has failed, and the call that met the failure reports it.
        continue;
      }
      session_.seconds.transfer += stream.seconds.transfer;
      session_.seconds.kernels += stream.seconds.kernels;
    }
  }

  OpenclPass(const OpenclPass&) = delete;
  OpenclPass& operator=(const OpenclPass&) = delete;

  void run(int chain, TaskKind kind, const Task& task, const double* parameters,
           double* sums) override {
    explaining_failures([&] {
      Stream& stream = streams_[chain];
      cl::Kernel& kernel = kernel_for(stream, kind);
      kernel.setArg(0, task);
      double* staged_sums = stream.staged + parameter_count();
      std::copy_n(parameters, parameter_count(), stream.staged);
      const PassEvents previous = std::exchange(stream.events, {});
      PassEvents& events = stream.events;
      const bool timed = !getenv("OGIVE_UNTIMED");
      stream.queue.enqueueWriteBuffer(
          stream.parameters, CL_FALSE, 0, parameter_count() * sizeof(double),
          stream.staged, nullptr, timed ? &events.write : nullptr);
      stream.queue.enqueueNDRangeKernel(
          kernel, cl::NullRange, tiling_.chunks.size() * team(), team(),
          nullptr, timed ? &events.work : nullptr);
      stream.queue.enqueueNDRangeKernel(
          stream.add_chunks, cl::NullRange,
          {((shape().slots.sums - 1) / geometry_.sums_at_once() + 1) * team(),
           groups_},
          {team(), 1}, nullptr, timed ? &events.add : nullptr);
      // The host would only wait now, so it books the previous pass.
      if (getenv("OGIVE_FLUSH")) stream.queue.flush();
      previous.book(stream.seconds);
      stream.queue.enqueueReadBuffer(stream.totals, CL_TRUE, 0,
                                     sum_count() * sizeof(double), staged_sums,
                                     nullptr, timed ? &events.read : nullptr);
      std::copy_n(staged_sums, sum_count(), sums);
    });
  }

 private:
  std::size_t team() const { return geometry_.team(); }
  std::size_t parameter_count() const {
    return groups_ * shape().slots.parameters;
  }
  std::size_t sum_count() const { return groups_ * shape().slots.sums; }

  cl::Buffer doubles(std::size_t count) const {
    return session_.device.make_buffer(count * sizeof(double));
  }

  void send(Stream& stream, const cl::Buffer& buffer, const void* data,
            std::size_t bytes) {
    cl::Event event;
    stream.queue.enqueueWriteBuffer(buffer, CL_TRUE, 0, bytes, data, nullptr,
                                    &event);
    stream.seconds.transfer += seconds_of(event);
  }

  template <class T>
  cl::Buffer upload(const std::vector<T>& data) {
    cl::Buffer buffer = session_.device.make_buffer(data.size() * sizeof(T));
    send(streams_[0], buffer, data.data(), data.size() * sizeof(T));
    return buffer;
  }

  void open(Stream& stream) {
    const std::size_t chunks = tiling_.chunks.size();
    stream.queue = session_.device.make_queue();
    stream.parameters = doubles(parameter_count());
    stream.auxiliaries = doubles(size_of(Store::kAuxiliaries));
    stream.chunk_sums = doubles(chunks * shape().slots.sums);
    stream.totals = doubles(sum_count());
    if (!geometry_.local_scratch) {
      stream.scratch =
          session_.device.make_buffer(chunks * geometry_.scratch_bytes());
    }
    const std::size_t bytes =
        (parameter_count() + sum_count()) * sizeof(double);
    stream.staging = {session_.device.context(), CL_MEM_ALLOC_HOST_PTR, bytes};
    stream.staged = static_cast<double*>(stream.queue.enqueueMapBuffer(
        stream.staging, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes));
  }

  cl::Kernel bind_task(const Stream& stream, int kind,
                       const cl::Buffer& chunks) const {
    const auto bind = [&](const auto& scratch) {
      return bind_kernel(programs_[kind], "run_chunk", Task{}, shape(), lists_,
                         chunks, stream.parameters, codes_, values_, sites_,
                         stream.auxiliaries, casewise_, stream.chunk_sums,
                         scratch);
    };
    return geometry_.local_scratch ? bind(cl::Local(geometry_.scratch_bytes()))
                                   : bind(stream.scratch);
  }

  // Some drivers finish compiling a kernel when it is first launched. A launch
  // on an empty chunk books that as compilation, and can be interrupted.
  void rehearse(const Stream& stream, int kind) {
    std::vector<Chunk> nothing(tiling_.chunks.size(), Chunk{});
    const cl::Buffer empty(session_.device.context(), CL_MEM_COPY_HOST_PTR,
                           nothing.size() * sizeof(Chunk), nothing.data());
    const cl::CommandQueue queue = session_.device.make_queue();
    const std::vector<cl::Buffer> held = {empty,
                                          lists_,
                                          stream.parameters,
                                          codes_,
                                          values_,
                                          sites_,
                                          casewise_,
                                          stream.auxiliaries,
                                          stream.chunk_sums,
                                          stream.scratch};
    run_cancellably(
        [queue, held, kernel = bind_task(stream, kind, empty), team = team(),
         size = nothing.size() * team()] {
          queue.enqueueNDRangeKernel(kernel, cl::NullRange, size, team);
          queue.finish();
        },
        session_.monitor);
  }

  // Each task is a program of its own, so that a job compiles only what it
  // runs.
  void compile(const Stream& stream, int kind) {
    const std::lock_guard<std::mutex> lock(mutex_);
    if (programs_[kind]() != nullptr) return;
    Stopwatch stopwatch;
    programs_[kind] = session_.device.program(
        session_.kernel_folder,
        {"dialect.cl", "shape.h", "normal.h", "random.h", "tile.h", "answers.h",
         "sites.h",
         estimator_ == Estimator::kScores ? "scores.h" : "sequential.h",
         "tasks.h", "kernels.cl"},
        geometry_.options() + " -DTASK=" + kTaskNames[kind], session_.monitor);
    rehearse(stream, kind);
    session_.seconds.compilation += stopwatch.lap();
  }

  cl::Kernel& kernel_for(Stream& stream, TaskKind task_kind) {
    const int kind = static_cast<int>(task_kind);
    if (stream.kernels[kind]() == nullptr) {
      compile(stream, kind);
      stream.kernels[kind] = bind_task(stream, kind, chunks_);
      stream.add_chunks =
          bind_kernel(programs_[kind], "add_chunks", shape().slots.sums,
                      group_start_, stream.chunk_sums, stream.totals);
    }
    return stream.kernels[kind];
  }

  const cl::Buffer& buffer_of(int chain, Store store) const {
    if (store == Store::kAuxiliaries) return streams_[chain].auxiliaries;
    return store == Store::kSites ? sites_ : casewise_;
  }

  void copy_out(int chain, Store store, double* tiles) override {
    explaining_failures([&] {
      cl::Event event;
      streams_[chain].queue.enqueueReadBuffer(
          buffer_of(chain, store), CL_TRUE, 0, size_of(store) * sizeof(double),
          tiles, nullptr, &event);
      streams_[chain].seconds.transfer += seconds_of(event);
    });
  }

  void copy_in(int chain, Store store, const double* tiles) override {
    explaining_failures([&] {
      send(streams_[chain], buffer_of(chain, store), tiles,
           size_of(store) * sizeof(double));
    });
  }

  Session& session_;
  Geometry geometry_;
  Estimator estimator_;
  std::size_t groups_;
  cl::Buffer lists_;
  cl::Buffer chunks_;
  cl::Buffer group_start_;
  cl::Buffer codes_;
  cl::Buffer values_;
  cl::Buffer sites_;
  cl::Buffer casewise_;
  std::vector<Stream> streams_;
  std::mutex mutex_;
  std::array<cl::Program, kTaskKinds> programs_;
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
