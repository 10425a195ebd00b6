#include "sampler/learning.h"

#include <algorithm>
#include <optional>
#include <vector>

namespace ogive {
namespace {

// The columns' mean square, as if `prior` more had come from a standard normal.
Matrix shrunken_covariance(const Matrix& columns, double prior) {
  Matrix scatter = product(columns, columns.transpose());
  scatter.diagonal().array() += prior;
  return scatter / (static_cast<double>(columns.cols()) + prior);
}

// The columns' largest sum of squares in any direction, by power iteration.
double largest_square(const Matrix& columns) {
  Vector direction = columns.rowwise().sum() + columns.col(0);
  for (int i = 0; i < 20; ++i) {
    const Vector amounts = columns.transpose() * direction.normalized();
    direction = columns * amounts;
  }
  return direction.norm();
}

// The old whitened variables are `root` times the new ones.
struct Change {
  Matrix root;  // lower triangular
  Matrix inverse;

  double size() const {
    return std::max(largest_square(root), largest_square(inverse));
  }
};

// The new covariance M solves M G M = X, for the covariances X of the draws and
// G of the gradients. For a standard normal the gradient is minus the draw, so
// X = G and M = I however few the draws: a good metric gains no noise.
std::optional<Change> find_change(const Matrix& draws,
                                  const Matrix& gradients) {
  const double negligible_misfit = 0.5 * static_cast<double>(draws.cols());
  if (draws.rows() == 0 ||
      !(largest_square(draws + gradients) > negligible_misfit)) {
    return std::nullopt;
  }
  const double prior = 5.0 + 0.25 * static_cast<double>(draws.rows());
  const auto g = lower_root(shrunken_covariance(gradients, prior));
  if (!g) return std::nullopt;
  const Spectrum middle = spectrum(
      product(g->transpose(), product(shrunken_covariance(draws, prior), *g)));
  const Matrix half = product(lower_inverse(*g).transpose(), middle.vectors) *
                      middle.values.cwiseSqrt().cwiseSqrt().asDiagonal();
  const auto root = lower_root(product(half, half.transpose()));
  if (!root) return std::nullopt;
  return Change{*root, lower_inverse(*root)};
}

// Corrects a stretch within its own directions. Returns the size of the change.
double correct_stretch(Stretch& stretch, const Matrix& draws,
                       const Matrix& gradients) {
  const Matrix& directions = stretch.directions;
  const auto change = find_change(product(directions.transpose(), draws),
                                  product(directions.transpose(), gradients));
  if (!change) return 1.0;
  stretch.moves =
      product(directions + stretch.moves, change->root) - directions;
  return change->size();
}

// Moves the blocks' changes past the stretches and into the roots, which leaves
// a stretch of the same rank.
void absorb(const std::vector<std::optional<Change>>& changes, Metric& metric) {
  const Partition& partition = metric.partition;
  std::size_t b = 0;
  for (std::size_t s = 0; s < metric.stretches.size(); ++s) {
    Stretch& stretch = metric.stretches[s];
    const Range& set = partition.sets[s];
    for (int first = 0; first < set.size; ++b) {
      const Range own = {first, partition.blocks[b].range.size};
      first += own.size;
      if (!changes[b]) continue;
      part(stretch.moves, own) =
          product(changes[b]->inverse, part(stretch.moves, own));
      part(stretch.directions, own) =
          product(changes[b]->root.transpose(), part(stretch.directions, own));
    }
    const Matrix basis = orthonormal(stretch.directions);
    stretch.moves =
        product(stretch.moves, product(stretch.directions.transpose(), basis));
    stretch.directions = basis;
  }
  for (b = 0; b < changes.size(); ++b) {
    Matrix& root = metric.maps[b].root;
    if (changes[b]) root = product(root, changes[b]->root);
  }
}

}  // namespace

// The blocks go first: they hardly feel a few directions, which feel them all.
double correct_metric(Metric& metric, Matrix draws, Matrix gradients,
                      Workers& workers) {
  const Partition& partition = metric.partition;
  std::vector<std::optional<Change>> changes(partition.blocks.size());
  workers.for_chains([&](int chain) {
    for (std::size_t b = chain; b < changes.size(); b += workers.chains()) {
      auto own_draws = part(draws, partition.blocks[b].range);
      auto own_gradients = part(gradients, partition.blocks[b].range);
      changes[b] = find_change(own_draws, own_gradients);
      if (!changes[b] || metric.stretches.empty()) continue;
      own_draws = product(changes[b]->inverse, own_draws);
      own_gradients = product(changes[b]->root.transpose(), own_gradients);
    }
  });
  absorb(changes, metric);
  double largest = 1.0;
  for (const std::optional<Change>& change : changes) {
    if (change) largest = std::max(largest, change->size());
  }
  for (std::size_t s = 0; s < metric.stretches.size(); ++s) {
    const Range& set = partition.sets[s];
    largest =
        std::max(largest, correct_stretch(metric.stretches[s], part(draws, set),
                                          part(gradients, set)));
  }
  return largest;
}

}  // namespace ogive
