#include "likelihood/fixed_rule.h"

#include <algorithm>
#include <cmath>

#include "likelihood/integrator.h"
#include "likelihood/lattice.h"
#include "likelihood/posterior.h"
#include "sampler/curvature.h"
#include "sampler/mode.h"

namespace ogive {
namespace {

// No seed bears on the density.
constexpr Key kRuleKey = 1;
constexpr Key kFineKey = 2;
constexpr int kFewestPoints = 4;
constexpr int kMostPoints = 64;
// Of a cluster's member, at each of the cluster's own points.
constexpr int kMemberPoints = 2;
// The root mean square of the mode's shift, in posterior SDs.
constexpr double kAllowedShift = 0.05;

// How much unequal weights alone will widen the posterior (Kish's factor).
double weighting_effect(const std::vector<double>& weights) {
  const auto w =
      Vector::Map(weights.data(), static_cast<Eigen::Index>(weights.size()));
  return w.squaredNorm() / w.sum();
}

}  // namespace

Design with_rule(Design design, int points) {
  const bool power_of_two = (points & (points - 1)) == 0;
  design.lattice_points =
      power_of_two && points >= kFewestPoints && !design.is_clustered() ? points
                                                                        : 0;
  return design;
}

int rule_replicates(const Design& design, int points) {
  return design.is_clustered() ? kMemberPoints : points;
}

// A cluster's batches are summed first, so that each knows its share of the
// gradient.
void run_rule(PersonPass& pass, int chain, int points, const double* parameters,
              double* sums) {
  if (pass.shape().between.columns == 0)
    return pass.run(chain, TaskKind::kSample, {}, parameters, sums);
  Task task = keyed_task(subkey(0, kRuleKey));
  task.batches = std::max(points / kMemberPoints, 1);
  for (task.with_gradient = 0; task.with_gradient < 2; ++task.with_gradient)
    pass.run(chain, TaskKind::kIntegrate, task, parameters, sums);
}

Task rule_task(const Design& design, int points) {
  Task task = keyed_task(subkey(0, kRuleKey));
  task.batches = 1;
  task.widening = widening(points, design.factors);
  return task;
}

std::vector<double> fine_gradient(const CompiledModel& model,
                                  const People& people, Backend& backend,
                                  const Monitor& monitor, const double* x,
                                  int points) {
  return Integrator(model, people, backend, monitor, subkey(0, kFineKey))
      .integrate(x, x, std::max(16 * points, 256), true)
      .gradient;
}

int choose_points(const CompiledModel& model, const People& people,
                  Hardware& hardware, const Monitor& monitor,
                  const std::vector<double>& origin) {
  const auto posterior_with = [&](int points) {
    return Posterior(model, people, hardware.backend.get(), monitor,
                     hardware.workers.chains(), points, Auxiliaries::kFixed);
  };
  Vector mode;
  const Metric metric = [&] {
    Posterior rough = posterior_with(kFewestPoints);
    mode = find_mode(rough, origin, kRuleKey);
    return metric_at(rough, hardware.workers, mode, kRuleKey);
  }();
  const std::vector<double> fine = fine_gradient(
      model, people, *hardware.backend, monitor, mode.data(), kMostPoints / 2);

  const double allowed =
      kAllowedShift * std::sqrt(weighting_effect(people.count) *
                                static_cast<double>(mode.size()));
  int points = kFewestPoints;
  for (; points < kMostPoints; points *= 2) {
    Posterior trial = posterior_with(points);
    trial.tune(mode.data());
    Vector gradient(mode.size());
    trial.target(0).evaluate(mode.data(), gradient.data());
    Vector shift;
    metric.whiten_gradient(gradient - Vector::Map(fine.data(), mode.size()),
                           shift);
    if (shift.norm() <= allowed) break;
  }
  return points;
}

}  // namespace ogive
