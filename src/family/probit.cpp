#include "family/probit.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "model/arithmetic.h"

namespace ogive {
namespace {

constexpr double kPi = 3.141592653589793;
constexpr int kMostNodes = 128;
constexpr int kMostTerms = 800;

struct Abscissa {
  double place;
  double weight;
};

// The Gauss-Legendre rule on the unit interval, by Newton's method on the
// Legendre polynomial of degree n.
std::vector<Abscissa> gauss_legendre(int n) {
  std::vector<Abscissa> rule;
  for (int i = 0; i < n; ++i) {
    double x = std::cos(kPi * (i + 0.75) / (n + 0.5));
    double slope = 0.0;
    for (int step = 0; step < 8; ++step) {
      double value = 1.0;
      double lower = 0.0;
      for (int k = 1; k <= n; ++k) {
        const double higher =
            ((2.0 * k - 1.0) * x * value - (k - 1.0) * lower) / k;
        lower = value;
        value = higher;
      }
      slope = n * (x * value - lower) / (x * x - 1.0);
      x -= value / slope;
    }
    rule.push_back({0.5 * (x + 1.0), 1.0 / ((1.0 - x * x) * slope * slope)});
  }
  return rule;
}

const std::vector<Abscissa>& rule_of(int n) {
  static const std::vector<std::vector<Abscissa>> kRules = [] {
    std::vector<std::vector<Abscissa>> rules;
    for (int size = 0; size <= kMostNodes; ++size)
      rules.push_back(gauss_legendre(size));
    return rules;
  }();
  return kRules[std::min(n, kMostNodes)];
}

}  // namespace

double normal_below(double x) { return apply<Op::kNormalCdf>(x, x); }

// The derivative in rho is the density, so the probability is that under
// independence plus an integral over the correlation. The variable is the log
// of acos(rho), in which the integrand stays smooth as rho nears 1.
BivariateNormal::BivariateNormal(double rho) : rho_(rho) {
  if (!(std::abs(rho) > 0.0)) return;
  // Angles below 1e-9 add less than that to the integral.
  const double least_angle =
      std::max(std::acos(std::min(std::abs(rho), 1.0)), 1e-9);
  const double width = std::log(0.5 * kPi / least_angle);
  // The rule's error falls at this rate for an integrand that is analytic
  // within pi / 4 of the real line.
  const int nodes = static_cast<int>(2.0 + 8.0 / std::asinh(0.5 * kPi / width));
  nodes_.reserve(nodes);
  for (const Abscissa& node : rule_of(nodes)) {
    const double angle = 0.5 * kPi * std::exp(-width * node.place);
    const double sine = std::sin(angle);
    nodes_.push_back({node.weight * angle * width / (2.0 * kPi),
                      0.5 / (sine * sine), 1.0 / (1.0 + std::cos(angle))});
  }
}

double BivariateNormal::below(double a, double b, double independent) const {
  const double result = independent + 0.0 * rho_;
  if (!std::isfinite(a) || !std::isfinite(b) || nodes_.empty()) return result;
  const double side = rho_ < 0.0 ? -1.0 : 1.0;
  const double gap = (a - side * b) * (a - side * b);
  const double product = side * a * b;
  double integral = 0.0;
  for (const Node& node : nodes_) {
    integral +=
        node.weight * std::exp(-gap * node.of_gap - product * node.of_product);
  }
  return std::clamp(result + side * integral, 0.0, 1.0);
}

double bivariate_normal(double a, double b, double rho) {
  return BivariateNormal(rho).below(a, b, normal_below(a) * normal_below(b));
}

int series_length(double correlation) {
  const double size = correlation > 0.1 ? std::min(correlation, 0.975) : 0.1;
  return static_cast<int>(std::log(1e-8) / std::log(size)) + 1;
}

// Coefficient n is dnorm(cut) * h(n - 1, cut) / sqrt(n).
void add_step_series(double cut, Eigen::Ref<Eigen::ArrayXd> series) {
  static const Eigen::ArrayXd kRoots =
      Eigen::ArrayXd::LinSpaced(kMostTerms + 1, 0.0, kMostTerms).sqrt();
  static const Eigen::ArrayXd kInverseRoots = kRoots.inverse();
  double previous = 0.0;
  double current = std::exp(-0.5 * cut * cut - kLogRootTwoPi);
  for (Eigen::Index n = 1; n <= series.size(); ++n) {
    series[n - 1] += current * kInverseRoots[n];
    const double next =
        (cut * current - kRoots[n - 1] * previous) * kInverseRoots[n];
    previous = current;
    current = next;
  }
}

}  // namespace ogive
