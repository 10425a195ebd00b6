#include "likelihood/person_pass.h"

namespace ogive {

int PersonPass::rows_of(Store store) const {
  const Shape& s = shape();
  if (store == Store::kAuxiliaries) return s.replicates * (s.dimensions + 1);
  if (store == Store::kSites) return s.site_rows;
  return s.casewise_rows;
}

std::size_t PersonPass::stride_of(Store store) const {
  const bool shared = store == Store::kSites && !own_sites_;
  return shared ? 0 : tiling_.size(rows_of(store));
}

std::size_t PersonPass::size_of(Store store, int chains) const {
  return tiling_.size(rows_of(store)) + (chains - 1) * stride_of(store);
}

std::vector<double> PersonPass::read(int first_chain, Store store, int chains) {
  const std::size_t stride = stride_of(store);
  std::vector<double> tiles(size_of(store, chains));
  if (!tiles.empty()) {
    copy_out(store, first_chain * stride, tiles.size(), tiles.data());
  }
  const int rows = rows_of(store);
  const int persons = static_cast<int>(tiling_.places.size());
  std::vector<std::size_t> firsts(persons);
  for (int i = 0; i < persons; ++i) firsts[i] = tiling_.index(i, 0, rows);
  std::vector<double> matrices(firsts.size() * rows * chains);
  auto to = matrices.begin();
  for (int chain = 0; chain < chains; ++chain) {
    for (int row = 0; row < rows; ++row) {
      const double* from = tiles.data() + chain * stride + row * tiling_.lanes;
      for (const std::size_t first : firsts) *to++ = from[first];
    }
  }
  return matrices;
}

void PersonPass::write(int chain, Store store,
                       const std::vector<double>& matrix) {
  // The lanes that hold no person must still give finite terms, and an
  // auxiliary may be a uniform.
  std::vector<double> tiles(size_of(store, 1), 0.5);
  const int rows = rows_of(store);
  const int persons = static_cast<int>(tiling_.places.size());
  auto value = matrix.begin();
  for (int row = 0; row < rows; ++row) {
    for (int i = 0; i < persons; ++i)
      tiles[tiling_.index(i, row, rows)] = *value++;
  }
  if (!tiles.empty()) {
    copy_in(store, chain * stride_of(store), tiles.size(), tiles.data());
  }
}

}  // namespace ogive
