// R's entry points for the augmented density and the device benchmark, the two
// users of dense linear algebra on a device.

#include <map>

#include "augmented/density.h"
#include "convert.h"
#include "device/benchmark.h"
#include "job.h"

using Rcpp::Named;

namespace ogive {
namespace {

HostMatrix as_host_matrix(const Rcpp::NumericMatrix& matrix, bool transposed) {
  return {static_cast<std::size_t>(matrix.nrow()),
          static_cast<std::size_t>(matrix.ncol()),
          {matrix.begin(), matrix.end()},
          transposed};
}

}  // namespace
}  // namespace ogive

// `points` has a column for each point, and `order` counts rows from 0.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_augmented(const Rcpp::List& input, const Rcpp::List& hardware,
                         const Rcpp::List& order,
                         const Rcpp::NumericMatrix& points) {
  using namespace ogive;
  const Table table = as_table(input);
  const People people = as_people(input);
  const HardwareChoice choice = as_hardware(hardware);
  const StanOrder stan = {Rcpp::as<std::vector<int>>(order["row"]),
                          Rcpp::as<std::vector<int>>(order["block_side"])};
  const std::size_t size = points.nrow();
  const std::size_t count = points.ncol();
  Rcpp::NumericMatrix gradient(points.nrow(), points.ncol());
  std::fill(gradient.begin(), gradient.end(), NA_REAL);
  std::vector<double> log_lik(count, NA_REAL);
  std::vector<double> log_prior(count, R_NegInf);
  const double* from = points.begin();
  double* to = gradient.begin();

  DeviceSeconds device_seconds;
  const double seconds = run_job([&](Monitor& monitor) {
    const Cells cells(table, people);
    Workers workers(choice.device < 0 ? choice.threads : 1, 1, monitor);
    const std::unique_ptr<CellPass> pass =
        choice.device < 0
            ? make_cpu_cell_pass(cells, workers)
            : make_opencl_cell_pass(cells, choice.device, choice.kernel_folder,
                                    monitor);
    AugmentedDensity density(table, stan, cells, *pass);
    Stopwatch stopwatch;
    for (std::size_t i = 0; i < count; ++i) {
      monitor.check();
      const auto value = density.evaluate(from + i * size, to + i * size);
      if (!value) continue;
      log_lik[i] = value->log_likelihood;
      log_prior[i] = value->log_prior;
    }
    device_seconds = pass->seconds();
    return stopwatch.lap();
  });
  return Rcpp::List::create(
      Named("log_lik") = log_lik, Named("log_prior") = log_prior,
      Named("gradient") = gradient, Named("seconds") = seconds,
      Named("device_seconds") = as_seconds(device_seconds));
}

// `transposed` has a flag for each of `a` and `b`.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_measure(const Rcpp::List& hardware, const std::string& operation,
                       const Rcpp::NumericMatrix& a,
                       const Rcpp::NumericMatrix& b,
                       const Rcpp::LogicalVector& transposed, double seconds) {
  using namespace ogive;
  static const std::map<std::string, Operation> kOperations = {
      {"launch", Operation::kLaunch},
      {"transfer", Operation::kTransfer},
      {"arithmetic", Operation::kArithmetic},
      {"cholesky", Operation::kCholesky},
      {"product", Operation::kProduct}};
  const HardwareChoice choice = as_hardware(hardware);
  Trial trial = {choice.device,
                 choice.kernel_folder,
                 kOperations.at(operation),
                 as_host_matrix(a, transposed[0] != 0),
                 as_host_matrix(b, transposed[1] != 0),
                 seconds};
  const std::vector<Measurement> measurements = run_job(
      [&](Monitor& monitor) { return measure(std::move(trial), monitor); });

  Rcpp::List each(measurements.size());
  for (int i = 0; i < each.size(); ++i) {
    const Measurement& m = measurements[i];
    each[i] = Rcpp::List::create(
        Named("seconds") = m.seconds, Named("compilation") = m.compilation,
        Named("work") = m.work, Named("result") = m.result);
  }
  return each;
}
