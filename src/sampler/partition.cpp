#include "sampler/partition.h"

#include <algorithm>
#include <map>
#include <utility>

namespace ogive {
namespace {

// One block can learn any covariance from the draws, and up to this size it
// costs little beside a pass.
constexpr std::size_t kLargestWhole = 200;
constexpr int kLargestUncut = 500;

bool shares_any(const std::vector<Role>& roles) {
  return std::any_of(roles.begin(), roles.end(),
                     [](const Role& role) { return role.group < 0; });
}

// Leaves each role only the distinctions that are worth a block.
std::vector<Role> coarsen(std::vector<Role> roles) {
  std::map<int, int> sizes;
  int largest = 0;
  for (const Role& role : roles) {
    largest = std::max(largest, ++sizes[role.group]);
  }
  const bool whole = roles.size() <= kLargestWhole && shares_any(roles);
  for (Role& role : roles) {
    if (whole) role.group = -1;
    if (largest <= kLargestUncut) role.item = -1;
  }
  return roles;
}

}  // namespace

Partition::Partition(const std::vector<Role>& roles) {
  const std::vector<Role> kept = coarsen(roles);
  std::map<std::pair<int, int>, std::vector<int>> members;
  bool cut = false;
  for (int i = 0; i < static_cast<int>(kept.size()); ++i) {
    members[{kept[i].group, kept[i].item}].push_back(i);
    cut = cut || kept[i].item >= 0;
  }
  std::map<int, int> shared;  // by item
  for (const auto& [key, coordinates] : members) {
    const Role role = {key.first, key.second};
    const Range range = {static_cast<int>(order.size()),
                         static_cast<int>(coordinates.size())};
    const bool starts_set =
        blocks.empty() ||
        (shared.empty() && blocks.back().role.group != role.group);
    if (cut && starts_set) sets.push_back({range.first, 0});
    if (cut) sets.back().size += range.size;
    const auto parent = shared.find(role.item);
    const int number = static_cast<int>(blocks.size());
    blocks.push_back(
        {range, role, parent == shared.end() ? -1 : parent->second});
    if (role.group < 0) shared[role.item] = number;
    order.insert(order.end(), coordinates.begin(), coordinates.end());
  }
}

std::vector<Range> Partition::ranges_of(std::size_t parts) const {
  std::vector<Range> ranges(parts, {0, 0});
  for (const Block& block : blocks) {
    Range& range = ranges[parts == 1 ? 0 : block.role.group];
    if (range.size == 0) range.first = block.range.first;
    range.size += block.range.size;
  }
  return ranges;
}

double Partition::entries() const {
  double total = 0.0;
  for (const Block& block : blocks) {
    const int beside = block.parent < 0 ? 0 : blocks[block.parent].range.size;
    total += 1.0 * block.range.size * (block.range.size + beside);
  }
  return total;
}

}  // namespace ogive
