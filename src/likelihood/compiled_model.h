// A model's whole host side as one program: from coordinates to the prior, the
// parameters of a person pass and the reported parameters, and back.

#ifndef OGIVE_LIKELIHOOD_COMPILED_MODEL_H
#define OGIVE_LIKELIHOOD_COMPILED_MODEL_H

#include <optional>
#include <vector>

#include "likelihood/layout.h"
#include "model/coordinates.h"
#include "model/program.h"
#include "model/sign_flips.h"
#include "sampler/target.h"

namespace ogive {

// Holds its own working memory, so each thread needs a copy.
class CompiledModel {
 public:
  // Empty if the estimator cannot express the model.
  static std::optional<CompiledModel> compile(const Table& table,
                                              Coordinates coordinates,
                                              Estimator estimator);
  // The coordinates of these values of the free parameters.
  static std::vector<double> locate(const Table& table, Coordinates coordinates,
                                    const std::vector<double>& parameters);

  const Design& design() const { return design_; }
  int dimension() const { return program_.inputs(); }
  // Those that follow from others included.
  int parameters() const { return parameters_; }
  // The coordinates of the table's values.
  const std::vector<double>& start() const {
    return program_.recorded_inputs();
  }
  const std::vector<Role>& roles() const { return roles_; }
  const std::vector<SignFlip>& sign_flips() const { return sign_flips_; }

  // Moves to a point, and returns the log prior density of the coordinates; it
  // is not finite outside the model's limits.
  double move_to(const double* coordinates);
  const double* pass_parameters() const { return outputs() + 1; }
  const double* free_parameters() const {
    return pass_parameters() + packed_count();
  }
  // As in a Packing.
  std::vector<double> units() const {
    return {free_parameters() + parameters_,
            outputs() + program_.outputs().size()};
  }

  // The log-likelihood within a pass's sums.
  double log_likelihood(const std::vector<double>& sums) const;
  // The gradient of the log prior plus the log-likelihood that has these sums.
  void gradient(const std::vector<double>& sums, double* gradient);
  // The number of groups if they are independent problems, and otherwise 1.
  int parts() const { return prior_terms_.empty() ? 1 : design_.groups; }
  // For several parts: each one's share of what move_to() returned, to which
  // its log-likelihood is added if there are `sums`.
  void divide(const std::vector<double>* sums,
              std::vector<double>& shares) const;
  // Sums of 0, in the size that a pass writes.
  std::vector<double> empty_sums() const;

 private:
  const double* outputs() const { return program_.outputs().data(); }
  int packed_count() const { return design_.groups * slots_.parameters; }

  Design design_;
  Slots slots_{};
  int parameters_ = 0;
  Program program_;
  std::vector<Role> roles_;
  std::vector<SignFlip> sign_flips_;
  std::vector<Program::Term> prior_terms_;  // by group, if there are parts
  std::vector<double> weights_;
};

}  // namespace ogive

#endif
