// The persons' data, arranged in tiles for a person pass.

#ifndef OGIVE_LIKELIHOOD_TILING_H
#define OGIVE_LIKELIHOOD_TILING_H

#include <cstddef>
#include <vector>

#include "likelihood/layout.h"

namespace ogive {

// A view of the data, which must outlive its users.
struct People {
  int size = 0;
  // Column after column: the items, then the covariates. Categories count from
  // 1, and NaN is a missing answer.
  const double* responses = nullptr;
  std::vector<int> group;
  // How many persons each row stands for. A count other than 1 is exact only
  // for a row whose estimate does not depend on the auxiliaries.
  std::vector<double> count;
  std::vector<double> covariate_means;
  // For each item and group, the outermost categories that count as chosen.
  std::vector<int> lowest;
  std::vector<int> highest;
};

// Persons are sorted by group, and a tile holds `lanes` of one group. Their
// numbers in that order key their random streams, whatever the tiles' size.
struct Tiling {
  Tiling(const Design& design, const People& people, int tile_lanes,
         int tiles_per_chunk);

  // The size of an array with this many rows in each tile.
  std::size_t size(int rows) const {
    return static_cast<std::size_t>(tiles) * rows * lanes;
  }
  // Where a person's value is in such an array.
  std::size_t index(int person, int row, int rows) const {
    const std::size_t place = places[person];
    return (place / lanes * rows + row) * lanes + place % lanes;
  }

  int lanes;
  int tiles = 0;
  std::vector<int> places;
  std::vector<Chunk> chunks;
  std::vector<int> group_start;  // each group's first chunk, and the end
  std::vector<unsigned char> codes;
  std::vector<double> values;
};

}  // namespace ogive

#endif
