// R's entry points for looking inside the engine, for tests and benchmarks.

#include "convert.h"
#include "job.h"
#include "likelihood/choice.h"
#include "likelihood/posterior.h"

using Rcpp::Named;

namespace ogive {
namespace {

struct Probe {
  std::vector<double> start;
  std::vector<double> log_density;
  std::vector<double> log_prior;
  std::vector<double> gradient;
  std::vector<double> parameters;
  std::vector<double> auxiliaries;
  std::vector<double> sites;
  double refreshed = 0.0;
  double seconds = 0.0;
  double refresh_seconds = 0.0;
  bool sparse = false;
};

void visit(Target& target, CompiledModel& model,
           const std::vector<double>& offset, Probe& probe) {
  std::vector<double> x = model.start();
  for (std::size_t j = 0; j < x.size(); ++j) x[j] += offset[j];
  std::vector<double> gradient(x.size(), NA_REAL);
  probe.log_density.push_back(target.evaluate(x.data(), gradient.data()));
  probe.log_prior.push_back(model.move_to(x.data()));
  probe.gradient.insert(probe.gradient.end(), gradient.begin(), gradient.end());
  probe.parameters.insert(probe.parameters.end(), model.free_parameters(),
                          model.free_parameters() + model.parameters());
}

// The mean time of a density with its gradient, after a refresh or not, while
// all chains are at work.
double time_passes(Posterior& posterior, Workers& workers, int passes,
                   bool refreshing) {
  const std::vector<double> x = posterior.start();
  const auto run = [&](int count) {
    workers.for_chains([&](int chain) {
      std::vector<double> gradient(x.size());
      Target& target = posterior.target(chain);
      for (int i = 0; i < count; ++i) {
        if (refreshing) {
          target.refresh(subkey(chain, i), x.data(), gradient.data());
        } else {
          target.evaluate(x.data(), gradient.data());
        }
      }
    });
  };
  run(1 + passes / 10);
  Stopwatch stopwatch;
  run(passes);
  return stopwatch.lap() / passes;
}

}  // namespace
}  // namespace ogive

// The sampler's density with its auxiliaries held still, at the start plus each
// column of `offsets`. The sites are fitted, and the auxiliaries drawn and
// refreshed, at the start.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_probe(const Rcpp::List& input, const Rcpp::List& hardware,
                     const Rcpp::List& settings,
                     const Rcpp::NumericMatrix& offsets) {
  using namespace ogive;
  const Table table = as_table(input);
  const People people = as_people(input);
  const HardwareChoice choice = as_hardware(hardware);
  const auto wanted = as_estimator(Rcpp::as<std::string>(settings["method"]));
  const auto coordinates =
      as_coordinates(Rcpp::as<std::string>(settings["coordinates"]));
  const int replicates = Rcpp::as<int>(settings["replicates"]);
  const int chains = Rcpp::as<int>(settings["chains"]);
  const int refreshes = Rcpp::as<int>(settings["refreshes"]);
  const int passes = Rcpp::as<int>(settings["passes"]);
  const Key seed = as_key(Rcpp::as<int>(settings["seed"]));
  const auto columns = as_columns(offsets);

  DeviceSeconds seconds;
  const Probe probe = run_job([&](Monitor& monitor) {
    CompiledModel model = compile_for(wanted, table, coordinates, people.size);
    Hardware used(choice, chains, monitor);
    Probe result;
    result.start = model.start();
    {
      Posterior posterior(model, people, used.backend.get(), monitor, chains,
                          replicates);
      posterior.tune(result.start.data());
      for (int chain = 0; chain < chains; ++chain)
        posterior.target(chain).redraw(seed);
      Target& target = posterior.target(0);
      std::vector<double> gradient(result.start.size());
      for (int i = 0; i < refreshes; ++i) {
        target.refresh(subkey(seed, i), result.start.data(), gradient.data());
        result.refreshed += target.refreshed_share() / refreshes;
      }
      for (const auto& offset : columns) visit(target, model, offset, result);
      result.sparse = posterior.pass()->is_sparse();
      if (passes > 0) {
        result.seconds = time_passes(posterior, used.workers, passes, false);
        if (refreshes > 0) {
          result.refresh_seconds =
              time_passes(posterior, used.workers, passes, true);
        }
      } else {
        result.auxiliaries = posterior.pass()->read(0, Store::kAuxiliaries);
        result.sites = posterior.pass()->read(0, Store::kSites);
      }
    }
    seconds = used.backend->seconds();
    return result;
  });

  return Rcpp::List::create(
      Named("start") = probe.start, Named("log_density") = probe.log_density,
      Named("log_prior") = probe.log_prior, Named("gradient") = probe.gradient,
      Named("parameters") = probe.parameters,
      Named("auxiliaries") = probe.auxiliaries, Named("sites") = probe.sites,
      Named("refreshed") = probe.refreshed, Named("seconds") = probe.seconds,
      Named("refresh_seconds") = probe.refresh_seconds,
      Named("sparse") = probe.sparse,
      Named("device_seconds") = as_seconds(seconds));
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
