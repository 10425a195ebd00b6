#include "likelihood/casewise.h"

#include <cmath>
#include <limits>
#include <utility>

namespace ogive {
namespace {

constexpr int kReplicates = 4;
// Beside this many samples, fitting the sites at every draw costs little.
constexpr int kSamplesToRefit = 128;

// Draws of twice the spread make the integrand die away smoothly at the cube's
// faces, where a lattice rule converges fastest. They also thin out the points
// in the middle, so they pay only with enough points in each dimension.
double widening(int samples, int factors) {
  return samples >= 2.0 * std::pow(4.0, factors) ? 1.0 : 0.0;
}

}  // namespace

Casewise::Casewise(CompiledModel model, const People& people, Backend& backend,
                   const CasewiseSettings& settings, const double* anchor)
    : model_(std::move(model)),
      people_(people),
      settings_(settings),
      sums_(model_.empty_sums()) {
  Design design = model_.design();
  design.lattice_points = settings.samples;
  design.with_responses = settings.responses;
  pass_ = backend.make_pass(design, people, kReplicates, 1);
  anchored_ = design.estimator == Estimator::kScores &&
              settings.samples < kSamplesToRefit &&
              std::isfinite(model_.move_to(anchor));
  if (anchored_) run(TaskKind::kFitSites, {});
}

void Casewise::run(TaskKind kind, const Task& task) {
  pass_->run(0, kind, task, model_.pass_parameters(), sums_.data());
}

std::vector<double> Casewise::at(const double* x, Key key) {
  const std::size_t persons = people_.size;
  const int rows = pass_->shape().casewise_rows;
  if (!std::isfinite(model_.move_to(x))) {
    return std::vector<double>(persons * rows,
                               std::numeric_limits<double>::quiet_NaN());
  }
  const Design& design = model_.design();
  if (design.estimator == Estimator::kScores && !anchored_) {
    run(TaskKind::kFitSites, {});
  }
  Task task = keyed_task(key);
  task.batches = settings_.samples / kReplicates;
  task.common = settings_.common ? 1 : 0;
  task.widening = widening(settings_.samples, design.factors);
  run(settings_.responses ? TaskKind::kRespond : TaskKind::kIntegrate, task);

  std::vector<double> result = pass_->read(0, Store::kCasewise);
  const double log_batches = std::log(task.batches);
  for (std::size_t i = 0; i < persons; ++i) result[i] -= log_batches;
  for (int row = 1; row < rows; ++row) {
    const int item = (row - 1) % design.items();
    for (std::size_t i = 0; i < persons; ++i) {
      result[row * persons + i] *= model_.residual_sd(people_.group[i], item);
    }
  }
  return result;
}

}  // namespace ogive
