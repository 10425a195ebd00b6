#include "device/benchmark.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "device/products.h"

namespace ogive {
namespace {

constexpr int kChains = 8;
constexpr int kSteps = 4096;
constexpr std::size_t kItemsPerUnit = 4096;
constexpr std::size_t kPanel = 32;

using Measurements = std::vector<Measurement>;

double median(std::vector<double> x) {
  const auto middle = x.begin() + static_cast<std::ptrdiff_t>(x.size() / 2);
  std::nth_element(x.begin(), middle, x.end());
  return *middle;
}

std::size_t bytes_of(const HostMatrix& matrix) {
  return matrix.values.size() * sizeof(double);
}

class Bench {
 public:
  explicit Bench(const Trial& trial)
      : trial_(trial),
        device_(Device::open(trial.device)),
        queue_(device_.make_queue()) {
    Stopwatch stopwatch;
    program_ = device_.program(trial.kernel_folder, {"benchmark.cl"},
                               "-DCHAINS=" + std::to_string(kChains) +
                                   " -DBLOCK=" + std::to_string(kPanel),
                               unwatched_);
    products_ = std::make_unique<Products>(device_, queue_, trial.kernel_folder,
                                           unwatched_);
    build_seconds_ = stopwatch.lap();
  }

  Measurements run() {
    switch (trial_.operation) {
      case Operation::kLaunch:
        return launch();
      case Operation::kTransfer:
        return transfer();
      case Operation::kArithmetic:
        return arithmetic();
      case Operation::kCholesky:
        return cholesky();
      case Operation::kProduct:
        break;
    }
    return product();
  }

 private:
  // The calls take turns, so a drift in the device's clock favours none.
  Measurements time(double work,
                    const std::vector<std::function<void()>>& calls) {
    std::vector<std::vector<double>> laps(calls.size());
    const auto take_turns = [&] {
      double total = 0.0;
      for (std::size_t i = 0; i < calls.size(); ++i) {
        Stopwatch stopwatch;
        calls[i]();
        queue_.finish();
        total += laps[i].emplace_back(stopwatch.lap());
      }
      return total;
    };
    queue_.finish();
    take_turns();
    double spent = 0.0;
    do {
      spent += take_turns();
    } while (spent < trial_.seconds);

    Measurements measurements;
    for (const std::vector<double>& each : laps) {
      const double typical = median({each.begin() + 1, each.end()});
      const double excess = std::max(each.front() - typical, 0.0);
      measurements.push_back(
          {typical, std::exchange(build_seconds_, 0.0) + excess, work, {}});
    }
    return measurements;
  }

  DeviceMatrix upload(const HostMatrix& matrix) {
    const cl::Buffer buffer = device_.make_buffer(bytes_of(matrix));
    queue_.write(buffer, 0, bytes_of(matrix), matrix.values.data());
    return {buffer, 0, matrix.rows, matrix.transposed};
  }

  std::vector<double> download(const cl::Buffer& buffer, std::size_t count) {
    std::vector<double> values(count);
    queue_.read(buffer, 0, count * sizeof(double), values.data());
    return values;
  }

  Measurements launch() {
    const cl::Kernel kernel = cl::make_kernel(program_, "do_nothing");
    return time(1.0, {[&] { queue_.launch(kernel, {1}); }});
  }

  Measurements transfer() {
    const std::size_t bytes = bytes_of(trial_.a);
    const cl::Buffer buffer = upload(trial_.a).buffer;
    std::vector<double> pageable = trial_.a.values;
    const cl::Buffer staging = device_.make_staging(bytes);
    double* pinned = queue_.map(staging, bytes);
    std::copy(pageable.begin(), pageable.end(), pinned);
    std::vector<std::function<void()>> calls;
    for (double* host : {pageable.data(), pinned}) {
      calls.emplace_back([&, host] { queue_.write(buffer, 0, bytes, host); });
      calls.emplace_back([&, host] { queue_.read(buffer, 0, bytes, host); });
    }
    Measurements measurements = time(static_cast<double>(bytes), calls);
    queue_.unmap(staging, pinned);
    return measurements;
  }

  Measurements arithmetic() {
    const std::size_t items = kItemsPerUnit * device_.info().compute_units;
    const cl::Buffer results = device_.make_buffer(items * sizeof(double));
    const cl::Kernel kernel =
        cl::bind_kernel(program_, "multiply_and_add", 0.5, kSteps, results);
    return time(2.0 * kChains * kSteps * static_cast<double>(items),
                {[&] { queue_.launch(kernel, {items}); }});
  }

  // Block by block, and CLBlast updates what is to the right.
  Measurements cholesky() {
    const std::size_t side = trial_.a.rows;
    const cl::Buffer original = upload(trial_.a).buffer;
    const cl::Buffer matrix = device_.make_buffer(bytes_of(trial_.a));
    const cl::Kernel factor_block = cl::make_kernel(program_, "factor_block");
    const cl::Kernel solve_below_block =
        cl::make_kernel(program_, "solve_below_block");
    const auto launch_rows = [&](const cl::Kernel& step, std::size_t rows,
                                 std::size_t first) {
      cl::set_arguments(step, matrix, static_cast<int>(side),
                        static_cast<int>(first));
      queue_.launch(step, {(rows + kPanel - 1) / kPanel * kPanel}, {kPanel});
    };
    const auto factor = [&] {
      queue_.copy(original, matrix, bytes_of(trial_.a));
      for (std::size_t first = 0;; first += kPanel) {
        launch_rows(factor_block, kPanel, first);
        const std::size_t next = first + kPanel;
        if (next >= side) return;
        const std::size_t rest = side - next;
        const std::size_t below = first * side + next;
        launch_rows(solve_below_block, rest, first);
        products_->multiply_plainly({rest,
                                     rest,
                                     kPanel,
                                     {matrix, below, side},
                                     {matrix, below, side, true},
                                     {matrix, next * (side + 1), side}},
                                    -1.0, 1.0);
      }
    };
    Measurements measurements =
        time(static_cast<double>(side * side * side) / 3.0, {factor});
    measurements[0].result = download(matrix, side * side);
    return measurements;
  }

  Measurements product() {
    const HostMatrix& a = trial_.a;
    const HostMatrix& b = trial_.b;
    const std::size_t m = a.transposed ? a.columns : a.rows;
    const std::size_t n = b.transposed ? b.rows : b.columns;
    const std::size_t k = a.transposed ? a.rows : a.columns;
    const auto output = [&] {
      return DeviceMatrix{device_.make_buffer(m * n * sizeof(double)), 0, m};
    };
    const Product plain = {m, n, k, upload(a), upload(b), output()};
    const Product split = {m, n, k, plain.a, plain.b, output()};
    Measurements measurements =
        time(2.0 * static_cast<double>(m * n * k),
             {[&] { products_->multiply_plainly(plain); },
              [&] { products_->multiply(split); }});
    measurements[0].result = download(plain.c.buffer, m * n);
    measurements[1].result = download(split.c.buffer, m * n);
    return measurements;
  }

  const Trial& trial_;
  // A cancelled trial is abandoned whole, and outlives its job's monitor.
  const Monitor unwatched_;
  Device& device_;
  cl::Queue queue_;
  cl::Program program_;
  std::unique_ptr<Products> products_;
  double build_seconds_ = 0.0;
};

}  // namespace

std::vector<Measurement> measure(Trial&& trial, const Monitor& monitor) {
  const auto measurements = std::make_shared<Measurements>();
  run_cancellably(
      [measurements, trial = std::move(trial)] {
        *measurements = Bench(trial).run();
      },
      monitor);
  return std::move(*measurements);
}

}  // namespace ogive
