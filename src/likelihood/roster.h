// Who sits beside whom in a pass, and which items they are asked.

#ifndef OGIVE_LIKELIHOOD_ROSTER_H
#define OGIVE_LIKELIHOOD_ROSTER_H

#include <vector>

#include "likelihood/design.h"
#include "likelihood/people.h"

namespace ogive {

// A dense pass asks every person every item. A sparse one skips missing
// answers. To it, items are of one kind if they have the same factors and
// family, and are all continuous, all binary or all neither: the same
// arithmetic then serves them side by side. Persons with like numbers of
// answers of each kind share a panel, whose form has just enough blanks of each
// kind for all of them.
struct Roster {
  // Every tile's size divides this, so all back ends use the same forms.
  static constexpr int kPanel = 16;

  // Sparse if the estimator allows that and it saves work.
  Roster(const Design& design, const People& people);

  bool sparse = false;
  int mean_items;  // in a panel's form, roughly, and at least 1
  // Each group's persons, in the order in which they sit.
  std::vector<std::vector<int>> seats;
  // At two levels, each group's clusters, the largest first, with their
  // persons.
  std::vector<std::vector<std::vector<int>>> clusters;
  // For each item, the first of its kind; in a dense pass, itself.
  std::vector<int> kinds;
  // Each form's kinds, in order.
  std::vector<std::vector<int>> forms;
  // For each group, the form of each panel.
  std::vector<std::vector<int>> panels;
  // In a sparse pass, each person's answered items, sorted by kind.
  std::vector<std::vector<int>> answered;
};

}  // namespace ogive

#endif
