// The log densities that priors are built from.

#ifndef OGIVE_MODEL_DENSITIES_H
#define OGIVE_MODEL_DENSITIES_H

#include <cmath>

#include "model/arithmetic.h"

namespace ogive {

inline double log_beta(double a, double b) {
  return std::lgamma(a) + std::lgamma(b) - std::lgamma(a + b);
}

inline Expr normal_density(const Expr& x, double mean, double sd) {
  const Expr deviation = x - mean;
  return deviation * deviation * (-0.5 / (sd * sd)) -
         (std::log(sd) + kLogRootTwoPi);
}

inline Expr t_density(const Expr& x, double location, double scale, double df) {
  const Expr deviation = x - location;
  return log(1.0 + deviation * deviation / (df * scale * scale)) *
             (-0.5 * (df + 1.0)) -
         (log_beta(0.5, 0.5 * df) + 0.5 * std::log(df) + std::log(scale));
}

}  // namespace ogive

#endif
