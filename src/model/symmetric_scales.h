// The identification in which a model with neutral priors is sampled.
//
// A marker's effect is its factor's SD, which cannot change sign. So the
// sampler fixes that SD at 1 and frees the marker instead, and each point is
// carried back to the user's identification, where the prior is defined.

#ifndef OGIVE_MODEL_SYMMETRIC_SCALES_H
#define OGIVE_MODEL_SYMMETRIC_SCALES_H

#include <map>
#include <vector>

#include "model/coordinates.h"
#include "model/scale_sets.h"

namespace ogive {

class SymmetricScales {
 public:
  // Natural coordinates keep the user's identification. So does a factor whose
  // scale matters to another fixed value, to a constraint, or to a prior that
  // is not neutral.
  SymmetricScales(const Table& table, Coordinates coordinates);

  // It has the user's rows, and the same ones are absent.
  const Table& table() const { return table_; }
  bool changes_anything() const { return !exchanges_.empty(); }
  Mapping carry_back(Mapping mapping) const;

 private:
  // One set of factors, whose markers were freed in exchange for a variance.
  struct Exchange {
    std::vector<int> markers;
    double marker_value = 0.0;
    // For each row that changes, the power of the SD in the user's value.
    std::map<int, int> powers;
    int free_powers = 0;  // their sum over the parameters that stay free
  };

  bool exchange(const ScaleSet& set);
  std::map<int, int> powers_of(const ScaleSet& set) const;
  bool allows(const Exchange& exchange) const;

  Table table_;
  std::vector<std::vector<int>> rows_of_;
  std::vector<std::vector<std::vector<int>>>
      touching_;  // by group and variable
  std::vector<bool> constrained_;
  std::vector<Exchange> exchanges_;
};

}  // namespace ogive

#endif
