// The summary of one quantity's draws.

#ifndef OGIVE_REPORT_DESCRIPTION_H
#define OGIVE_REPORT_DESCRIPTION_H

#include "report/order.h"

namespace ogive {

struct Description {
  double mean;
  double sd;
  double lower;  // of the equal-tailed interval
  double upper;
  double median;
};

// The quantiles are R's default ones. All are NaN if a draw is.
Description describe(const Column& draws, double level);

}  // namespace ogive

#endif
