// The interface between the model and the hardware: one pass over all persons.

#ifndef OGIVE_LIKELIHOOD_PERSON_PASS_H
#define OGIVE_LIKELIHOOD_PERSON_PASS_H

#include <memory>
#include <utility>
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

// The per-person state. The chains share the sites and the casewise values.
enum class Store { kAuxiliaries, kSites, kCasewise };

// Owns the data and the per-person state, wherever the work is done. Different
// chains may run at once, unless the task writes to a shared store.
class PersonPass {
 public:
  virtual ~PersonPass() = default;

  // Reads each group's parameters, and writes each group's sums.
  virtual void run(int chain, TaskKind kind, const Task& task,
                   const double* parameters, double* sums) = 0;

  // A store as a matrix, column after column, with a row for each person. No
  // chain may be running meanwhile.
  std::vector<double> read(int chain, Store store);
  void write(int chain, Store store, const std::vector<double>& matrix);

  int rows_of(Store store) const;
  const Shape& shape() const { return layout_.shape; }

 protected:
  PersonPass(Layout layout, Tiling tiling)
      : layout_(std::move(layout)), tiling_(std::move(tiling)) {}

  std::size_t size_of(Store store) const {
    return tiling_.size(rows_of(store));
  }
  virtual void copy_out(int chain, Store store, double* tiles) = 0;
  virtual void copy_in(int chain, Store store, const double* tiles) = 0;

  const Layout layout_;
  const Tiling tiling_;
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
