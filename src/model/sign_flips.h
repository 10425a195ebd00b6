// Moves between the two sides of a factor whose marker hardly loads.
//
// Such a factor fits nearly as well with all its free loadings negated, and no
// likely path leads there. In a bifactor model that is common, since wide
// priors shrink a specific factor's SD. So a chain holds the side as an
// auxiliary, and its own coordinates can stay at one mode.

#ifndef OGIVE_MODEL_SIGN_FLIPS_H
#define OGIVE_MODEL_SIGN_FLIPS_H

#include <vector>

#include "model/coordinates.h"

namespace ogive {

// Its members are places among the standardized coordinates.
struct SignFlip {
  int log_sd;
  double highest;  // the log SD above which the marker rules a flip out
  std::vector<int> loadings;
};

// One for each factor that has one marker, shares all its items and is
// unrelated to other factors.
std::vector<SignFlip> find_sign_flips(const Table& table,
                                      const std::vector<GroupRows>& groups,
                                      const Mapping& mapping);

// One chain's sides.
class Sides {
 public:
  Sides(std::vector<SignFlip> flips, int dimension);

  // The model's coordinates at the chain's. Valid until the next call.
  const double* turn(const double* x);
  // From the model's gradient to the chain's.
  void turn_gradient(double* gradient) const;

  // One of the flips that are worth a try at x, or -1. A flip leaves that set
  // alone, so the proposal is symmetric.
  int choose(const double* x, double uniform) const;
  void flip(int number) { signs_[number] = -signs_[number]; }

  const std::vector<double>& signs() const { return signs_; }
  // False unless they are as many as the flips, and each is 1 or -1.
  bool set_signs(const std::vector<double>& signs);

 private:
  std::vector<SignFlip> flips_;
  std::vector<double> signs_;
  std::vector<double> turned_;
};

}  // namespace ogive

#endif
