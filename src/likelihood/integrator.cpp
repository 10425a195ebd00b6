#include "likelihood/integrator.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace ogive {
namespace {

// The spread between independent shifts of the points gives the standard error.
constexpr int kShifts = 16;
constexpr int kReplicates = 4;
constexpr int kSamplesPerBatch = kShifts * kReplicates;
constexpr int kFirstBatches = 4;
constexpr int kMostBatches = 4096;
constexpr double kWantedError = 0.1;

double log_add(double a, double b) {
  return std::max(a, b) + std::log1p(std::exp(-std::abs(a - b)));
}

}  // namespace

Integrator::Integrator(CompiledModel model, const People& people,
                       Backend& backend, const Monitor& monitor, Key seed)
    : model_(std::move(model)),
      people_(people),
      monitor_(monitor),
      seed_(seed),
      pass_(backend.make_pass(model_.design(), people, kReplicates, 1)),
      sums_(model_.empty_sums()) {}

// Integrates over these batches of every shift, in launches that are short
// enough to interrupt, and calls action(shift) after each.
template <class Action>
void Integrator::for_each_launch(bool with_gradient, int first, int end,
                                 Action action) {
  const double answers = 1.0 * people_.size * model_.design().items();
  const int most = static_cast<int>(std::clamp(1e6 / answers, 1.0, 64.0));
  for (int shift = 0; shift < kShifts; ++shift) {
    for (int batch = first; batch < end; batch += most) {
      monitor_.check();
      Task task = keyed_task(subkey(seed_, shift));
      task.with_gradient = with_gradient ? 1 : 0;
      task.first_batch = batch;
      task.batches = std::min(most, end - batch);
      pass_->run(0, TaskKind::kIntegrate, task, model_.pass_parameters(),
                 sums_.data());
      action(shift);
    }
  }
}

void Integrator::add_batches(int first, int end) {
  for_each_launch(false, first, end, [&](int shift) {
    const std::vector<double> more = pass_->read(0, Store::kCasewise);
    std::vector<double>& totals = log_totals_[shift];
    std::transform(totals.begin(), totals.end(), more.begin(), totals.begin(),
                   log_add);
  });
}

// Fills in the estimate and its error, and returns each person's log total.
std::vector<double> Integrator::summarize(int batches, Integral& result) const {
  std::vector<double> totals(people_.size, -HUGE_VAL);
  double variance = 0.0;
  result.log_likelihood = 0.0;
  for (int i = 0; i < people_.size; ++i) {
    for (const auto& shift : log_totals_)
      totals[i] = log_add(totals[i], shift[i]);
    if (!people_.leads(i)) continue;
    const double count = people_.count[i];
    for (const auto& shift : log_totals_) {
      const double deviation = kShifts * std::exp(shift[i] - totals[i]) - 1.0;
      variance += std::pow(count * deviation, 2) / (kShifts * (kShifts - 1));
    }
    result.log_likelihood += count * (totals[i] - std::log(kShifts * batches));
  }
  result.standard_error = std::sqrt(variance);
  result.samples = batches * kSamplesPerBatch;
  return totals;
}

Integral Integrator::integrate(const double* x, const double* anchor,
                               std::optional<int> samples, bool with_gradient) {
  const double unknown = std::numeric_limits<double>::quiet_NaN();
  Integral result = {-HUGE_VAL, unknown, unknown, 0,
                     std::vector<double>(model_.dimension(), unknown)};
  if (!std::isfinite(model_.move_to(x))) return result;
  if (model_.design().estimator == Estimator::kScores) {
    if (!std::isfinite(model_.move_to(anchor))) model_.move_to(x);
    pass_->run(0, TaskKind::kFitSites, {}, model_.pass_parameters(),
               sums_.data());
  }
  result.log_prior = model_.move_to(x);

  log_totals_.assign(kShifts, std::vector<double>(people_.size, -HUGE_VAL));
  int batches = samples ? (*samples - 1) / kSamplesPerBatch + 1 : kFirstBatches;
  add_batches(0, batches);
  std::vector<double> totals = summarize(batches, result);
  while (!samples && result.standard_error > kWantedError &&
         batches < kMostBatches) {
    add_batches(batches, 2 * batches);
    batches *= 2;
    totals = summarize(batches, result);
  }
  if (!with_gradient) return result;

  pass_->write(0, Store::kCasewise, totals);
  std::vector<double> all_sums = model_.empty_sums();
  for_each_launch(true, 0, batches, [&](int /*shift*/) {
    for (std::size_t i = 0; i < sums_.size(); ++i) all_sums[i] += sums_[i];
  });
  model_.gradient(all_sums, result.gradient.data());
  return result;
}

}  // namespace ogive
