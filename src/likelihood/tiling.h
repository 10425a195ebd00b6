// The persons' data, arranged in tiles for a person pass.

#ifndef OGIVE_LIKELIHOOD_TILING_H
#define OGIVE_LIKELIHOOD_TILING_H

#include <cstddef>
#include <vector>

#include "likelihood/layout.h"

namespace ogive {

// A tile holds `lanes` neighbours of the roster. A person's number among all
// persons, sorted by group alone, keys their random stream, so that neither the
// tiles' size nor the skipping of missing answers changes it.
struct Tiling {
  Tiling(const Design& design, const People& people, const Roster& roster,
         const Layout& layout, int tile_lanes, int tiles_per_chunk);

  int tiles() const { return static_cast<int>(starts.size()) - 1; }
  // The size of an array with this many rows in each tile.
  std::size_t size(int rows) const {
    return static_cast<std::size_t>(tiles()) * rows * lanes;
  }
  const TileStart& start_of(int person) const {
    return starts[seats[person] / lanes];
  }
  // Where a person's value is in a row, counted over all tiles.
  std::size_t index(int person, std::size_t row) const {
    return row * lanes + seats[person] % lanes;
  }

  int lanes;
  std::vector<int> seats;  // each person's lane, counted over all tiles
  // Each cluster's lane, counted over all panels, in the order of the roster.
  std::vector<int> cluster_seats;
  int panels = 0;
  std::vector<TileStart> starts;  // each tile's, and the end
  std::vector<Chunk> chunks;
  std::vector<int> group_start;  // each group's first chunk, and the end
  // As inst/kernels/tile.h describes them. A place that no answer needs is the
  // normalizer's, where its term is dropped.
  std::vector<unsigned char> codes;
  std::vector<double> values;
  std::vector<int> places;
  // In a sparse pass, the item in each blank, or -1. A tile has half as many
  // rows of these as of codes.
  std::vector<int> items;

 private:
  // Each gives one group's persons their seats and chunks, and returns the form
  // of each of its tiles.
  std::vector<int> seat_persons(const Roster& roster, int group,
                                int tiles_per_chunk);
  std::vector<int> seat_clusters(const Roster& roster, int group,
                                 int tiles_per_chunk);
};

}  // namespace ogive

#endif
