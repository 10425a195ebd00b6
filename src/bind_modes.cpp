// R's entry point for the search for modes.

#include <stdexcept>

#include "convert.h"
#include "job.h"
#include "likelihood/choice.h"
#include "likelihood/posterior.h"
#include "sampler/curvature.h"
#include "sampler/mode.h"

using Rcpp::Named;

namespace ogive {
namespace {

struct Modes {
  std::vector<double> parameters;
  std::vector<double> height;
  std::vector<double> parts;
  std::vector<double> log_prior;
  std::vector<double> log_width;
};

}  // namespace
}  // namespace ogive

// Climbs from each column of `starts`. The height is the log density of the
// sampler's coordinates, with a noisy likelihood; it is -Inf for a start that
// has none. Its parts are as in Target::parts(). The width, if it is asked for,
// is the determinant of the root of the normal approximation's covariance
// matrix.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_climb(const Rcpp::List& input, const Rcpp::List& hardware,
                     const Rcpp::List& settings,
                     const Rcpp::NumericMatrix& starts) {
  using namespace ogive;
  const Table table = as_table(input);
  const People people = as_people(input);
  const HardwareChoice choice = as_hardware(hardware);
  const auto wanted = as_estimator(Rcpp::as<std::string>(settings["method"]));
  const int replicates = Rcpp::as<int>(settings["replicates"]);
  const bool with_width = Rcpp::as<bool>(settings["width"]);
  const Key key = as_key(Rcpp::as<int>(settings["seed"]));
  const auto columns = as_columns(starts);
  constexpr Coordinates kCoordinates = Coordinates::kStandardized;

  DeviceSeconds seconds;
  const Modes modes = run_job([&](Monitor& monitor) {
    CompiledModel model = wanted ? compile_for(wanted, table, kCoordinates, 0)
                                 : compile_for_integrals(table, kCoordinates);
    Hardware used(choice, 1, monitor);
    Modes found;
    {
      Posterior posterior(model, people, used.backend.get(), monitor, 1,
                          replicates);
      for (const std::vector<double>& column : columns) {
        const std::vector<double> start =
            CompiledModel::locate(table, kCoordinates, column);
        Vector x = Vector::Map(start.data(), model.dimension());
        double height = -HUGE_VAL;
        double log_width = 0.0;
        try {
          x = find_mode(posterior, start, key);
          Vector gradient(x.size());
          height = posterior.target(0).evaluate(x.data(), gradient.data());
          if (with_width) {
            log_width =
                metric_at(posterior, used.workers, x, key).log_determinant();
          }
        } catch (const std::domain_error&) {
          height = -HUGE_VAL;
        }
        found.height.push_back(height);
        const std::vector<double>& parts = posterior.target(0).parts();
        found.parts.insert(found.parts.end(), parts.begin(), parts.end());
        found.log_width.push_back(log_width);
        found.log_prior.push_back(model.move_to(x.data()));
        found.parameters.insert(found.parameters.end(), model.free_parameters(),
                                model.free_parameters() + model.parameters());
      }
    }
    seconds = used.backend->seconds();
    return found;
  });

  return Rcpp::List::create(
      Named("parameters") = modes.parameters, Named("height") = modes.height,
      Named("parts") = modes.parts, Named("log_prior") = modes.log_prior,
      Named("log_width") = modes.log_width,
      Named("device_seconds") = as_seconds(seconds));
}
