#include "report/description.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace ogive {
namespace {

std::vector<int> order_with_infinities(const Column& draws) {
  std::vector<int> order(draws.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(),
            [&](int a, int b) { return draws[a] < draws[b]; });
  return order;
}

}  // namespace

Description describe(const Column& draws, double level) {
  if (draws.size() == 0 || draws.hasNaN()) {
    const double unknown = std::numeric_limits<double>::quiet_NaN();
    return {unknown, unknown, unknown, unknown, unknown};
  }
  const bool is_finite = draws.allFinite();
  const std::vector<int> order =
      is_finite ? increasing_order(draws) : order_with_infinities(draws);
  const auto last = static_cast<double>(draws.size() - 1);
  const auto quantile = [&](double p) {
    const double share = p * last - std::floor(p * last);
    const double below = draws[order[static_cast<int>(p * last)]];
    const double above = draws[order[static_cast<int>(std::ceil(p * last))]];
    return below == above ? below : (1.0 - share) * below + share * above;
  };
  const double median = quantile(0.5);
  // Measured from the median, a constant has exactly its own mean.
  const double mean =
      is_finite ? median + (draws - median).mean() : draws.mean();
  return {mean, std::sqrt((draws - mean).square().sum() / last),
          quantile((1.0 - level) / 2.0), quantile((1.0 + level) / 2.0), median};
}

}  // namespace ogive
