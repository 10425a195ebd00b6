// The order of one quantity's draws.

#ifndef OGIVE_REPORT_ORDER_H
#define OGIVE_REPORT_ORDER_H

#include <Eigen/Core>
#include <vector>

namespace ogive {

using Column = Eigen::Ref<const Eigen::ArrayXd>;

// The places of finite values, from the least value to the greatest.
std::vector<int> increasing_order(const Column& x);

}  // namespace ogive

#endif
