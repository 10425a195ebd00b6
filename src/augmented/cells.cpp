#include "augmented/cells.h"

#include <algorithm>
#include <limits>
#include <stdexcept>

namespace ogive {

Cells::Cells(const Table& table, const People& people)
    : persons(people.size), categories(table.categories), item_slots{0} {
  if ((persons + 1.0) * table.items() > std::numeric_limits<int>::max()) {
    throw std::runtime_error(
        "The augmented density takes at most 2 billion answers. Use another "
        "method.");
  }
  for (const int k : categories) {
    item_slots.push_back(item_slots.back() + k + 2);
  }
  counts.resize(slot(table.groups, 0));
  std::vector<int> answered;
  for (int i = 0; i < persons; ++i) {
    const int group = people.group[i];
    const int first_cell = size();
    answered.clear();
    for (int j = 0; j < table.items(); ++j) {
      const double answer = people.responses[j * persons + i];
      if (std::isnan(answer)) continue;
      answered.push_back(j);
      codes.push_back(static_cast<unsigned char>(answer - 1.0));
      ++counts[slot(group, j) + codes.back()];
    }
    if (patterns.empty() || patterns.back().group != group ||
        patterns.back().items != answered) {
      patterns.push_back({group, answered, 0, first_cell, entries});
      entries += answered.size() * answered.size();
    }
    ++patterns.back().persons;
  }
}

Strips Cells::cut(int most) const {
  Strips result;
  for (int p = 0; p < static_cast<int>(patterns.size()); ++p) {
    const Pattern& pattern = patterns[p];
    const int side = pattern.side();
    for (int done = 0; done < pattern.persons; done += most) {
      const int row = static_cast<int>(result.spans.size());
      const int count = std::min(most, pattern.persons - done);
      const int first = pattern.first_cell + done * side;
      result.spans.push_back(
          {p, count, static_cast<int>(result.strips.size())});
      for (int a = 0; a < side; ++a) {
        const int item = pattern.items[a];
        result.strips.push_back({first + a, side, first + count * side,
                                 slot(pattern.group, item), categories[item],
                                 row});
      }
    }
  }
  return result;
}

}  // namespace ogive
