// The solutions of sparse homogeneous equations that arrive one at a time.

#ifndef OGIVE_MODEL_NULL_SPACE_H
#define OGIVE_MODEL_NULL_SPACE_H

#include <cstdint>
#include <vector>

#include "model/residue.h"

namespace ogive {

struct Term {
  int unknown;
  Residue weight;
};

// Keeps every unknown as a weighted sum of those still open. An equation is
// solved for the unknown that the fewest sums hold. So one group's parameters
// go before those that groups share, and an item's before its factor's.
class NullSpace {
 public:
  explicit NullSpace(int unknowns);

  // Requires the terms to sum to zero, and tells whether that is news.
  bool add(const std::vector<Term>& equation);
  // An unknown's value in one solution, which is as good as a random one.
  Residue generic(int unknown) const;
  // For each unknown, the lowest of those that it can move only together with,
  // or -1 if it is zero in every solution.
  std::vector<int> linked_sets() const;

  // The terms that are held, and those that have been handled so far.
  std::int64_t size() const { return size_; }
  std::int64_t work() const { return work_; }

 private:
  std::vector<Term> in_open_unknowns(const std::vector<Term>& equation);
  void substitute(int solved, int user);

  std::vector<std::vector<Term>> sums_;  // in order of their unknowns
  std::vector<std::vector<int>> users_;  // the sums that hold or held each
  std::vector<Residue> scratch_;         // zeros between calls
  std::int64_t size_ = 0;
  mutable std::int64_t work_ = 0;
};

}  // namespace ogive

#endif
