// How the metric divides the coordinates, so that its size grows in step with
// the items and the groups.

#ifndef OGIVE_SAMPLER_PARTITION_H
#define OGIVE_SAMPLER_PARTITION_H

#include <vector>

#include "sampler/target.h"

namespace ogive {

// Consecutive places in the partition's order.
struct Range {
  int first;
  int size;
};

// Coordinates whose covariances are all kept.
struct Block {
  Range range;
  Role role;
  int parent;  // the shared block that it covaries with, or -1
};

// A small model is one block. A larger one has a block for each group and one
// for what the groups share. If those are still large, they are cut by item.
struct Partition {
  Partition() = default;
  explicit Partition(const std::vector<Role>& roles);

  // How many numbers the blocks' matrices hold.
  double entries() const;
  // The places of each of a target's parts.
  std::vector<Range> ranges_of(std::size_t parts) const;

  std::vector<int> order;     // the coordinate at each place
  std::vector<Block> blocks;  // a parent comes before its children
  // The independent sets of blocks that were cut by item. Each has a few
  // directions in which its blocks move together.
  std::vector<Range> sets;
};

}  // namespace ogive

#endif
