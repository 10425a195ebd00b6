// The layout of a person pass's structure in the kernels' flat arrays.

#ifndef OGIVE_LIKELIHOOD_LAYOUT_H
#define OGIVE_LIKELIHOOD_LAYOUT_H

#include <vector>

#include "likelihood/design.h"
#include "likelihood/roster.h"

namespace ogive {

struct Layout {
  // `slices` work-items share each person.
  Layout(const Design& design, const Roster& roster, int replicates,
         int slices);

  Shape shape{};
  std::vector<Form> forms;  // the roster's
  std::vector<int> lists;
};

}  // namespace ogive

#endif
