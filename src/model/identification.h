// Which parameters can change together and leave the same all that the data can
// see: the null space of its Jacobian at a generic point.

#ifndef OGIVE_MODEL_IDENTIFICATION_H
#define OGIVE_MODEL_IDENTIFICATION_H

#include <cstdint>
#include <optional>
#include <vector>

#include "model/table.h"

namespace ogive {

// The covariates of some persons lie on a plane through `origin`.
struct CovariateSpan {
  std::vector<double> origin;
  std::vector<std::vector<double>> directions;
};

// Who answered one item in one group.
struct Respondents {
  std::vector<std::uint64_t> bits;  // one for each of the group's persons
  const CovariateSpan* span =
      nullptr;  // none if their covariates have full rank
};

struct Evidence {
  std::vector<std::vector<Respondents>> respondents;  // by group and item
  std::vector<int> held;  // the rows whose prior is as good as a constraint
};

struct TradeOffs {
  // For each parameter, the first of its set, or -1 if it is identified.
  std::vector<int> sets;
  // As few parameters as would, if they were known, identify the others.
  std::vector<int> surplus;
};

// `preferred` lists all parameters, in the order in which they are to be taken
// as surplus. Empty if the answer would take too much time or memory.
std::optional<TradeOffs> find_trade_offs(Table table, const Evidence& evidence,
                                         const std::vector<int>& preferred);

}  // namespace ogive

#endif
