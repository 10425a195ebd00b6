// The pass over the cells on an OpenCL device. The answers stay there, and the
// coordinates and their gradient cross the bus at every point.

#include <algorithm>
#include <utility>

#include "augmented/cells.h"
#include "device/products.h"

namespace ogive {
namespace {

constexpr std::size_t kStripTeam = 64;
// Short strips keep a device busy, but each span has a row of sums to add up.
constexpr int kShortestSpan = 8;
constexpr int kSpansPerUnit = 16;

// Owns all that it uses, so that its first run can be abandoned.
class DeviceCells {
 public:
  DeviceCells(const Cells& cells, Device& device, const cl::Program& program,
              const std::string& kernels, const Monitor& monitor)
      : device_(device),
        queue_(device.make_queue()),
        products_(device, queue_, kernels, monitor),
        place_(cl::make_kernel(program, "run_place_responses")),
        pull_back_(cl::make_kernel(program, "run_pull_back_responses")),
        patterns_(cells.patterns),
        size_(cells.size()),
        slots_(cells.slots()),
        cut_(cells.cut(std::max(
            kShortestSpan,
            cells.persons / (kSpansPerUnit * device.info().compute_units)))),
        strips_(upload(cut_.strips)),
        codes_(upload(cells.codes)),
        span_sums_(upload(std::vector<double>(cut_.spans.size() * slots_))),
        bounds_(doubles(slots_)),
        sums_(doubles(slots_)),
        precisions_(doubles(cells.entries)),
        scatters_(doubles(cells.entries)),
        coordinates_(doubles(size_)),
        residuals_(doubles(size_)),
        solved_(doubles(size_)),
        gradient_(doubles(size_)) {}

  // Returns what the device spent. The kernels' share includes any wait between
  // them, because CLBlast gives no event for most of its own.
  DeviceSeconds run(CellExchange& exchange, const double* coordinates,
                    double* gradient) {
    std::vector<cl::Event> transfers;
    const auto send = [&](const cl::Buffer& to, const double* from,
                          std::size_t count) {
      queue_.write(to, 0, count * sizeof(double), from,
                   &transfers.emplace_back());
    };
    const auto fetch = [&](const cl::Buffer& from, double* to,
                           std::size_t count) {
      queue_.read(from, 0, count * sizeof(double), to,
                  &transfers.emplace_back());
    };
    send(bounds_, exchange.bounds.data(), slots_);
    send(precisions_, exchange.precisions.data(), exchange.precisions.size());
    send(coordinates_, coordinates, size_);
    const cl::Event first = launch(place_);
    for (const Pattern& pattern : patterns_) multiply(pattern);
    launch(pull_back_);
    const cl::Event last =
        products_.add_up(span_sums_, slots_, cut_.spans.size(), sums_, 0);
    fetch(sums_, exchange.sums.data(), slots_);
    fetch(scatters_, exchange.scatters.data(), exchange.scatters.size());
    fetch(gradient_, gradient, size_);
    queue_.finish();

    DeviceSeconds seconds;
    for (const cl::Event& event : transfers) {
      seconds.transfer += cl::seconds_of(event);
    }
    seconds.kernels = cl::seconds_between(first, last);
    return seconds;
  }

 private:
  cl::Buffer doubles(std::size_t count) const {
    return device_.make_buffer(count * sizeof(double));
  }

  template <class T>
  cl::Buffer upload(const std::vector<T>& data) {
    const std::size_t bytes = data.size() * sizeof(T);
    cl::Buffer buffer = device_.make_buffer(bytes);
    queue_.write(buffer, 0, bytes, data.data());
    return buffer;
  }

  cl::Event launch(const cl::Kernel& kernel) {
    const std::size_t count = cut_.strips.size();
    cl::set_arguments(kernel, static_cast<int>(count), strips_, codes_, bounds_,
                      coordinates_, residuals_, solved_, gradient_, span_sums_,
                      static_cast<int>(slots_));
    cl::Event event;
    queue_.launch(kernel, {(count + kStripTeam - 1) / kStripTeam * kStripTeam},
                  {kStripTeam}, &event);
    return event;
  }

  // The solve is a product with the inverse, which the host needs anyway.
  void multiply(const Pattern& pattern) {
    const std::size_t side = pattern.side();
    const std::size_t persons = pattern.persons;
    const std::size_t cell = pattern.first_cell;
    const DeviceMatrix precision = {precisions_, pattern.first_entry, side};
    const DeviceMatrix residuals = {residuals_, cell, side};
    const DeviceMatrix solved = {solved_, cell, side};
    const DeviceMatrix transposed = {solved_, cell, side, true};
    const DeviceMatrix scatter = {scatters_, pattern.first_entry, side};
    products_.multiply({side, persons, side, precision, residuals, solved});
    products_.multiply({side, side, persons, solved, transposed, scatter});
  }

  Device& device_;
  cl::Queue queue_;
  Products products_;
  cl::Kernel place_;
  cl::Kernel pull_back_;
  std::vector<Pattern> patterns_;
  std::size_t size_;
  std::size_t slots_;
  Strips cut_;
  cl::Buffer strips_;
  cl::Buffer codes_;
  cl::Buffer span_sums_;  // slots that no strip writes stay 0
  cl::Buffer bounds_;
  cl::Buffer sums_;
  cl::Buffer precisions_;
  cl::Buffer scatters_;
  cl::Buffer coordinates_;
  cl::Buffer residuals_;
  cl::Buffer solved_;
  cl::Buffer gradient_;
};

class OpenclCellPass : public CellPass {
 public:
  // A run on zeros makes CLBlast and the driver compile all that is needed.
  OpenclCellPass(const Cells& cells, Device& device, const std::string& kernels,
                 const Monitor& monitor) {
    Stopwatch stopwatch;
    const cl::Program program =
        device.program(kernels, {"augmented.h", "augmented.cl"},
                       "-DGLOBAL=__global -DINLINE=static", monitor);
    cells_ =
        std::make_shared<DeviceCells>(cells, device, program, kernels, monitor);
    run_cancellably(
        [cells = cells_, exchange = CellExchange(cells),
         zeros = std::vector<double>(cells.size())]() mutable {
          cells->run(exchange, zeros.data(), zeros.data());
        },
        monitor);
    seconds_.compilation = stopwatch.lap();
  }

  void run(CellExchange& exchange, const double* coordinates,
           double* gradient) override {
    const DeviceSeconds spent = cells_->run(exchange, coordinates, gradient);
    seconds_.transfer += spent.transfer;
    seconds_.kernels += spent.kernels;
  }

  DeviceSeconds seconds() const override { return seconds_; }

 private:
  std::shared_ptr<DeviceCells> cells_;
  DeviceSeconds seconds_;
};

}  // namespace

std::unique_ptr<CellPass> make_opencl_cell_pass(const Cells& cells, int device,
                                                const std::string& kernels,
                                                const Monitor& monitor) {
  return std::make_unique<OpenclCellPass>(cells, Device::open(device), kernels,
                                          monitor);
}

}  // namespace ogive
