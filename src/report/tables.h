// The two-way tables of pairs of items, as one vector of cells: table after
// table, each down its columns, with the first item in its rows.

#ifndef OGIVE_REPORT_TABLES_H
#define OGIVE_REPORT_TABLES_H

#include <Eigen/Core>
#include <vector>

namespace ogive {

// Each person's answers, in the order of the items.
struct AnswerLists {
  struct Answer {
    int item;
    int category;  // from 0
  };
  std::vector<Answer> answers;
  std::vector<std::size_t> starts = {0};  // persons + 1

  void end_person() { starts.push_back(answers.size()); }
};

class TwoWayTables {
 public:
  // `sizes` are the items' categories. A pair's first item is not after its
  // second.
  TwoWayTables(std::vector<int> sizes, std::vector<int> first,
               std::vector<int> second);

  int items() const { return static_cast<int>(sizes_.size()); }
  int pairs() const { return static_cast<int>(first_.size()); }
  int cells() const { return starts_.back(); }
  // Each item's place among all the items' cuts, and then their number.
  const std::vector<int>& cut_starts() const { return cut_starts_; }

  // No pair may be there twice.
  void count(const AnswerLists& persons, double* counts) const;

  // Of normal variables that are cut into the categories.
  void probabilities(const double* means, const double* covariance,
                     const double* cuts, double* cells) const;

  // Each table's G-squared, less those of its margins if it has two items.
  void deviances(const double* counts, const double* expected,
                 double* by_pair) const;

 private:
  std::vector<int> sizes_;
  std::vector<int> first_;
  std::vector<int> second_;
  std::vector<int> starts_ = {0};
  std::vector<int> cut_starts_ = {0};
  std::vector<std::vector<int>> pairs_of_;  // by their first item
};

}  // namespace ogive

#endif
