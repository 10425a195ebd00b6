#include "likelihood/casewise.h"

#include <algorithm>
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

// As many draws as fill a large device with persons, unless that takes too much
// memory or a launch too long to interrupt.
int batch_size(int persons, int items, int samples, int draws) {
  const double answers = 1.0 * persons * items * samples;
  const double wanted =
      std::min({32768.0 / persons, 1e8 / answers, 128.0, 1.0 * draws});
  return static_cast<int>(std::max(wanted, 1.0));
}

}  // namespace

Casewise::Casewise(CompiledModel model, const People& people, Backend& backend,
                   const CasewiseSettings& settings, const double* anchor,
                   int draws)
    : model_(std::move(model)),
      people_(people),
      settings_(settings),
      batch_size_(batch_size(people.size, model_.design().items(),
                             settings.samples, draws)) {
  Design design = model_.design();
  const bool has_sites = design.estimator == Estimator::kScores;
  refitting_ = has_sites && (settings.samples >= kSamplesToRefit ||
                             !std::isfinite(model_.move_to(anchor)));
  design.lattice_points = settings.samples;
  design.with_responses = settings.responses;
  design.own_sites = refitting_;
  pass_ = backend.make_pass(design, people, kReplicates,
                            static_cast<int>(batch_size_));
  if (has_sites && !refitting_) {
    pass_->run_batch(TaskKind::kFitSites, {{{}, model_.pass_parameters()}});
  }
}

void Casewise::evaluate(const std::vector<std::vector<double>>& points,
                        const std::vector<Key>& keys, const Monitor& monitor,
                        double* result) {
  const std::size_t size =
      static_cast<std::size_t>(people_.size) * pass_->shape().casewise_rows;
  std::vector<Draw> batch;
  for (std::size_t i = 0; i < points.size(); ++i, result += size) {
    monitor.check();
    if (std::isfinite(model_.move_to(points[i].data()))) {
      batch.push_back(current_draw(keys[i], result));
    } else {
      std::fill_n(result, size, std::numeric_limits<double>::quiet_NaN());
    }
    if (batch.size() == batch_size_) integrate(std::exchange(batch, {}));
  }
  if (!batch.empty()) integrate(batch);
}

Casewise::Draw Casewise::current_draw(Key key, double* result) const {
  Draw draw = {
      key, {model_.pass_parameters(), model_.free_parameters()}, {}, result};
  for (int group = 0; group < model_.design().groups; ++group) {
    for (int item = 0; item < model_.design().items(); ++item) {
      draw.residual_sds.push_back(model_.residual_sd(group, item));
    }
  }
  return draw;
}

void Casewise::integrate(const std::vector<Draw>& batch) {
  Task task{};
  task.batches = settings_.samples / kReplicates;
  task.common = settings_.common ? 1 : 0;
  task.widening = widening(settings_.samples, model_.design().factors);
  std::vector<ChainTask> tasks;
  for (const Draw& draw : batch) {
    task.key = draw.key;
    tasks.push_back({task, draw.parameters.data()});
  }
  if (refitting_) pass_->run_batch(TaskKind::kFitSites, tasks);
  pass_->run_batch(
      settings_.responses ? TaskKind::kRespond : TaskKind::kIntegrate, tasks);

  const std::vector<double> values =
      pass_->read(0, Store::kCasewise, static_cast<int>(batch.size()));
  const double log_batches = std::log(task.batches);
  const int items = model_.design().items();
  auto value = values.begin();
  for (const Draw& draw : batch) {
    double* to = draw.result;
    for (int i = 0; i < people_.size; ++i) *to++ = *value++ - log_batches;
    for (int row = 1; row < pass_->shape().casewise_rows; ++row) {
      const int item = (row - 1) % items;
      for (const int group : people_.group) {
        *to++ = *value++ * draw.residual_sds[group * items + item];
      }
    }
  }
}

}  // namespace ogive
