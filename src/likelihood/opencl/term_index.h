// Which of a sparse pass's terms make up each sum, for the kernel add_chunks.

#ifndef OGIVE_LIKELIHOOD_OPENCL_TERM_INDEX_H
#define OGIVE_LIKELIHOOD_OPENCL_TERM_INDEX_H

#include <numeric>
#include <vector>

#include "likelihood/tiling.h"

namespace ogive {

// A term lies at the same index as its place. Only the places before
// `first_common` count: the others are bounds, or spare.
struct TermIndex {
  TermIndex(const Tiling& tiling, std::size_t first_common)
      : start((tiling.group_start.size() - 1) * first_common + 1, 0) {
    const auto for_each_term = [&](auto action) {
      for (const Chunk& chunk : tiling.chunks) {
        const TileStart* tiles = &tiling.starts[chunk.first_tile];
        const std::size_t end = tiles[chunk.tiles].places * tiling.lanes;
        for (std::size_t i = tiles->places * tiling.lanes; i < end; ++i) {
          const std::size_t place = tiling.places[i];
          if (place < first_common)
            action(chunk.group * first_common + place, i);
        }
      }
    };
    for_each_term([&](std::size_t sum, std::size_t) { ++start[sum + 1]; });
    std::partial_sum(start.begin(), start.end(), start.begin());
    order.resize(start.back());
    std::vector<key_type> next = start;
    for_each_term(
        [&](std::size_t sum, std::size_t i) { order[next[sum]++] = i; });
  }

  std::vector<key_type> start;  // for each group and sum, into `order`
  std::vector<key_type> order;
};

}  // namespace ogive

#endif
