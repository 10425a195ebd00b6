// The persons whom a pass goes over.

#ifndef OGIVE_LIKELIHOOD_PEOPLE_H
#define OGIVE_LIKELIHOOD_PEOPLE_H

#include <cstddef>
#include <vector>

namespace ogive {

// A view of the data, which must outlive its users.
struct People {
  int size = 0;
  // Column after column: the items, then the covariates. Categories count from
  // 1, and NaN is a missing answer.
  const double* responses = nullptr;
  std::vector<int> group;
  // How many persons each row stands for. A count other than 1 is exact only
  // for a row whose estimate does not depend on the auxiliaries.
  std::vector<double> count;
  std::vector<double> covariate_means;
  // For each item and group, the outermost categories that count as chosen.
  std::vector<int> lowest;
  std::vector<int> highest;
  // In a two-level model, the first person of each one's cluster. That person
  // holds the cluster's own answers, and its results.
  std::vector<int> leader;

  bool leads(int person) const {
    return leader.empty() || leader[person] == person;
  }

  double response(int person, std::size_t column) const {
    return responses[column * size + person];
  }
};

}  // namespace ogive

#endif
