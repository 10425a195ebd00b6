// Rotations of a matrix of loadings towards simple structure, by gradient
// projection.

#ifndef OGIVE_REPORT_ROTATION_H
#define OGIVE_REPORT_ROTATION_H

#include <Eigen/Core>
#include <cstdint>

namespace ogive {

struct RotationRule {
  enum class Criterion : std::uint8_t {
    kCrawfordFerguson,
    kOblimin,
    kGeomin,
    kTarget
  };
  enum class RowWeights : std::uint8_t { kNone, kKaiser, kCuretonMulaik };

  Criterion criterion = Criterion::kGeomin;
  double constant = 0.0;   // kappa, gamma or epsilon
  Eigen::ArrayXXd target;  // NaN where any loading will do
  bool orthogonal = false;
  bool general = false;  // the first factor is exempt, as in a bifactor model
  RowWeights row_weights = RowWeights::kNone;
  double promax = 0.0;  // the power of a second, oblique step, or 0 for none
};

struct Rotation {
  double value = 0.0;
  bool converged = false;
  // Its columns have length 1. It can start another rotation.
  Eigen::MatrixXd axes;
  // The new factors as weighted sums of the old ones, by row. That is the
  // transpose of `axes`, unless there was a second step.
  Eigen::MatrixXd weights;
};

// `loadings` are on uncorrelated factors of variance 1.
Rotation rotate(const Eigen::MatrixXd& loadings, const Eigen::MatrixXd& start,
                const RotationRule& rule);

// The orthogonal matrix that brings `from` closest to `to`.
Eigen::MatrixXd procrustes(const Eigen::MatrixXd& from,
                           const Eigen::MatrixXd& to);

}  // namespace ogive

#endif
