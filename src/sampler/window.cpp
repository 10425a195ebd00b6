#include "sampler/window.h"

#include <cmath>

namespace ogive {
namespace {

// Robbins-Monro steps on the log step size, averaged over a window's later
// part.
class StepTuner {
 public:
  StepTuner(double step, int length, double target)
      : log_step_(std::log(step)), length_(length), target_(target) {}

  double step() const { return std::exp(log_step_); }
  double mean_log_step() const { return mean_; }

  void observe(double acceptance) {
    // Acceptance flattens out towards 1, so a high target needs larger moves.
    const double gain = 0.5 / std::sqrt((1.0 - target_) * (++count_ + 5.0));
    log_step_ += gain * (acceptance - target_);
    const int averaged = count_ - length_ / 3;
    if (averaged > 0) mean_ += (log_step_ - mean_) / averaged;
  }

 private:
  double log_step_;
  int length_;
  double target_;
  int count_ = 0;
  double mean_ = 0.0;
};

}  // namespace

Window::Window(Chains& chains, int length, double target_acceptance)
    : draws(chains.metric.root().rows(), chains.size() * length),
      gradients(draws.rows(), draws.cols()),
      kicks(draws.rows(), draws.cols()) {
  Matrix means(draws.rows(), chains.size());
  Vector log_steps(chains.size());
  Vector divergences = Vector::Zero(chains.size());
  chains.workers.for_chains([&](int chain) {
    const Nuts& sampler = chains.samplers[chain];
    const int first = chain * length;
    StepTuner tuner(chains.step_size, length, target_acceptance);
    for (int i = first; i < first + length; ++i) {
      const Transition transition = chains.iterate(chain, tuner.step());
      // The gain is still large early on, and the step size with it.
      if (transition.divergent && tuner.step() < 1.2 * chains.step_size) {
        ++divergences[chain];
      }
      tuner.observe(transition.acceptance);
      draws.col(i) = sampler.point().position;
      gradients.col(i) = sampler.point().gradient;
      kicks.col(i) = sampler.refresh_kick();
    }
    log_steps[chain] = tuner.mean_log_step();
    means.col(chain) = draws.middleCols(first, length).rowwise().mean();
    draws.middleCols(first, length).colwise() -= means.col(chain);
    const Vector mean_gradient =
        gradients.middleCols(first, length).rowwise().mean();
    gradients.middleCols(first, length).colwise() -= mean_gradient;
  });
  chains.step_size = std::exp(log_steps.mean());
  chains.metric.to_point(means.rowwise().mean(), mean);
  divergent_share = divergences.sum() / static_cast<double>(draws.cols());
}

// A kick moves the mean by about the metric times the change of gradient, and
// the difference of two independent means has twice their variance.
double Window::coupling(const Metric& metric) const {
  const Vector moves = (metric.root() * kicks).rowwise().squaredNorm();
  const Vector variances = metric.root().rowwise().squaredNorm();
  return moves.cwiseQuotient(variances).maxCoeff() /
         (2.0 * static_cast<double>(kicks.cols()));
}

}  // namespace ogive
