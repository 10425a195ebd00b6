#include "likelihood/tiling.h"

#include <algorithm>
#include <cmath>

namespace ogive {

Tiling::Tiling(const Design& design, const People& people, int tile_lanes,
               int tiles_per_chunk)
    : lanes(tile_lanes), places(people.size), group_start({0}) {
  std::vector<int> sizes(design.groups, 0);
  for (const int group : people.group) ++sizes[group];
  std::vector<int> next_place;
  int first_person = 0;
  for (int g = 0; g < design.groups; ++g) {
    const int own_tiles = (sizes[g] + lanes - 1) / lanes;
    for (int tile = 0; tile < own_tiles; tile += tiles_per_chunk) {
      chunks.push_back({g, tiles + tile,
                        std::min(tiles_per_chunk, own_tiles - tile),
                        first_person + tile * lanes});
    }
    group_start.push_back(static_cast<int>(chunks.size()));
    next_place.push_back(tiles * lanes);
    tiles += own_tiles;
    first_person += sizes[g];
  }

  const int items = design.items();
  const int continuous = design.continuous();
  const int value_rows = 1 + continuous + design.covariates;
  codes.assign(size(2 * items), MISSING_CODE);
  values.assign(size(value_rows), 0.0);
  for (int i = 0; i < people.size; ++i) {
    places[i] = next_place[people.group[i]]++;
    const auto response = [&](std::size_t column) {
      return people.responses[column * people.size + i];
    };
    values[index(i, 0, value_rows)] = people.count[i];
    for (int j = 0; j < items; ++j) {
      const double answer = response(j);
      if (std::isnan(answer)) continue;
      const int category = j < continuous ? 0 : static_cast<int>(answer) - 1;
      codes[index(i, j, 2 * items)] = FIRST_CODE + category;
      const int at = j * design.groups + people.group[i];
      unsigned char& second = codes[index(i, items + j, 2 * items)];
      if (category + 1 >= people.highest[at]) second = HIGHEST_ANSWER;
      if (category + 1 <= people.lowest[at]) second = LOWEST_ANSWER;
      if (j < continuous) values[index(i, 1 + j, value_rows)] = answer;
    }
    for (int q = 0; q < design.covariates; ++q) {
      values[index(i, 1 + continuous + q, value_rows)] =
          response(items + q) - people.covariate_means[q];
    }
  }
}

}  // namespace ogive
