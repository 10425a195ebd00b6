// What the reports give their vector code, in report_kernels.h.

#ifndef OGIVE_LIKELIHOOD_CPU_REPORT_JOBS_H
#define OGIVE_LIKELIHOOD_CPU_REPORT_JOBS_H

#include <utility>

#include "likelihood/design.h"

namespace ogive {

// The lanes of every instruction set divide this.
constexpr int kMostLanes = 16;

// Adds Phi((cut - mean) / sd) for many means, as a step at 0 and what is left
// of it, so that neither tail is lost in a sum. The arrays are padded to a
// multiple of kMostLanes.
struct BelowJob {
  int count;
  double cut;
  const double* means;
  const double* inverse_sds;
  double* steps;
  double* tails;
};

// Expectation propagation has draws in its lanes. One person's answers are then
// scalars, and missing ones cost nothing.
namespace propagation {

// One number for each draw of a tile.
struct alignas(kMostLanes * sizeof(double)) Row {
  double draws[kMostLanes];
};

// Rows of scratch.
constexpr int kRowsPerAnswer = 10;
constexpr int kRowsPerEntry = 3;
constexpr int kRowsPerFactor = 3;

// An observed answer, and the normal site that stands in for it, as in
// inst/kernels/sites.h.
struct Answer {
  int item;
  int lower;  // the places of its cuts among the parameters; -1 if open
  int upper;
  double lower_share;  // in the midpoint of its bounds
  double value;        // of a continuous answer
  double precision;
  double shift;
};

struct Structure {
  int continuous;  // these items come first
  int covariates;
  int factors;
  int precisions;
  Slots slots;
  const int* item_start;  // into the loadings
  const Loading* loadings;
  const std::pair<int, int>* precision_places;
};

// One person at one tile of draws.
struct Job {
  const Structure* structure;
  const Row* parameters;
  Answer* answers;
  int count;  // of answers
  const double* covariates;
  Row* scratch;
  // The log-likelihoods. If it is null, the job instead fits the answers' sites
  // to the tile's first draw.
  Row* result;
};

}  // namespace propagation
}  // namespace ogive

#endif
