#include "report/tables.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "family/probit.h"

namespace ogive {
namespace {

template <class Counts, class Expected>
double g_squared(const Counts& counts, const Expected& expected) {
  double sum = 0.0;
  for (Eigen::Index i = 0; i < counts.size(); ++i) {
    const double count = counts(i);
    if (count > 0.0)
      sum += count * std::log(count / std::max(expected(i), 1e-8));
  }
  return 2.0 * sum;
}

}  // namespace

TwoWayTables::TwoWayTables(std::vector<int> sizes, std::vector<int> first,
                           std::vector<int> second)
    : sizes_(std::move(sizes)),
      first_(std::move(first)),
      second_(std::move(second)),
      pairs_of_(sizes_.size()) {
  for (int pair = 0; pair < pairs(); ++pair) {
    starts_.push_back(cells() + sizes_[first_[pair]] * sizes_[second_[pair]]);
    pairs_of_[first_[pair]].push_back(pair);
  }
  for (const int size : sizes_) {
    cut_starts_.push_back(cut_starts_.back() + size - 1);
  }
}

// One item's tables are filled at a time, so that they stay in the cache.
void TwoWayTables::count(const AnswerLists& persons, double* counts) const {
  std::fill_n(counts, cells(), 0.0);
  std::vector<std::size_t> next(persons.starts);
  std::vector<int> start_with(items());
  for (int item = 0; item < items(); ++item) {
    std::fill(start_with.begin(), start_with.end(), -1);
    for (const int pair : pairs_of_[item]) {
      start_with[second_[pair]] = starts_[pair];
    }
    const int rows = sizes_[item];
    for (std::size_t i = 0; i + 1 < persons.starts.size(); ++i) {
      const std::size_t end = persons.starts[i + 1];
      if (next[i] == end || persons.answers[next[i]].item != item) continue;
      const int row = persons.answers[next[i]].category;
      for (std::size_t at = next[i]++; at < end; ++at) {
        const auto [other, column] = persons.answers[at];
        const int start = start_with[other];
        if (start >= 0) counts[start + row + rows * column] += 1.0;
      }
    }
  }
}

void TwoWayTables::probabilities(const double* means, const double* covariance,
                                 const double* cuts, double* cells) const {
  const auto moments = Eigen::MatrixXd::Map(covariance, items(), items());
  const Eigen::VectorXd sds = moments.diagonal().cwiseSqrt();
  struct Edge {
    double z;
    double below;
  };
  std::vector<std::vector<Edge>> edges(items());
  for (int j = 0; j < items(); ++j) {
    for (int k = cut_starts_[j]; k < cut_starts_[j + 1]; ++k) {
      const double z = (cuts[k] - means[j]) / sds[j];
      edges[j].push_back({z, normal_below(z)});
    }
    edges[j].push_back({HUGE_VAL, 1.0});
  }
  std::vector<double> earlier;  // each row's probability before this column
  for (int pair = 0; pair < pairs(); ++pair) {
    const int j = first_[pair];
    const int k = second_[pair];
    const BivariateNormal normal(moments(j, k) / (sds[j] * sds[k]));
    earlier.assign(sizes_[j], 0.0);
    for (const Edge& b : edges[k]) {
      double above = 0.0;
      for (int row = 0; row < sizes_[j]; ++row) {
        const Edge& a = edges[j][row];
        const double corner = j == k
                                  ? std::min(a.below, b.below)
                                  : normal.below(a.z, b.z, a.below * b.below);
        const double strip = corner - std::exchange(above, corner);
        *cells++ = std::max(strip - std::exchange(earlier[row], strip), 0.0);
      }
    }
  }
}

void TwoWayTables::deviances(const double* counts, const double* expected,
                             double* by_pair) const {
  for (int pair = 0; pair < pairs(); ++pair) {
    const auto table = [&](const double* cells) {
      return Eigen::ArrayXXd::Map(cells + starts_[pair], sizes_[first_[pair]],
                                  sizes_[second_[pair]]);
    };
    const auto seen = table(counts);
    const auto mean = table(expected);
    by_pair[pair] = g_squared(seen, mean);
    if (first_[pair] == second_[pair]) continue;
    by_pair[pair] -= g_squared(seen.rowwise().sum(), mean.rowwise().sum()) +
                     g_squared(seen.colwise().sum(), mean.colwise().sum());
  }
}

}  // namespace ogive
