// The interface between the model and the hardware: one pass over all persons.

#ifndef OGIVE_LIKELIHOOD_PERSON_PASS_H
#define OGIVE_LIKELIHOOD_PERSON_PASS_H

#include <memory>
#include <vector>

#include "likelihood/layout.h"
#include "likelihood/tiling.h"

namespace ogive {

// inst/kernels/tasks.h and sites.h say what each does.
enum class TaskKind { kRedraw, kSample, kIntegrate, kRespond, kFitSites };
constexpr int kTaskKinds = 5;

inline Task keyed_task(key_type key) {
  Task task{};
  task.key = key;
  return task;
}

struct ChainTask {
  Task task;
  const double* parameters;  // each group's
};

// The per-person state. The chains share the sites, unless the design says
// otherwise.
enum class Store { kAuxiliaries, kSites, kCasewise };

// Owns the data and the per-person state, wherever the work is done. Different
// chains may run at once, unless the task writes to a shared store.
class PersonPass {
 public:
  virtual ~PersonPass() = default;

  // Announces a kind of task, which a device can then compile in the meantime.
  virtual void expect(TaskKind /*kind*/) {}
  // Reads each group's parameters, and writes each group's sums.
  virtual void run(int chain, TaskKind kind, const Task& task,
                   const double* parameters, double* sums) = 0;
  // Gives the first chains a task each, and keeps only what they store. No
  // chain may be running meanwhile.
  virtual void run_batch(TaskKind kind,
                         const std::vector<ChainTask>& tasks) = 0;

  // A store as a matrix, column after column, with a row for each person; then
  // the next chain's, up to `chains` of them. No chain may be running
  // meanwhile. The sites have columns for all of the model's items. At two
  // levels each matrix is followed by one with a row for each cluster.
  std::vector<double> read(int first_chain, Store store, int chains = 1);
  void write(int chain, Store store, const std::vector<double>& matrix);

  // How many numbers read() gives for one chain.
  std::size_t values_in(Store store) const;
  int rows_of(Store store) const;
  int cluster_rows_of(Store store) const;
  const Shape& shape() const { return layout_.shape; }
  // Whether the pass skips missing answers.
  bool is_sparse() const { return sparse_; }

 protected:
  PersonPass(const Design& design, const People& people, const Roster& roster,
             Layout layout, int lanes, int tiles_per_chunk);

  // A store is one array. Each chain's tiles start this far after the last's.
  std::size_t stride_of(Store store) const;
  std::size_t size_of(Store store, int chains) const;
  virtual void copy_out(Store store, std::size_t first, std::size_t count,
                        double* to) = 0;
  virtual void copy_in(Store store, std::size_t first, std::size_t count,
                       const double* from) = 0;

  const Layout layout_;
  const Tiling tiling_;

 private:
  // Calls action(place in the matrix, place in the store) for a chain's values.
  template <class Action>
  void for_each_value(Store store, Action action) const;

  int items_;
  bool sparse_;
  bool own_sites_;
};

// Seconds that a device has spent.
struct DeviceSeconds {
  double compilation = 0.0;
  double transfer = 0.0;
  double kernels = 0.0;
};

class Backend {
 public:
  virtual ~Backend() = default;

  // The pass must not outlive this back end.
  virtual std::unique_ptr<PersonPass> make_pass(const Design& design,
                                                const People& people,
                                                int replicates, int chains) = 0;
  // Covers the passes that have been destroyed.
  virtual DeviceSeconds seconds() const { return {}; }
};

}  // namespace ogive

#endif
