// Persons' scores and category probabilities over many draws. Each is a
// function of linear predictions from the person's latent responses.

#ifndef OGIVE_REPORT_SCORING_H
#define OGIVE_REPORT_SCORING_H

#include <Eigen/Core>
#include <memory>
#include <vector>

#include "likelihood/casewise.h"
#include "likelihood/hardware.h"

namespace ogive {

// One group's predictions. Each array has the draws last.
struct Predictions {
  // By prediction: its intercept, its slopes on the covariates, and those on
  // the latent responses less their means.
  const double* weights;
  // For intervals, what is added to each. For probabilities, each one's
  // standard deviation and then the ordinal items' cuts.
  const double* extras;
};

enum class Scoring {
  // The sums of the predictions from the expected responses.
  kSums,
  // Those sums, and then the standard deviations, lower ends and upper ends of
  // the predictions from the sampled responses.
  kIntervals,
  // The sums of the categories' probabilities. The predictions are the means of
  // the ordinal items if they are answered, and then if they are missing.
  kProbabilities
};

struct ScoringJob {
  Scoring kind;
  int predictions;
  double level;
  std::vector<Predictions> groups;
  CasewiseSettings settings;
  std::optional<CasewiseDraw> anchor;
  std::vector<CasewiseDraw> draws;
};

int scoring_columns(Scoring kind, int predictions, const Design& design);

// Writes a matrix of persons by those columns. It is quickest if the persons
// are sorted by group.
void score_persons(const ScoringJob& job, const Design& design,
                   const People& people, const HardwareChoice& hardware,
                   Monitor& monitor, double* result);

}  // namespace ogive

#endif
