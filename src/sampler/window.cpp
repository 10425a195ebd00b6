#include "sampler/window.h"

#include <algorithm>
#include <cmath>

namespace ogive {
namespace {

// Robbins-Monro steps on the log step size, averaged over a window's later
// part.
class StepTuner {
 public:
  StepTuner(double step, int length, const StepGoal& goal)
      : log_step_(std::log(step)), length_(length), goal_(goal) {}

  double step() const { return within_limits(log_step_); }
  double mean_log_step() const { return mean_; }
  double within_limits(double log_step) const {
    return std::clamp(std::exp(log_step), goal_.smallest, goal_.largest);
  }

  void observe(const Vector& acceptances) {
    // The parts share the step size, which must suit those that fare worst.
    if (count_ == 0) rejections_.setConstant(acceptances.size(), 1.0);
    const Vector weights = rejections_.array().cube();
    const double acceptance = weights.dot(acceptances) / weights.sum();
    rejections_.array() += 1.0 - acceptances.array();
    // Acceptance flattens out towards 1, so a high target needs larger moves.
    const double gain =
        0.5 / std::sqrt((1.0 - goal_.acceptance) * (++count_ + 5.0));
    // A little play beyond the limits lets the mean come to rest on one.
    log_step_ = std::clamp(log_step_ + gain * (acceptance - goal_.acceptance),
                           std::log(0.8 * goal_.smallest),
                           std::log(1.25 * goal_.largest));
    const int averaged = count_ - length_ / 3;
    if (averaged > 0) mean_ += (log_step_ - mean_) / averaged;
  }

 private:
  double log_step_;
  int length_;
  StepGoal goal_;
  int count_ = 0;
  double mean_ = 0.0;
  Vector rejections_;
};

// Centres the columns, and returns their mean.
Vector take_mean(Eigen::Ref<Matrix> columns) {
  Vector mean = columns.rowwise().mean();
  columns.colwise() -= mean;
  return mean;
}

}  // namespace

Window::Window(Chains& chains, int length, const StepGoal& goal)
    : draws(chains.metric.centre.size(), chains.size() * length),
      gradients(draws.rows(), draws.cols()) {
  Matrix means(draws.rows(), chains.size());
  Matrix mean_gradients = means;
  Matrix moves = Matrix::Zero(draws.rows(), chains.size());
  Vector log_steps(chains.size());
  Vector divergences = Vector::Zero(chains.size());
  Vector refreshes = Vector::Zero(chains.size());
  const StepTuner first_tuner(chains.step_size, length, goal);
  chains.workers.for_chains([&](int chain) {
    const Walker& walker = chains.walkers[chain];
    const int first = chain * length;
    StepTuner tuner = first_tuner;
    for (int i = first; i < first + length; ++i) {
      const Transition transition = chains.iterate(chain, tuner.step());
      // The gain is still large early on, and the step size with it.
      if (transition.divergent && tuner.step() < 1.2 * chains.step_size) {
        ++divergences[chain];
      }
      tuner.observe(transition.acceptance);
      draws.col(i) = walker.point().position;
      gradients.col(i) = walker.point().gradient;
      if (!transition.refreshed) continue;
      ++refreshes[chain];
      moves.col(chain) +=
          chains.metric.to_move(walker.refresh_kick()).cwiseAbs2();
    }
    log_steps[chain] = tuner.mean_log_step();
    means.col(chain) = take_mean(draws.middleCols(first, length));
    mean_gradients.col(chain) = take_mean(gradients.middleCols(first, length));
  });
  chains.step_size = first_tuner.within_limits(log_steps.mean());
  chains.metric.to_point(means.rowwise().mean(), mean);
  chains.metric.to_point((means + mean_gradients).rowwise().mean(), centre);
  divergent_share = divergences.sum() / static_cast<double>(draws.cols());
  // A kick moves the mean by about the metric times the change of gradient, and
  // the difference of two independent means has twice their variance.
  coupling = moves.rowwise()
                 .sum()
                 .cwiseQuotient(chains.metric.variances())
                 .maxCoeff() /
             (2.0 * std::max(refreshes.sum(), 1.0));
}

}  // namespace ogive
