#include "sampler/metric.h"

#include <algorithm>
#include <cmath>

#include "sampler/products.h"

namespace ogive {
namespace {

Factor factor_of(const Matrix& matrix, bool lower = false) {
  return {matrix.data(), static_cast<std::size_t>(matrix.rows()),
          static_cast<std::size_t>(matrix.cols()), lower};
}

// Adds out * in' * part to the part.
void add_low_rank(const Matrix& out, const Matrix& in, double* part) {
  Vector amounts = Vector::Zero(in.cols());
  add_product(factor_of(in), true, part, amounts.data());
  add_product(factor_of(out), false, amounts.data(), part);
}

int parent_start(const Partition& partition, const Block& block) {
  return partition.blocks[block.parent].range.first;
}

// From u to the move of x, still in the partition's order.
Vector apply_maps(const Metric& metric, const Vector& u) {
  Vector move = Vector::Zero(u.size());
  for (std::size_t b = 0; b < metric.maps.size(); ++b) {
    const Block& block = metric.partition.blocks[b];
    double* own = &move[block.range.first];
    add_product(factor_of(metric.maps[b].root, true), false,
                u.data() + block.range.first, own);
    if (block.parent < 0) continue;
    add_product(factor_of(metric.maps[b].slopes), false,
                &move[parent_start(metric.partition, block)], own);
  }
  return move;
}

Vector in_order(const Partition& partition, const Vector& x) {
  Vector ordered(x.size());
  for (int i = 0; i < x.size(); ++i) ordered[i] = x[partition.order[i]];
  return ordered;
}

Vector out_of_order(const Partition& partition, const Vector& ordered) {
  Vector x(ordered.size());
  for (int i = 0; i < x.size(); ++i) x[partition.order[i]] = ordered[i];
  return x;
}

// What a stretch does to the amounts of its own directions.
Matrix core_of(const Stretch& stretch) {
  Matrix core = product(stretch.directions.transpose(), stretch.moves);
  core.diagonal().array() += 1.0;
  return core;
}

}  // namespace

Vector Metric::to_move(const Vector& y) const {
  Vector u = y;
  for (std::size_t s = 0; s < stretches.size(); ++s) {
    add_low_rank(stretches[s].moves, stretches[s].directions,
                 &u[partition.sets[s].first]);
  }
  return out_of_order(partition, apply_maps(*this, u));
}

void Metric::to_point(const Vector& y, Vector& x) const {
  x = centre + to_move(y);
}

void Metric::whiten_gradient(const Vector& gradient, Vector& whitened) const {
  Vector slopes = in_order(partition, gradient);
  whitened.setZero(gradient.size());
  for (std::size_t b = maps.size(); b-- > 0;) {
    const Block& block = partition.blocks[b];
    const double* own = &slopes[block.range.first];
    add_product(factor_of(maps[b].root, true), true, own,
                &whitened[block.range.first]);
    if (block.parent < 0) continue;
    add_product(factor_of(maps[b].slopes), true, own,
                &slopes[parent_start(partition, block)]);
  }
  for (std::size_t s = 0; s < stretches.size(); ++s) {
    add_low_rank(stretches[s].directions, stretches[s].moves,
                 &whitened[partition.sets[s].first]);
  }
}

// A stretch is inverted by Woodbury's identity.
Vector Metric::to_whitened(const Vector& x) const {
  const Vector move = in_order(partition, x - centre);
  Vector y = move;
  for (std::size_t b = 0; b < maps.size(); ++b) {
    const Block& block = partition.blocks[b];
    Vector own = part(move, block.range);
    if (block.parent >= 0) {
      own -= product(maps[b].slopes,
                     part(move, partition.blocks[block.parent].range));
    }
    part(y, block.range) =
        maps[b].root.triangularView<Eigen::Lower>().solve(own);
  }
  for (std::size_t s = 0; s < stretches.size(); ++s) {
    const Stretch& stretch = stretches[s];
    if (stretch.moves.cols() == 0) continue;
    auto own = part(y, partition.sets[s]);
    const Matrix amounts = product(stretch.directions.transpose(), own);
    own -= product(stretch.moves, product(inverse(core_of(stretch)), amounts));
  }
  return y;
}

Vector Metric::variances() const {
  Vector result(centre.size());
  for (std::size_t b = 0; b < maps.size(); ++b) {
    const Block& block = partition.blocks[b];
    part(result, block.range) = maps[b].root.rowwise().squaredNorm();
    if (block.parent < 0) continue;
    part(result, block.range) +=
        product(maps[b].slopes, maps[block.parent].root)
            .rowwise()
            .squaredNorm();
  }
  // No block links two sets, so they can take their directions together.
  Eigen::Index rank = 0;
  for (const Stretch& s : stretches) rank = std::max(rank, s.moves.cols());
  for (Eigen::Index j = 0; j < rank; ++j) {
    Vector before = Vector::Zero(centre.size());
    Vector after = before;
    for (std::size_t s = 0; s < stretches.size(); ++s) {
      const Stretch& stretch = stretches[s];
      if (j >= stretch.moves.cols()) continue;
      part(before, partition.sets[s]) = stretch.directions.col(j);
      part(after, partition.sets[s]) =
          stretch.directions.col(j) + stretch.moves.col(j);
    }
    result += apply_maps(*this, after).cwiseAbs2() -
              apply_maps(*this, before).cwiseAbs2();
  }
  return out_of_order(partition, result);
}

double Metric::log_determinant() const {
  double total = 0.0;
  for (const BlockMap& map : maps) {
    total += map.root.diagonal().array().log().sum();
  }
  for (const Stretch& stretch : stretches) {
    if (stretch.moves.cols() == 0) continue;
    const Matrix core = core_of(stretch);
    const Vector squares = spectrum(product(core.transpose(), core)).values;
    total += 0.5 * squares.array().log().sum();
  }
  return total;
}

bool Metric::is_whole() const {
  const auto has_shape = [](const Matrix& matrix, Eigen::Index rows,
                            Eigen::Index columns) {
    return matrix.rows() == rows && matrix.cols() == columns;
  };
  bool whole =
      static_cast<std::size_t>(centre.size()) == partition.order.size() &&
      maps.size() == partition.blocks.size() &&
      stretches.size() == partition.sets.size();
  for (std::size_t b = 0; whole && b < maps.size(); ++b) {
    const Block& block = partition.blocks[b];
    const int size = block.range.size;
    const int beside =
        block.parent < 0 ? 0 : partition.blocks[block.parent].range.size;
    whole = has_shape(maps[b].root, size, size) &&
            has_shape(maps[b].slopes, size, beside);
  }
  for (std::size_t s = 0; whole && s < stretches.size(); ++s) {
    const int size = partition.sets[s].size;
    const Eigen::Index rank = stretches[s].moves.cols();
    whole = has_shape(stretches[s].moves, size, rank) &&
            has_shape(stretches[s].directions, size, rank);
  }
  return whole;
}

}  // namespace ogive
