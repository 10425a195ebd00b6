// R's entry points for sampling and for the marginal likelihood.

#include "convert.h"
#include "convert_state.h"
#include "job.h"
#include "likelihood/choice.h"
#include "likelihood/fixed_rule.h"
#include "likelihood/integrator.h"
#include "likelihood/posterior.h"
#include "sampler/sampler.h"

using Rcpp::Named;

namespace ogive {
namespace {

SamplerSettings as_settings(const Rcpp::List& list, SEXP state) {
  SamplerSettings settings;
  settings.warmup = as_optional<int>(list["burnin"]);
  settings.draws = Rcpp::as<int>(list["sample"]);
  settings.thin = Rcpp::as<int>(list["thin"]);
  settings.acceptance = as_optional<double>(list["adapt_delta"]);
  settings.max_depth = Rcpp::as<int>(list["max_treedepth"]);
  settings.transition =
      as_transition(Rcpp::as<std::string>(list["transition"]));
  settings.keys_used =
      list.containsElementNamed("keys_used")
          ? static_cast<Key>(Rcpp::as<double>(list["keys_used"]))
          : 0;
  settings.seed = as_key(Rcpp::as<int>(list["seed"]));
  if (!Rf_isNull(state)) settings.resumed = as_state(state);
  settings.seconds = Rcpp::as<double>(list["seconds"]);
  return settings;
}

}  // namespace
}  // namespace ogive

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_sample(const Rcpp::List& input, const Rcpp::List& hardware,
                      const Rcpp::List& settings, SEXP state,
                      const Rcpp::Function& watch) {
  using namespace ogive;
  const Table table = as_table(input);
  const People people = as_people(input);
  const HardwareChoice choice = as_hardware(hardware);
  SamplerSettings sampler = as_settings(settings, state);
  const int chains = Rcpp::as<int>(settings["chains"]);
  const bool prior_only = Rcpp::as<bool>(settings["prisamp"]);
  const bool weighted = !prior_only && Rcpp::as<bool>(input["weighted"]);
  auto replicates = as_optional<int>(settings["replicates"]);
  const auto inits = as_columns(settings["inits"]);
  const auto origin = as_optional<std::vector<double>>(settings["origin"]);
  const auto wanted = as_estimator(Rcpp::as<std::string>(settings["method"]));
  const Coordinates coordinates =
      prior_only ? Coordinates::kUnconstrained : Coordinates::kStandardized;

  Estimator estimator{};
  DeviceSeconds seconds;
  const auto work = [&](Monitor& monitor) {
    const CompiledModel model =
        compile_for(wanted, table, coordinates, people.size, weighted);
    estimator = model.design().estimator;
    for (const std::vector<double>& init : inits) {
      sampler.starts.push_back(CompiledModel::locate(table, coordinates, init));
    }
    sampler.origin = origin ? CompiledModel::locate(table, coordinates, *origin)
                            : model.start();
    Hardware used(choice, chains, monitor);
    Run run;
    if (weighted && !replicates) {
      // A saved state brings its own number.
      replicates = sampler.resumed ? 1
                                   : choose_points(model, people, used, monitor,
                                                   sampler.origin);
    }
    {
      Posterior posterior(
          model, people, prior_only ? nullptr : used.backend.get(), monitor,
          chains, replicates,
          weighted ? Auxiliaries::kFixed : Auxiliaries::kSampled);
      run = sample(posterior, used.workers, monitor, sampler);
    }
    seconds = used.backend->seconds();
    return run;
  };
  const Run run = run_job(
      work, [&](double fraction) { return Rcpp::as<bool>(watch(fraction)); });
  const Draws& draws = run.draws;
  Rcpp::RObject reached;
  if (run.state) reached = as_list(*run.state);

  return Rcpp::List::create(
      Named("parameters") = draws.parameters,
      Named("transitions") = Rcpp::List::create(
          Named("log_density") = draws.log_density,
          Named("acceptance") = draws.acceptance,
          Named("energy") = draws.energy, Named("refreshed") = draws.refreshed,
          Named("depth") = draws.depth, Named("steps") = draws.steps,
          Named("divergent") = draws.divergent),
      Named("method") = name_of(estimator), Named("state") = reached,
      Named("failure") = run.failure,
      Named("warmup_seconds") = run.warmup_seconds,
      Named("sampling_seconds") = run.sampling_seconds,
      Named("device_seconds") = as_seconds(seconds));
}

// `points` and `anchors` have a column for each point.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_integrate(const Rcpp::List& input, const Rcpp::List& hardware,
                         const Rcpp::List& settings,
                         const Rcpp::NumericMatrix& points,
                         const Rcpp::NumericMatrix& anchors) {
  using namespace ogive;
  const Table table = as_table(input);
  const People people = as_people(input);
  const HardwareChoice choice = as_hardware(hardware);
  const auto wanted = as_estimator(Rcpp::as<std::string>(settings["method"]));
  const auto samples = as_optional<int>(settings["samples"]);
  const bool with_gradient = Rcpp::as<bool>(settings["gradient"]);
  const Key seed = as_key(Rcpp::as<int>(settings["seed"]));
  const auto xs = as_columns(points);
  const auto nears = as_columns(anchors);

  Estimator estimator{};
  DeviceSeconds seconds;
  const std::vector<Integral> integrals = run_job([&](Monitor& monitor) {
    CompiledModel model =
        compile_for(wanted, table, Coordinates::kNatural, people.size);
    estimator = model.design().estimator;
    Hardware used(choice, 1, monitor);
    std::vector<Integral> results;
    {
      Integrator integrator(std::move(model), people, *used.backend, monitor,
                            seed);
      for (std::size_t i = 0; i < xs.size(); ++i) {
        results.push_back(integrator.integrate(xs[i].data(), nears[i].data(),
                                               samples, with_gradient));
      }
    }
    seconds = used.backend->seconds();
    return results;
  });

  Rcpp::List each(integrals.size());
  for (int i = 0; i < each.size(); ++i) {
    const Integral& integral = integrals[i];
    each[i] = Rcpp::List::create(Named("log_lik") = integral.log_likelihood,
                                 Named("log_prior") = integral.log_prior,
                                 Named("gradient") = integral.gradient,
                                 Named("se") = integral.standard_error,
                                 Named("samples") = integral.samples);
  }
  return Rcpp::List::create(Named("points") = each,
                            Named("method") = name_of(estimator),
                            Named("device_seconds") = as_seconds(seconds));
}
