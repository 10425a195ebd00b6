// Timings of a device's basic operations.

#ifndef OGIVE_DEVICE_BENCHMARK_H
#define OGIVE_DEVICE_BENCHMARK_H

#include <cstddef>
#include <string>
#include <vector>

#include "support/monitor.h"

namespace ogive {

// A matrix, column after column.
struct HostMatrix {
  std::size_t rows = 0;
  std::size_t columns = 0;
  std::vector<double> values;
  bool transposed = false;
};

enum class Operation {
  // An empty kernel.
  kLaunch,
  // `a` to the device and back from pageable memory, then from pinned.
  kTransfer,
  // Multiply-adds on every compute unit.
  kArithmetic,
  // The Cholesky factor of `a`, in the result's lower triangle.
  kCholesky,
  // a b by one CLBlast call, then by Products::multiply.
  kProduct
};

struct Trial {
  int device;  // a place in list_devices()
  std::string kernel_folder;
  Operation operation;
  HostMatrix a;
  HostMatrix b;
  double seconds;  // for how long to repeat the operation
};

struct Measurement {
  double seconds = 0.0;  // the median, from enqueueing until the queue is empty
  // Building the programs, and what the first call took beyond the median.
  double compilation = 0.0;
  double work = 0.0;  // launches, bytes or floating-point operations
  std::vector<double> result;
};

// One measurement for each way of doing the operation.
std::vector<Measurement> measure(Trial&& trial, const Monitor& monitor);

}  // namespace ogive

#endif
