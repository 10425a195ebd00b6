// R's entry points for looking inside the engine, for tests and benchmarks.

#include "convert.h"
#include "job.h"
#include "likelihood/probe.h"

using Rcpp::Named;

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_probe(const Rcpp::List& input, const Rcpp::List& hardware,
                     const Rcpp::List& settings,
                     const Rcpp::NumericMatrix& offsets) {
  using namespace ogive;
  const Table table = as_table(input);
  const People people = as_people(input);
  const HardwareChoice choice = as_hardware(hardware);
  ProbeSettings wanted;
  wanted.estimator = as_estimator(Rcpp::as<std::string>(settings["method"]));
  wanted.coordinates =
      as_coordinates(Rcpp::as<std::string>(settings["coordinates"]));
  wanted.replicates = Rcpp::as<int>(settings["replicates"]);
  wanted.chains = Rcpp::as<int>(settings["chains"]);
  wanted.refreshes = Rcpp::as<int>(settings["refreshes"]);
  wanted.passes = Rcpp::as<int>(settings["passes"]);
  wanted.seed = as_key(Rcpp::as<int>(settings["seed"]));
  wanted.offsets = as_columns(offsets);
  const Probe probe = run_job([&](Monitor& monitor) {
    return run_probe(table, people, choice, wanted, monitor);
  });

  return Rcpp::List::create(
      Named("start") = probe.start, Named("log_density") = probe.log_density,
      Named("log_prior") = probe.log_prior, Named("gradient") = probe.gradient,
      Named("parameters") = probe.parameters,
      Named("auxiliaries") = probe.auxiliaries, Named("sites") = probe.sites,
      Named("refreshed") = probe.refreshed, Named("seconds") = probe.seconds,
      Named("refresh_seconds") = probe.refresh_seconds,
      Named("sparse") = probe.sparse,
      Named("device_seconds") = as_seconds(probe.device_seconds));
}

// The kernels' normal intervals, with their quantiles unless `uniform` is
// empty, and the mean seconds for each of `repeats` runs.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_intervals(const std::string& vectors, std::vector<double> lower,
                         std::vector<double> upper, std::vector<double> uniform,
                         int repeats) {
  const ogive::InstructionSet& set = ogive::find_instruction_set(vectors);
  const std::size_t count = lower.size();
  const std::size_t padded = (count / set.lanes + 1) * set.lanes;
  const bool with_quantile = !uniform.empty();
  lower.resize(padded, 0.0);
  upper.resize(padded, 1.0);
  uniform.resize(padded, 0.5);
  std::vector<std::vector<double>> out(5, std::vector<double>(padded));
  ogive::Stopwatch stopwatch;
  for (int i = 0; i < repeats; ++i) {
    set.run_intervals({padded, lower.data(), upper.data(),
                       with_quantile ? uniform.data() : nullptr, out[0].data(),
                       out[1].data(), out[2].data(), out[3].data(),
                       out[4].data()});
  }
  const double seconds = stopwatch.lap() / repeats;
  for (std::vector<double>& column : out) column.resize(count);
  return Rcpp::List::create(
      Named("mass") = out[0], Named("log_scale") = out[1],
      Named("lower_slope") = out[2], Named("upper_slope") = out[3],
      Named("quantile") = out[4], Named("seconds") = seconds);
}
