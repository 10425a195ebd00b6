// One group's matrices and moments, for any values of its rows. Every report
// and the starting values read them from here.

#ifndef OGIVE_MODEL_SOLUTION_H
#define OGIVE_MODEL_SOLUTION_H

#include <string>
#include <vector>

#include "model/program.h"
#include "model/table.h"

namespace ogive {

// R/model-solution.R describes each name.
struct SolutionPart {
  std::string name;
  std::vector<int> rows;     // variables
  std::vector<int> columns;  // the same, for a matrix that is not symmetric
};

// A program from the values of all the table's rows to the parts, one after
// another and each down its columns. The table has one group and no thresholds.
Program compile_solution(const Table& table,
                         const std::vector<SolutionPart>& parts);

}  // namespace ogive

#endif
