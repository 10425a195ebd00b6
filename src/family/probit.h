// What the reports need of a probit item beyond its own probabilities: how its
// answers covary with another's.

#ifndef OGIVE_FAMILY_PROBIT_H
#define OGIVE_FAMILY_PROBIT_H

#include <Eigen/Core>
#include <vector>

namespace ogive {

double normal_below(double x);

// P(X <= a, Y <= b) for standard normals, whose limits may be infinite. The
// absolute error is below 1e-8 for every rho. The relative error is not bounded
// far in a tail.
double bivariate_normal(double a, double b, double rho);

// The same for many limits at one correlation.
class BivariateNormal {
 public:
  explicit BivariateNormal(double rho);
  // `independent` is normal_below(a) * normal_below(b).
  double below(double a, double b, double independent) const;

 private:
  struct Node {
    double weight;
    double of_gap;
    double of_product;
  };

  double rho_;
  std::vector<Node> nodes_;
};

// By Mehler's formula, two functions of standard normals with correlation r
// have the covariance sum(a[n] * b[n] * r^n) over n >= 1, where a and b are
// their coefficients in the orthonormal Hermite polynomials. This many terms
// leave an error of 1e-8.
int series_length(double correlation);

// Adds the coefficients of a unit step at `cut`, from n = 1 on.
void add_step_series(double cut, Eigen::Ref<Eigen::ArrayXd> series);

}  // namespace ogive

#endif
