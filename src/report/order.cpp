#include "report/order.h"

#include <algorithm>
#include <numeric>

namespace ogive {

// Dealing the values into many bins of equal width leaves few to compare. An
// insertion sort then finishes, once any crowded bin has been sorted.
std::vector<int> increasing_order(const Column& x) {
  const int size = static_cast<int>(x.size());
  const int count = size < (1 << 20) ? 4 * size : size;
  // The range of the halves cannot overflow.
  const double least = 0.5 * x.minCoeff();
  const double density = count / std::max(0.5 * x.maxCoeff() - least, 1e-200);
  const Eigen::ArrayXi bins = ((0.5 * x - least) * density).cast<int>();
  std::vector<int> starts(count + 2, 0);
  std::vector<int> crowded;
  for (int i = 0; i < size; ++i) {
    if (++starts[bins[i]] == 16) crowded.push_back(bins[i]);
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<int> order(size);
  for (int i = size - 1; i >= 0; --i) order[--starts[bins[i]]] = i;
  for (const int bin : crowded) {
    std::sort(order.begin() + starts[bin], order.begin() + starts[bin + 1],
              [&](int a, int b) { return x[a] < x[b]; });
  }
  for (int i = 1; i < size; ++i) {
    const int moving = order[i];
    int to = i;
    for (; to > 0 && x[moving] < x[order[to - 1]]; --to) {
      order[to] = order[to - 1];
    }
    order[to] = moving;
  }
  return order;
}

}  // namespace ogive
