#include "likelihood/lattice.h"

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace ogive {
namespace {

int fraction_bits(double x) {
  const auto bits = static_cast<std::uint64_t>(std::ldexp(x, 32));
  return static_cast<int>(static_cast<std::uint32_t>(bits));
}

}  // namespace

std::vector<int> kronecker_steps(int dimensions) {
  std::vector<int> primes;
  std::vector<int> steps;
  for (int n = 2; static_cast<int>(primes.size()) < dimensions; ++n) {
    const auto divides = [n](int prime) { return n % prime == 0; };
    if (std::any_of(primes.begin(), primes.end(), divides)) continue;
    primes.push_back(n);
    steps.push_back(fraction_bits(std::sqrt(n)));
  }
  return steps;
}

// Draws of twice the spread make the integrand die away smoothly at the cube's
// faces, where a lattice rule converges fastest. They also thin out the points
// in the middle, so they pay only with enough points in each dimension.
double widening(int samples, int factors) {
  return samples >= 2.0 * std::pow(4.0, factors) ? 1.0 : 0.0;
}

// One dimension after another takes the step that least raises the mean squared
// error over random shifts, which is the points' mean of a product of Bernoulli
// polynomials x^2 - x + 1/6.
std::vector<int> lattice_steps(int dimensions, int points) {
  const double weight = 2.0;
  const int stride = 2 * std::max(1, points / 512 - 1);
  const auto term = [&](std::int64_t k, int step) {
    const double x = static_cast<double>(k * step % points) / points;
    return 1.0 + weight * (x * x - x + 1.0 / 6.0);
  };
  std::vector<double> products(points, 1.0);
  std::vector<int> steps;
  for (int d = 0; d < dimensions; ++d) {
    int best = 1;
    double least = HUGE_VAL;
    for (int step = 1; 2 * step < points; step += stride) {
      double error = 0.0;
      for (int k = 0; k < points; ++k) error += products[k] * term(k, step);
      // Rounding must not decide between equally good steps.
      if (error >= least * (1.0 - 1e-13)) continue;
      least = error;
      best = step;
    }
    for (int k = 0; k < points; ++k) products[k] *= term(k, best);
    steps.push_back(fraction_bits(static_cast<double>(best) / points));
  }
  return steps;
}

}  // namespace ogive
