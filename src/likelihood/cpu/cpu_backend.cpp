#include "likelihood/cpu/cpu_backend.h"

#include <algorithm>

#include "support/aligned.h"

namespace ogive {
namespace {

// Zeros that start on a pair of cache lines and share none with other data.
class AlignedArray {
 public:
  explicit AlignedArray(std::size_t size) : blocks_(size / kBlock + 1) {}
  double* data() { return reinterpret_cast<double*>(blocks_.data()); }

 private:
  static constexpr std::size_t kBlock = 16;
  struct alignas(kBlock * sizeof(double)) Block {
    double values[kBlock];
  };
  AlignedVector<Block> blocks_;
};

// A chunk is large enough to repay forming its sums, and small enough that many
// threads get even shares. The thread count plays no part, so it cannot change
// the order of any sum.
int tiles_per_chunk(const Design& design, const Roster& roster, int persons,
                    int replicates, int lanes) {
  const int answers = roster.mean_items * replicates;
  const int sums = design.slots().sums;
  const int repaying = std::max(std::clamp(24 * sums / answers, 64, 256),
                                roster.sparse ? 4 * sums / answers : 0);
  const int most_chunks = 256;
  // Few persons with many answers each would otherwise leave threads idle.
  const int sharing = std::max({persons / 8, 4096 / answers, 64});
  // A lattice rule forms no sums, and spends long on each tile.
  const int least = design.lattice_points > 0
                        ? 1
                        : std::max(std::min(repaying, sharing), 1024 / answers);
  const int size = std::max(least, persons / most_chunks);
  return (size + lanes - 1) / lanes;
}

class CpuPass : public PersonPass {
 public:
  CpuPass(const InstructionSet& set, Workers& workers, const Monitor& monitor,
          const Design& design, const People& people, const Roster& roster,
          int replicates, int chains)
      : PersonPass(design, people, roster,
                   Layout(design, roster, replicates, 1), set.lanes,
                   tiles_per_chunk(design, roster, people.size, replicates,
                                   set.lanes)),
        run_chunk_(design.estimator == Estimator::kSequential
                       ? set.run_sequential
                   : design.is_clustered() ? set.run_clustered_scores
                   : design.moderated      ? set.run_moderated_scores
                   : roster.sparse         ? set.run_sparse_scores
                                           : set.run_scores),
        workers_(workers),
        monitor_(monitor),
        sums_stride_((static_cast<std::size_t>(shape().slots.sums) + 7) / 8 *
                     8),
        sites_(padded(Store::kSites, chains)),
        casewise_(size_of(Store::kCasewise, chains)),
        auxiliaries_(padded(Store::kAuxiliaries, chains)),
        chunk_sums_(chains, AlignedArray(tiling_.chunks.size() * sums_stride_)),
        kept_(workers.threads(), rows(shape().kept_rows)),
        scratch_(workers.threads(), rows(shape().rows.count)),
        accumulators_(workers.threads(),
                      rows(shape().slots.sums - shape().first_common)) {}

  void run(int chain, TaskKind kind, const Task& task, const double* parameters,
           double* sums) override {
    workers_.share(chain, static_cast<int>(tiling_.chunks.size()), [&](int c) {
      if (!monitor_.cancelled()) run_chunk(chain, c, kind, task, parameters);
    });
    monitor_.check();
    const int count = shape().slots.sums;
    std::fill_n(sums, (tiling_.group_start.size() - 1) * count, 0.0);
    for (std::size_t c = 0; c < tiling_.chunks.size(); ++c) {
      const double* own = chunk_sums_[chain].data() + c * sums_stride_;
      double* total =
          sums + static_cast<std::size_t>(tiling_.chunks[c].group) * count;
      for (int i = 0; i < count; ++i) total[i] += own[i];
    }
  }

  void run_batch(TaskKind kind, const std::vector<ChainTask>& tasks) override {
    const int chunks = static_cast<int>(tiling_.chunks.size());
    workers_.share(0, static_cast<int>(tasks.size()) * chunks, [&](int i) {
      const ChainTask& own = tasks[i / chunks];
      if (monitor_.cancelled()) return;
      run_chunk(i / chunks, i % chunks, kind, own.task, own.parameters);
    });
    monitor_.check();
  }

 private:
  AlignedArray rows(std::size_t count) const {
    return AlignedArray(count * tiling_.lanes);
  }

  // The last tile prefetches the one after it.
  AlignedArray padded(Store store, int chains) const {
    return AlignedArray(size_of(store, chains) +
                        static_cast<std::size_t>(rows_of(store)) *
                            tiling_.lanes);
  }

  void run_chunk(int chain, int c, TaskKind kind, const Task& task,
                 const double* parameters) {
    const Chunk& chunk = tiling_.chunks[c];
    const std::size_t group = chunk.group;
    const int thread = Workers::current();
    const auto own = [&](Store store) {
      return data_of(store) + chain * stride_of(store);
    };
    run_chunk_(
        {&shape(), &task, kind, chunk, layout_.lists.data(),
         layout_.forms.data(), tiling_.starts.data(),
         parameters + group * shape().slots.parameters, tiling_.codes.data(),
         tiling_.values.data(), tiling_.places.data(), own(Store::kSites),
         own(Store::kAuxiliaries), own(Store::kCasewise), kept_[thread].data(),
         scratch_[thread].data(), accumulators_[thread].data(),
         chunk_sums_[chain].data() + c * sums_stride_});
  }

  double* data_of(Store store) {
    if (store == Store::kAuxiliaries) return auxiliaries_.data();
    return store == Store::kSites ? sites_.data() : casewise_.data();
  }

  void copy_out(Store store, std::size_t first, std::size_t count,
                double* to) override {
    std::copy_n(data_of(store) + first, count, to);
  }

  void copy_in(Store store, std::size_t first, std::size_t count,
               const double* from) override {
    std::copy_n(from, count, data_of(store) + first);
  }

  void (*run_chunk_)(const ChunkJob&);
  Workers& workers_;
  const Monitor& monitor_;
  std::size_t sums_stride_;
  AlignedArray sites_;
  AlignedArray casewise_;
  AlignedArray auxiliaries_;
  std::vector<AlignedArray> chunk_sums_;    // for each chain
  std::vector<AlignedArray> kept_;          // for each thread
  std::vector<AlignedArray> scratch_;       // for each thread
  std::vector<AlignedArray> accumulators_;  // for each thread
};

class CpuBackend : public Backend {
 public:
  CpuBackend(const InstructionSet& set, Workers& workers,
             const Monitor& monitor)
      : set_(set), workers_(workers), monitor_(monitor) {}

  std::unique_ptr<PersonPass> make_pass(const Design& design,
                                        const People& people, int replicates,
                                        int chains) override {
    return std::make_unique<CpuPass>(set_, workers_, monitor_, design, people,
                                     Roster(design, people), replicates,
                                     chains);
  }

 private:
  const InstructionSet& set_;
  Workers& workers_;
  const Monitor& monitor_;
};

}  // namespace

std::unique_ptr<Backend> make_cpu_backend(const InstructionSet& set,
                                          Workers& workers,
                                          const Monitor& monitor) {
  return std::make_unique<CpuBackend>(set, workers, monitor);
}

}  // namespace ogive
