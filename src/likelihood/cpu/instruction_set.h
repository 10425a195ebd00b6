// The person pass, compiled once for each vector width.

#ifndef OGIVE_LIKELIHOOD_CPU_INSTRUCTION_SET_H
#define OGIVE_LIKELIHOOD_CPU_INSTRUCTION_SET_H

// Every header that the kernels need is included here, before a source file
// switches its target, so that no shared inline function is built for it.
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <utility>
#include <vector>

#include "likelihood/cpu/report_jobs.h"
#include "likelihood/person_pass.h"
#include "support/processor.h"

namespace ogive {

// One chunk's work. The scratch and the accumulators are aligned to 128 bytes,
// with `lanes` numbers for each row and for each common sum.
struct ChunkJob {
  const Shape* shape;
  const Task* task;
  TaskKind kind;
  Chunk chunk;
  const int* lists;
  const Form* forms;
  const TileStart* starts;
  const double* parameters;
  const unsigned char* codes;
  const double* values;
  const int* places;
  double* sites;
  double* auxiliaries;
  double* casewise;
  double* kept;
  double* scratch;
  double* accumulators;
  double* sums;
};

// For checks and benchmarks of the normal functions. The count is a multiple
// of the lanes.
struct IntervalJob {
  std::size_t count;
  const double* lower;
  const double* upper;
  const double* uniform;  // null to skip the quantile
  double* mass;
  double* log_scale;
  double* lower_slope;
  double* upper_slope;
  double* quantile;
};

struct InstructionSet {
  const char* name;
  int lanes;
  void (*run_scores)(const ChunkJob&);
  void (*run_sparse_scores)(const ChunkJob&);
  void (*run_clustered_scores)(const ChunkJob&);
  void (*run_moderated_scores)(const ChunkJob&);
  void (*run_sequential)(const ChunkJob&);
  void (*run_intervals)(const IntervalJob&);
  void (*add_below)(const BelowJob&);
  void (*propagate)(const propagation::Job&);
};

extern const InstructionSet kScalar;
extern const InstructionSet kBaseline;
#ifdef OGIVE_WIDE_VECTORS
extern const InstructionSet kAvx2;
extern const InstructionSet kAvx512;
#endif

// Those that this processor runs, widest first.
std::vector<const InstructionSet*> instruction_sets();
const InstructionSet& find_instruction_set(const std::string& name);

}  // namespace ogive

#endif
