// How an item's answers follow from its linear predictor.

#ifndef OGIVE_MODEL_FAMILY_H
#define OGIVE_MODEL_FAMILY_H

#include <cstdint>

namespace ogive {

// inst/kernels/shape.h has the same order.
enum class Family : std::uint8_t {
  kNormal,  // continuous or probit
  kGraded,
  kAsymptotic,
  kPartialCredit,
  kNominal
};

// Whether the categories' probabilities are shares of a total. The thresholds
// are then in no order.
constexpr bool is_divided(Family family) {
  return family >= Family::kPartialCredit;
}

// The table gives every item a residual SD, and for all but the normal ones a
// logit is that over this: the SD of the logistic distribution.
constexpr double kLogisticSd = 1.8137993642342178;

}  // namespace ogive

#endif
