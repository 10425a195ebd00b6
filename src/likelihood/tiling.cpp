#include "likelihood/tiling.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace ogive {
namespace {

// Writes persons into their lanes.
class Scribe {
 public:
  Scribe(const Design& design, const People& people, const Roster& roster,
         const Layout& layout, Tiling& tiling)
      : design_(design),
        people_(people),
        roster_(roster),
        layout_(layout),
        slots_(layout.shape.slots),
        tiling_(tiling),
        first_(design.items() + 1) {
    for (const Loading& loading : design.loadings) {
      ++first_[loading.item + 1].loading;
    }
    first_[0] = {slots_.normalizer + 1, slots_.cut, slots_.loading, slots_.own};
    for (int j = 0; j < design.items(); ++j) {
      first_[j + 1] = {first_[j].table + design.table_size(j),
                       first_[j].cut + design.cuts_of(j),
                       first_[j].loading + first_[j + 1].loading,
                       first_[j].own + design.owns_of(j)};
    }
  }

  void write_person(int person, int number) {
    const TileStart& start = tiling_.start_of(person);
    const Form& form = layout_.forms[start.form];
    value(person, 0) = people_.count[person];
    value(person, 1) = number;
    const auto centred = [&](int q) {
      return people_.response(person, design_.items() + q) -
             people_.covariate_means[q];
    };
    int row = 2 + form.continuous;
    for (int q = 0; q < static_cast<int>(people_.covariate_means.size()); ++q)
      value(person, row++) = centred(q);
    for (const std::vector<int>& multiplied : design_.products) {
      double product = 1.0;
      for (const int q : multiplied) product *= centred(q);
      value(person, row++) = product;
    }
    if (!roster_.sparse) {
      for (int j = 0; j < form.items; ++j) write_answer(person, j, j);
      return;
    }
    const std::vector<int>& kinds = roster_.forms[start.form];
    int blank = 0;
    int cut = 0;
    const auto pass_blank = [&] {
      cut += std::min(design_.cuts_of(kinds[blank++]), 2);
    };
    for (const int item : roster_.answered[person]) {
      while (kinds[blank] != roster_.kinds[item]) pass_blank();
      write_answer(person, item, blank);
      write_places(person, item, blank, cut);
      pass_blank();
    }
  }

 private:
  // An item's first place among each kind of parameters.
  struct First {
    int table;
    int cut;
    int loading;
    int own;
  };

  double& value(int person, int row) {
    return tiling_
        .values[tiling_.index(person, tiling_.start_of(person).values + row)];
  }

  // Counts from 0, which is also that of a continuous answer.
  int category_of(int person, int item) const {
    if (design_.categories[item] == 0) return 0;
    return static_cast<int>(people_.response(person, item)) - 1;
  }

  void write_answer(int person, int item, int row) {
    const double answer = people_.response(person, item);
    if (std::isnan(answer)) return;
    const TileStart& start = tiling_.start_of(person);
    const int category = category_of(person, item);
    // An answer is in the middle of a blank that has two cuts.
    const bool middle = roster_.sparse && design_.cuts_of(item) > 1;
    const std::size_t at = tiling_.index(person, start.codes + row);
    tiling_.codes[at] = FIRST_CODE + (middle ? 1 : category);
    unsigned char& second =
        tiling_.codes[at + layout_.forms[start.form].items * tiling_.lanes];
    const int limits = item * design_.groups + people_.group[person];
    if (category + 1 >= people_.highest[limits]) second = HIGHEST_ANSWER;
    if (category + 1 <= people_.lowest[limits]) second = LOWEST_ANSWER;
    if (design_.categories[item] == 0) value(person, 2 + row) = answer;
  }

  // `cut` is the number of the blank's first cut in its form.
  void write_places(int person, int item, int blank, int cut) {
    const TileStart& start = tiling_.start_of(person);
    const Form& form = layout_.forms[start.form];
    const auto place = [&](int row) -> int& {
      return tiling_.places[tiling_.index(person, start.places + row)];
    };
    tiling_.items[tiling_.index(person, start.codes / 2 + blank)] = item;
    const First& first = first_[item];
    const int category = category_of(person, item);
    const int cuts = design_.cuts_of(item);
    place(blank) = first.table + FIRST_CODE + category;
    cut += form.places.cut;
    if (cuts == 1) place(cut) = first.cut;
    if (cuts > 1 && category > 0) place(cut) = first.cut + category - 1;
    if (cuts > 1 && category < cuts) place(cut + 1) = first.cut + category;
    if (blank < form.continuous) {
      place(form.places.scale + blank) = slots_.scale + item;
    }
    for (int q = 0; q < design_.covariates; ++q) {
      place(form.places.slope + blank * design_.covariates + q) =
          slots_.slope + item * design_.covariates + q;
    }
    int row =
        form.places.loading + layout_.lists[form.lists.item_start + blank];
    for (int e = first.loading; e < first_[item + 1].loading; ++e) {
      place(row++) = e;
    }
    row = form.places.own + layout_.lists[form.lists.own_start + blank];
    for (int i = first.own; i < first_[item + 1].own; ++i) place(row++) = i;
  }

  const Design& design_;
  const People& people_;
  const Roster& roster_;
  const Layout& layout_;
  const Slots& slots_;
  Tiling& tiling_;
  std::vector<First> first_;
};

}  // namespace

std::vector<int> Tiling::seat_persons(const Roster& roster, int group,
                                      int tiles_per_chunk) {
  const int size = static_cast<int>(roster.seats[group].size());
  const int own_tiles = (size + lanes - 1) / lanes;
  for (int i = 0; i < size; ++i)
    seats[roster.seats[group][i]] = tiles() * lanes + i;
  for (int tile = 0; tile < own_tiles; tile += tiles_per_chunk) {
    chunks.push_back(
        {group, tiles() + tile, std::min(tiles_per_chunk, own_tiles - tile)});
  }
  std::vector<int> forms(own_tiles);
  for (int tile = 0; tile < own_tiles; ++tile)
    forms[tile] = roster.panels[group][tile * lanes / Roster::kPanel];
  return forms;
}

// A panel has a tile for each member of its largest cluster.
std::vector<int> Tiling::seat_clusters(const Roster& roster, int group,
                                       int tiles_per_chunk) {
  const auto& clusters = roster.clusters[group];
  int first = tiles();
  int end = first;
  for (int c = 0; c < static_cast<int>(clusters.size()); ++c) {
    const int size = static_cast<int>(clusters[c].size());
    if (c % lanes == 0) {
      if (c == 0 || chunks.back().tiles >= tiles_per_chunk)
        chunks.push_back({group, end, 0});
      chunks.back().tiles += size;
      first = std::exchange(end, end + size);
      ++panels;
    }
    cluster_seats.push_back((panels - 1) * lanes + c % lanes);
    for (int i = 0; i < size; ++i)
      seats[clusters[c][i]] = (first + i) * lanes + c % lanes;
  }
  return std::vector<int>(end - tiles(), 0);
}

Tiling::Tiling(const Design& design, const People& people, const Roster& roster,
               const Layout& layout, int tile_lanes, int tiles_per_chunk)
    : lanes(tile_lanes), seats(people.size), starts(1), group_start({0}) {
  const bool has_sites = design.estimator == Estimator::kScores;
  std::vector<int> next_number = {0};
  for (int g = 0; g < design.groups; ++g) {
    next_number.push_back(next_number.back() +
                          static_cast<int>(roster.seats[g].size()));
    const std::vector<int> forms =
        design.is_clustered() ? seat_clusters(roster, g, tiles_per_chunk)
                              : seat_persons(roster, g, tiles_per_chunk);
    group_start.push_back(static_cast<int>(chunks.size()));
    for (const int number : forms) {
      starts.back().form = number;
      TileStart next = starts.back();
      const Form& form = layout.forms[next.form];
      next.codes += 2 * form.items;
      next.values += 2 + form.continuous + design.covariates;
      next.places += form.places.count;
      next.sites += has_sites ? 2 * form.items + layout.shape.factor_sites : 0;
      starts.push_back(next);
    }
  }
  auto seat = cluster_seats.begin();
  for (const auto& group : roster.clusters) {
    for (const std::vector<int>& cluster : group) {
      TileStart& start = starts[seats[cluster[0]] / lanes];
      start.panel = *seat++ / lanes;
      start.members = std::max<key_type>(start.members, cluster.size());
      start.all_tiles = tiles();
    }
  }

  codes.assign(starts.back().codes * lanes, MISSING_CODE);
  values.assign(starts.back().values * lanes, 0.0);
  if (roster.sparse) {
    const int spare = layout.shape.slots.normalizer;
    places.assign(starts.back().places * lanes, spare);
    items.assign(codes.size() / 2, -1);
    // An empty blank has the bounds of a missing answer to the first item.
    for (int tile = 0; tile < tiles(); ++tile) {
      std::fill_n(places.begin() + starts[tile].places * lanes,
                  layout.forms[starts[tile].form].items * lanes,
                  spare + 1 + MISSING_CODE);
    }
  }
  Scribe scribe(design, people, roster, layout, *this);
  for (int i = 0; i < people.size; ++i) {
    scribe.write_person(i, next_number[people.group[i]]++);
  }
}

}  // namespace ogive
