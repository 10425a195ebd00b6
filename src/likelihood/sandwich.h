// The derivatives behind an adjustment for a survey's design: the curvature,
// and the scores of the sampled units. All are by a fixed rule.

#ifndef OGIVE_LIKELIHOOD_SANDWICH_H
#define OGIVE_LIKELIHOOD_SANDWICH_H

#include <vector>

#include "likelihood/compiled_model.h"
#include "likelihood/person_pass.h"
#include "sampler/matrices.h"
#include "support/monitor.h"

namespace ogive {

class Sandwich {
 public:
  // `centre` must be within the model's limits.
  Sandwich(CompiledModel model, Vector centre, Backend& backend,
           const Monitor& monitor);

  // Minus the Hessians of the log prior and of the log-likelihood.
  Matrix prior_curvature();
  Matrix data_curvature(const People& people, int points);

  // The gradient of each cell's log-likelihood in its group's parameters of a
  // pass, as a column. A cell is one group's part of a unit; `cells` has each
  // person's, and counts up from 0 along them.
  Matrix cell_scores(const People& people, const std::vector<int>& cells,
                     int points);
  // The gradient of each of those parameters in the coordinates, as a column.
  Matrix slopes(int group);

  // The error of the rule's gradient at each column of `at`.
  Matrix rule_errors(const People& people, int points, const Matrix& at);

 private:
  // Not finite outside the model's limits.
  Vector prior_gradient(const Vector& x);
  Matrix block_scores(const People& people, const std::vector<int>& cells,
                      int first, int end, int points);

  CompiledModel model_;
  Vector centre_;
  Backend& backend_;
  const Monitor& monitor_;
};

}  // namespace ogive

#endif
