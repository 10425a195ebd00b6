#include "likelihood/person_pass.h"

#include <utility>

namespace ogive {

PersonPass::PersonPass(const Design& design, const People& people,
                       const Roster& roster, Layout layout, int lanes,
                       int tiles_per_chunk)
    : layout_(std::move(layout)),
      tiling_(design, people, roster, layout_, lanes, tiles_per_chunk),
      items_(design.items()),
      sparse_(roster.sparse),
      own_sites_(design.own_sites) {}

int PersonPass::rows_of(Store store) const {
  const Shape& s = shape();
  if (store == Store::kAuxiliaries) return s.replicates * (s.dimensions + 1);
  if (store == Store::kSites)
    return s.factors > 0 ? 2 * items_ + s.factor_sites : 0;
  return s.casewise_rows;
}

int PersonPass::cluster_rows_of(Store store) const {
  const int columns = shape().between.columns;
  if (store == Store::kCasewise && shape().casewise_rows == 1) return 0;
  return store == Store::kAuxiliaries && columns > 0 ? columns + 1 : columns;
}

std::size_t PersonPass::values_in(Store store) const {
  return tiling_.seats.size() * rows_of(store) +
         tiling_.cluster_seats.size() * cluster_rows_of(store);
}

std::size_t PersonPass::stride_of(Store store) const {
  return store == Store::kSites && !own_sites_ ? 0 : size_of(store, 1);
}

std::size_t PersonPass::size_of(Store store, int chains) const {
  const std::size_t panels = static_cast<std::size_t>(tiling_.panels) *
                             cluster_rows_of(store) * tiling_.lanes;
  if (store != Store::kSites)
    return chains * (tiling_.size(rows_of(store)) + panels);
  return (own_sites_ ? chains : 1) *
         (tiling_.starts.back().sites * tiling_.lanes + panels);
}

template <class Action>
void PersonPass::for_each_value(Store store, Action action) const {
  const std::size_t persons = tiling_.seats.size();
  const std::size_t rows = rows_of(store);
  const std::size_t lanes = tiling_.lanes;
  if (store != Store::kSites || !sparse_) {
    std::vector<std::size_t> firsts(persons);
    for (std::size_t i = 0; i < persons; ++i) {
      firsts[i] = tiling_.index(i, tiling_.seats[i] / lanes * rows);
    }
    for (std::size_t row = 0; row < rows; ++row) {
      for (std::size_t i = 0; i < persons; ++i)
        action(row * persons + i, firsts[i] + row * lanes);
    }
    const std::size_t first = tiling_.size(rows_of(store));
    const std::size_t own_rows = cluster_rows_of(store);
    std::size_t next = rows * persons;
    for (std::size_t row = 0; row < own_rows; ++row) {
      for (const std::size_t seat : tiling_.cluster_seats) {
        action(next++,
               first + (seat / lanes * own_rows + row) * lanes + seat % lanes);
      }
    }
    return;
  }
  for (std::size_t i = 0; i < persons; ++i) {
    const TileStart& start = tiling_.start_of(i);
    const int blanks = layout_.forms[start.form].items;
    const auto visit = [&](int column, int row) {
      action(column * persons + i, tiling_.index(i, start.sites + row));
    };
    for (int j = 0; j < blanks; ++j) {
      const int item = tiling_.items[tiling_.index(i, start.codes / 2 + j)];
      if (item < 0) continue;
      visit(2 * item, 2 * j);
      visit(2 * item + 1, 2 * j + 1);
    }
    for (int a = 0; a < shape().factors; ++a)
      visit(2 * items_ + a, 2 * blanks + a);
  }
}

std::vector<double> PersonPass::read(int first_chain, Store store, int chains) {
  const std::size_t stride = stride_of(store);
  std::vector<double> tiles(size_of(store, chains));
  if (!tiles.empty()) {
    copy_out(store, first_chain * stride, tiles.size(), tiles.data());
  }
  const std::size_t size = values_in(store);
  std::vector<double> matrices(size * chains);
  for (int chain = 0; chain < chains; ++chain) {
    for_each_value(store, [&](std::size_t to, std::size_t from) {
      matrices[chain * size + to] = tiles[chain * stride + from];
    });
  }
  return matrices;
}

void PersonPass::write(int chain, Store store,
                       const std::vector<double>& matrix) {
  // The lanes that hold no person must still give finite terms, and an
  // auxiliary may be a uniform. An empty blank's site must have no pull.
  std::vector<double> tiles(size_of(store, 1),
                            store == Store::kSites ? 0.0 : 0.5);
  for_each_value(store, [&](std::size_t from, std::size_t to) {
    tiles[to] = matrix[from];
  });
  if (!tiles.empty()) {
    copy_in(store, chain * stride_of(store), tiles.size(), tiles.data());
  }
}

}  // namespace ogive
