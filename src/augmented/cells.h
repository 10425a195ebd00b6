// The answers of an all-ordinal model, arranged for the augmented density, and
// the interface of the hardware that goes over them.

#ifndef OGIVE_AUGMENTED_CELLS_H
#define OGIVE_AUGMENTED_CELLS_H

#include <cmath>
#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "likelihood/person_pass.h"
#include "model/table.h"
#include "support/workers.h"

namespace ogive {

#define INLINE inline
#define GLOBAL
#include "../../inst/kernels/augmented.h"
#undef GLOBAL
#undef INLINE

// Consecutive persons of one group who answered the same items. Their cells are
// a matrix with a column for each person.
struct Pattern {
  int side() const { return static_cast<int>(items.size()); }

  int group;
  std::vector<int> items;
  int persons;
  int first_cell;
  // Where its square matrix starts, among those of all patterns.
  std::size_t first_entry;
};

// Some of a pattern's persons, with one strip for each item.
struct Span {
  int pattern;
  int persons;
  int first_strip;
};

struct Strips {
  std::vector<Span> spans;  // a span's place is its row of the sums
  std::vector<Strip> strips;
};

struct Cells {
  // Every person must have an answer.
  Cells(const Table& table, const People& people);

  int size() const { return static_cast<int>(codes.size()); }
  int slots() const { return static_cast<int>(counts.size()); }
  int slot(int group, int item) const {
    return group * item_slots.back() + item_slots[item];
  }
  // Cuts the patterns into spans of at most that many persons.
  Strips cut(int most) const;

  int persons;
  std::vector<int> categories;
  std::vector<int> item_slots;  // each item's first within a group, and the end
  std::vector<Pattern> patterns;
  std::size_t entries = 0;
  std::vector<unsigned char> codes;
  std::vector<double> counts;  // of answers, in the slot of their lower bound
};

// What the host and a pass exchange, apart from the cells' own numbers.
struct CellExchange {
  explicit CellExchange(const Cells& cells)
      : bounds(cells.slots()),
        precisions(cells.entries),
        sums(cells.slots()),
        scatters(cells.entries) {}

  std::vector<double> bounds;
  std::vector<double> precisions;
  std::vector<double> sums;
  // For each pattern, its solved residuals times their transpose.
  std::vector<double> scatters;
};

class CellPass {
 public:
  virtual ~CellPass() = default;

  // Reads the bounds, precisions and coordinates, and writes the rest.
  virtual void run(CellExchange& exchange, const double* coordinates,
                   double* gradient) = 0;
  virtual DeviceSeconds seconds() const { return {}; }
};

// The cells and the workers must outlive the pass.
std::unique_ptr<CellPass> make_cpu_cell_pass(const Cells& cells,
                                             Workers& workers);
// `device` is a place in list_devices(), and `kernels` the folder of sources.
std::unique_ptr<CellPass> make_opencl_cell_pass(const Cells& cells, int device,
                                                const std::string& kernels,
                                                const Monitor& monitor);

}  // namespace ogive

#endif
