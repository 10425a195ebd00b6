#include "likelihood/opencl/opencl_backend.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "device/opencl.h"
#include "likelihood/opencl/geometry.h"
#include "likelihood/opencl/launch_schedule.h"
#include "likelihood/opencl/term_index.h"
#include "support/rendezvous.h"

namespace ogive {
namespace {

// In the order of TaskKind.
constexpr std::array<const char*, kTaskKinds> kTaskNames = {
    "redraw_task", "sample_task", "integrate_task", "respond_task",
    "fit_sites"};
constexpr std::array<const char*, kTaskKinds> kClusterTaskNames = {
    "redraw_clusters", "sample_clusters", "integrate_clusters",
    "respond_clusters", "fit_cluster_sites"};
constexpr std::size_t kHeaderDoubles = sizeof(TaskHeader) / sizeof(double);

std::vector<std::string> source_files(const Design& design) {
  std::vector<std::string> files = {"dialect.cl", "shape.h", "normal.h",
                                    "random.h",   "tile.h",  "answers.h"};
  if (design.estimator == Estimator::kScores) {
    files.insert(files.end(), {"steps.h", "moderation.h", "families.h",
                               "sites.h", "site_fitting.h", "scores.h"});
  } else {
    files.emplace_back("sequential.h");
  }
  files.emplace_back("tasks.h");
  if (design.is_clustered())
    files.insert(files.end(), {"effects.h", "clusters.h"});
  files.emplace_back("kernels.cl");
  return files;
}

// What a pass and its back end share.
struct Session {
  Device& device;
  std::string kernel_folder;
  const Monitor& monitor;
  DeviceSeconds seconds;
};

struct Request {
  TaskKind kind;
  TaskHeader header;
  const double* parameters;
  double* sums;  // null if they are not wanted
};

bool forms_sums(TaskKind kind, const Task& task) {
  return kind == TaskKind::kSample || task.with_gradient != 0;
}

struct Kernels {
  cl::Kernel run_chunk;
  cl::Kernel add_chunks;
  LaunchSchedule schedule;
};

// The chains' passes go to the device together, in one launch: NVIDIA's driver
// takes separate queues in turn, and a launch costs more than a small pass.
class OpenclPass : public PersonPass {
 public:
  OpenclPass(Session& session, const Geometry& geometry, const Design& design,
             const People& people, const Roster& roster, int replicates,
             int chains)
      : PersonPass(design, people, roster,
                   Layout(design, roster, replicates, geometry.slices),
                   geometry.lanes, geometry.tiles_per_chunk),
        session_(session),
        geometry_(geometry),
        files_(source_files(design)),
        groups_(design.groups),
        rendezvous_(chains),
        queue_(session.device.make_queue()),
        quick_queue_(session.device.make_queue(false)),
        lists_(upload(layout_.lists)),
        forms_(upload(layout_.forms)),
        starts_(upload(tiling_.starts)),
        chunks_(upload(tiling_.chunks)),
        group_start_(upload(tiling_.group_start)),
        codes_(upload(tiling_.codes)),
        values_(upload(tiling_.values)),
        places_(upload(tiling_.places)),
        sites_(doubles(size_of(Store::kSites, chains))),
        casewise_(doubles(size_of(Store::kCasewise, chains))),
        auxiliaries_(doubles(size_of(Store::kAuxiliaries, chains))),
        inputs_(doubles(chains * input_size())),
        // A lattice rule refreshes nothing.
        kept_(doubles(design.lattice_points > 0
                          ? 0
                          : chains * chunk_count() * shape().kept_rows *
                                geometry.lanes)),
        chunk_sums_(doubles(chains * chunk_count() *
                            (shape().slots.sums - shape().first_common))),
        terms_(doubles(chains * tiling_.places.size())),
        totals_(doubles(chains * sum_count())) {
    const TermIndex index(tiling_, shape().first_common);
    term_start_ = upload(index.start);
    term_order_ = upload(index.order);
    if (!geometry.local_scratch) {
      scratch_ = session.device.make_buffer(chains * chunk_count() *
                                            geometry.scratch_bytes());
    }
    const std::size_t bytes =
        chains * (input_size() + sum_count()) * sizeof(double);
    staging_ = session.device.make_staging(bytes);
    staged_inputs_ = queue_.map(staging_, bytes);
    staged_sums_ = staged_inputs_ + chains * input_size();
  }

  ~OpenclPass() override {
    try {
      queue_.unmap(staging_, staged_inputs_);
    } catch (const DeviceFailure&) {
      // The device has failed, and the call that met the failure reports it.
      return;
    }
  }

  OpenclPass(const OpenclPass&) = delete;
  OpenclPass& operator=(const OpenclPass&) = delete;

  void expect(TaskKind kind) override {
    session_.device.expect_program(session_.kernel_folder, files_,
                                   options(kind));
  }

  void run(int chain, TaskKind kind, const Task& task, const double* parameters,
           double* sums) override {
    if (!forms_sums(kind, task))
      std::fill_n(std::exchange(sums, nullptr), sum_count(), 0.0);
    rendezvous_.submit(
        chain, {kind, {task, static_cast<key_type>(chain)}, parameters, sums},
        [this](std::vector<Request>& requests) { serve(requests); });
  }

  void run_batch(TaskKind kind, const std::vector<ChainTask>& tasks) override {
    std::vector<Request> requests;
    requests.reserve(tasks.size());
    for (const ChainTask& own : tasks) {
      const key_type chain = requests.size();
      requests.push_back({kind, {own.task, chain}, own.parameters, nullptr});
    }
    serve(requests);
  }

 private:
  std::size_t team() const { return geometry_.team(); }
  std::size_t chunk_count() const { return tiling_.chunks.size(); }
  std::size_t sum_count() const { return groups_ * shape().slots.sums; }
  std::size_t input_size() const {
    return kHeaderDoubles + groups_ * shape().slots.parameters;
  }

  std::string options(TaskKind kind) const {
    const bool read_ahead = kind == TaskKind::kSample && team() > 1;
    return geometry_.options() + " -DREAD_AHEAD=" + (read_ahead ? "1" : "0") +
           " -DTASK=" +
           (geometry_.clustered ? kClusterTaskNames
                                : kTaskNames)[static_cast<std::size_t>(kind)];
  }

  cl::Buffer doubles(std::size_t count) const {
    return session_.device.make_buffer(count * sizeof(double));
  }

  void send(const cl::Buffer& buffer, std::size_t offset, const void* data,
            std::size_t bytes) {
    cl::Event event;
    queue_.write(buffer, offset, bytes, data, &event);
    session_.seconds.transfer += cl::seconds_of(event);
  }

  template <class T>
  cl::Buffer upload(const std::vector<T>& data) {
    cl::Buffer buffer = session_.device.make_buffer(data.size() * sizeof(T));
    if (!data.empty()) send(buffer, 0, data.data(), data.size() * sizeof(T));
    return buffer;
  }

  cl::Kernel bind_task(const cl::Program& program,
                       const cl::Buffer& chunks) const {
    const auto bind = [&](const auto& scratch) {
      return cl::bind_kernel(
          program, "run_chunk", shape(), api::Ulong{input_size()},
          api::Ulong{stride_of(Store::kSites)},
          api::Ulong{stride_of(Store::kAuxiliaries)},
          api::Ulong{stride_of(Store::kCasewise)},
          api::Ulong{tiling_.places.size()}, lists_, forms_, starts_, chunks,
          inputs_, codes_, values_, places_, sites_, auxiliaries_, casewise_,
          kept_, chunk_sums_, terms_, scratch);
    };
    return geometry_.local_scratch ? bind(cl::Local{geometry_.scratch_bytes()})
                                   : bind(scratch_);
  }

  // Some drivers finish compiling a kernel when it is first launched. A launch
  // on an empty chunk books that as compilation, and can be interrupted.
  void rehearse(const cl::Program& program) {
    const cl::Buffer empty = upload(std::vector<Chunk>(1));
    const TaskHeader header{};
    send(inputs_, 0, &header, sizeof header);
    const std::vector<cl::Buffer> held = {
        empty,        lists_,  forms_,      starts_, inputs_,
        codes_,       values_, places_,     sites_,  casewise_,
        auxiliaries_, kept_,   chunk_sums_, terms_,  scratch_};
    run_cancellably(
        [held, queue = session_.device.make_queue(),
         kernel = bind_task(program, empty), team = team()] {
          queue.launch(kernel, {team}, {team});
          queue.finish();
        },
        session_.monitor);
  }

  // Each task is a program of its own, so that a job compiles only what it
  // runs.
  Kernels& kernels_for(TaskKind kind) {
    Kernels& kernels = kernels_[static_cast<std::size_t>(kind)];
    if (kernels.run_chunk != nullptr) return kernels;
    Stopwatch stopwatch;
    const cl::Program program = session_.device.program(
        session_.kernel_folder, files_, options(kind), session_.monitor);
    rehearse(program);
    session_.seconds.compilation += stopwatch.lap();
    kernels = {
        bind_task(program, chunks_),
        cl::bind_kernel(program, "add_chunks", shape().slots.sums,
                        shape().first_common, api::Ulong{tiling_.places.size()},
                        group_start_, term_start_, term_order_, chunk_sums_,
                        terms_, totals_),
        {}};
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
    Kernels& kernels = kernels_for(requests[0].kind);
    for (std::size_t i = 0; i < count; ++i) {
      double* header = staged_inputs_ + i * input_size();
      std::memcpy(header, &requests[i].header, sizeof(TaskHeader));
      std::copy_n(requests[i].parameters, input_size() - kHeaderDoubles,
                  header + kHeaderDoubles);
    }
    const bool with_sums =
        std::any_of(requests, requests + count,
                    [](const Request& r) { return r.sums != nullptr; });
    const int stands_for = kernels.schedule.next();
    if (stands_for == 0) {
      enqueue(quick_queue_, kernels, count, with_sums, {});
    } else {
      cl::Event write;
      cl::Event work;
      cl::Event add;
      cl::Event read;
      enqueue(queue_, kernels, count, with_sums, {&write, &work, &add, &read});
      const double working =
          cl::seconds_of(work) + (with_sums ? cl::seconds_of(add) : 0.0);
      kernels.schedule.observe(working);
      session_.seconds.kernels += stands_for * working;
      session_.seconds.transfer +=
          stands_for *
          (cl::seconds_of(write) + (with_sums ? cl::seconds_of(read) : 0.0));
    }
    for (std::size_t i = 0; i < count; ++i) {
      if (requests[i].sums == nullptr) continue;
      std::copy_n(staged_sums_ + i * sum_count(), sum_count(),
                  requests[i].sums);
    }
  }

  // From the staged inputs to the staged sums. The last command blocks, so the
  // two queues never work at once.
  void enqueue(const cl::Queue& queue, const Kernels& kernels,
               std::size_t count, bool with_sums,
               const std::array<cl::Event*, 4>& events) {
    const std::size_t adders =
        (shape().slots.sums - 1) / geometry_.sums_at_once() + 1;
    queue.start_write(inputs_, count * input_size() * sizeof(double),
                      staged_inputs_, events[0]);
    queue.launch(kernels.run_chunk, {chunk_count() * team(), count},
                 {team(), 1}, events[1]);
    if (!with_sums) {
      queue.finish();
      return;
    }
    queue.launch(kernels.add_chunks, {adders * team(), count, groups_},
                 {team(), 1, 1}, events[2]);
    queue.read(totals_, 0, count * sum_count() * sizeof(double), staged_sums_,
               events[3]);
  }

  const cl::Buffer& buffer_of(Store store) const {
    if (store == Store::kAuxiliaries) return auxiliaries_;
    return store == Store::kSites ? sites_ : casewise_;
  }

  void copy_out(Store store, std::size_t first, std::size_t count,
                double* to) override {
    cl::Event event;
    queue_.read(buffer_of(store), first * sizeof(double),
                count * sizeof(double), to, &event);
    session_.seconds.transfer += cl::seconds_of(event);
  }

  void copy_in(Store store, std::size_t first, std::size_t count,
               const double* from) override {
    send(buffer_of(store), first * sizeof(double), from,
         count * sizeof(double));
  }

  Session& session_;
  Geometry geometry_;
  std::vector<std::string> files_;
  std::size_t groups_;
  Rendezvous<Request> rendezvous_;
  cl::Queue queue_;
  cl::Queue quick_queue_;  // for the launches that are not timed
  cl::Buffer lists_;
  cl::Buffer forms_;
  cl::Buffer starts_;
  cl::Buffer chunks_;
  cl::Buffer group_start_;
  cl::Buffer codes_;
  cl::Buffer values_;
  cl::Buffer places_;
  cl::Buffer term_start_;
  cl::Buffer term_order_;
  cl::Buffer sites_;
  cl::Buffer casewise_;
  cl::Buffer auxiliaries_;
  // These have room for the input of each chain.
  cl::Buffer inputs_;
  cl::Buffer kept_;
  cl::Buffer chunk_sums_;
  cl::Buffer terms_;
  cl::Buffer totals_;
  cl::Buffer scratch_;
  cl::Buffer staging_;
  double* staged_inputs_ = nullptr;
  double* staged_sums_ = nullptr;
  std::array<Kernels, kTaskKinds> kernels_;
};

class OpenclBackend : public Backend {
 public:
  explicit OpenclBackend(Session session) : session_(std::move(session)) {}

  std::unique_ptr<PersonPass> make_pass(const Design& design,
                                        const People& people, int replicates,
                                        int chains) override {
    const Roster roster(design, people);
    const Geometry geometry(session_.device.info(), design, roster, people.size,
                            replicates);
    return std::make_unique<OpenclPass>(session_, geometry, design, people,
                                        roster, replicates, chains);
  }

  DeviceSeconds seconds() const override { return session_.seconds; }

 private:
  Session session_;
};

}  // namespace

std::unique_ptr<Backend> make_opencl_backend(int device,
                                             const std::string& kernels,
                                             const Monitor& monitor) {
  return std::make_unique<OpenclBackend>(
      Session{Device::open(device), kernels, monitor, {}});
}

}  // namespace ogive
