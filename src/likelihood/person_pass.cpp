#include "likelihood/person_pass.h"

namespace ogive {

int PersonPass::rows_of(Store store) const {
  const Shape& s = shape();
  if (store == Store::kAuxiliaries) return s.replicates * (s.dimensions + 1);
  if (store == Store::kSites) return s.site_rows;
  return s.casewise_rows;
}

std::vector<double> PersonPass::read(int chain, Store store) {
  std::vector<double> tiles(size_of(store));
  if (!tiles.empty()) copy_out(chain, store, tiles.data());
  const int rows = rows_of(store);
  const int persons = static_cast<int>(tiling_.places.size());
  std::vector<double> matrix;
  matrix.reserve(tiles.size());
  for (int row = 0; row < rows; ++row) {
    for (int i = 0; i < persons; ++i) {
      matrix.push_back(tiles[tiling_.index(i, row, rows)]);
    }
  }
  return matrix;
}

void PersonPass::write(int chain, Store store,
                       const std::vector<double>& matrix) {
  // The lanes that hold no person must still give finite terms, and an
  // auxiliary may be a uniform.
  std::vector<double> tiles(size_of(store), 0.5);
  const int rows = rows_of(store);
  const int persons = static_cast<int>(tiling_.places.size());
  auto value = matrix.begin();
  for (int row = 0; row < rows; ++row) {
    for (int i = 0; i < persons; ++i)
      tiles[tiling_.index(i, row, rows)] = *value++;
  }
  if (!tiles.empty()) copy_in(chain, store, tiles.data());
}

}  // namespace ogive
