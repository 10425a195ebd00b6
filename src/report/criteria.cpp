#include "report/criteria.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "report/convergence.h"

namespace ogive {
namespace {

using Eigen::ArrayXd;
using Eigen::Index;

double log_sum(const Column& x) {
  const double largest = x.maxCoeff();
  return largest + std::log((x - largest).exp().sum());
}

double log_mean(const Column& x) {
  return log_sum(x) - std::log(static_cast<double>(x.size()));
}

// The mean of log(1 - theta x), with one logarithm for many terms.
double mean_log_gap(const ArrayXd& x, double theta) {
  double sum = 0.0;
  double product = 1.0;
  for (Index i = 0; i < x.size(); ++i) {
    const double longer = product * (1.0 - theta * x[i]);
    const bool is_safe = longer < 1e200 && longer > 1e-200;
    if (!is_safe) sum += std::log(product);
    product = is_safe ? longer : 1.0 - theta * x[i];
  }
  return (sum + std::log(product)) / static_cast<double>(x.size());
}

struct Pareto {
  double shape;
  double scale;

  double quantile(double p) const {
    return scale * std::expm1(-shape * std::log1p(-p)) / shape;
  }
};

// The generalized Pareto distribution of increasing excesses, by the posterior
// mean of theta = -shape / scale on a grid (Zhang and Stephens, 2009). The
// shape is then pulled towards 1/2, as if by ten more values.
std::optional<Pareto> fit_pareto(const ArrayXd& excess) {
  const auto n = static_cast<double>(excess.size());
  const int nodes = 30 + static_cast<int>(std::sqrt(n));
  const double quartile = excess[(excess.size() + 2) / 4 - 1];
  ArrayXd thetas(nodes);
  ArrayXd profile(nodes);
  for (int i = 0; i < nodes; ++i) {
    thetas[i] = 1.0 / excess[excess.size() - 1] +
                (1.0 - std::sqrt(nodes / (i + 0.5))) / (3.0 * quartile);
    const double shape = mean_log_gap(excess, thetas[i]);
    profile[i] = n * (std::log(-thetas[i] / shape) - shape - 1.0);
  }
  if (!profile.allFinite()) return std::nullopt;
  const double theta = (thetas * (profile - log_sum(profile)).exp()).sum();
  const double shape = (-theta * excess).log1p().mean();
  if (!(-shape / theta > 0.0)) return std::nullopt;
  return Pareto{(n * shape + 5.0) / (n + 10.0), -shape / theta};
}

// Replaces the largest `count` log weights, which are at most 0, by quantiles
// of their distribution, and returns its shape. `order` starts at the largest.
double smooth_tail(ArrayXd& log_weights, const std::vector<int>& order,
                   int count) {
  if (count < 5) return HUGE_VAL;
  const double cutoff = std::exp(log_weights[order[count]]);
  ArrayXd excess(count);
  for (int i = 0; i < count; ++i) {
    excess[i] = std::exp(log_weights[order[count - 1 - i]]) - cutoff;
  }
  if (excess[0] == excess[count - 1]) return HUGE_VAL;
  const std::optional<Pareto> tail = fit_pareto(excess);
  if (!tail) return HUGE_VAL;
  for (int i = 0; i < count; ++i) {
    const double weight = cutoff + tail->quantile((i + 0.5) / count);
    log_weights[order[count - 1 - i]] = std::min(std::log(weight), 0.0);
  }
  return tail->shape;
}

}  // namespace

LooTerms loo_terms(const Column& log_lik, int chains, const double* scores) {
  const auto draws = static_cast<double>(log_lik.size());
  const std::vector<int> order = increasing_order(log_lik);
  LooTerms terms{};
  const double size = bulk_size(log_lik, order, chains, scores);
  terms.r_eff = std::isnan(size) ? 1.0 : size / draws;
  const double tail =
      std::ceil(std::min(0.2 * draws, 3.0 * std::sqrt(draws / terms.r_eff)));
  ArrayXd log_weights = log_lik[order[0]] - log_lik;
  terms.pareto_k = smooth_tail(log_weights, order, static_cast<int>(tail));

  ArrayXd weights = (log_weights - log_weights.maxCoeff()).exp();
  const double log_total = log_weights.maxCoeff() + std::log(weights.sum());
  weights /= weights.sum();
  // Each draw's part in the weighted mean of the likelihood.
  ArrayXd parts = log_weights + log_lik;
  const double largest = parts.maxCoeff();
  parts = (parts - largest).exp();
  terms.elpd = largest + std::log(parts.sum()) - log_total;
  terms.p = log_mean(log_lik) - terms.elpd;
  terms.n_eff = terms.r_eff / weights.square().sum();
  // The mean is taken to be log-normal, with this relative variance.
  const double variance = (parts / parts.sum() - weights).square().sum();
  terms.mcse = std::sqrt(std::log1p(variance / terms.r_eff));
  return terms;
}

WaicTerms waic_terms(const Column& log_lik) {
  const double variance = (log_lik - log_lik.mean()).square().sum() /
                          static_cast<double>(log_lik.size() - 1);
  return {log_mean(log_lik) - variance, variance};
}

}  // namespace ogive
