#include "sampler/curvature.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <tuple>
#include <vector>

namespace ogive {
namespace {

// Coordinates are of order 1, so a flat direction starts with an SD of 3.
constexpr double kLeastCurvature = 0.1;
// One item in this many moves at a time. Its neighbours' pull on it is slight,
// and random signs keep those pulls from adding up.
constexpr int kItemTurns = 31;

// Products with minus the Hessian, by differences of gradients.
class Hessian {
 public:
  Hessian(Ensemble& ensemble, Workers& workers, const Vector& x, Key key)
      : ensemble_(ensemble),
        workers_(workers),
        x_(x),
        gradients_(ensemble.chains()) {
    workers.for_chains([&](int chain) {
      ensemble.target(chain).redraw(key);
      gradients_[chain] = gradient_at(chain, x);
    });
  }

  // Calls take(j, the product with direction(j)), from several threads.
  void multiply(int count, const std::function<Vector(int)>& direction,
                const std::function<void(int, const Vector&)>& take) const {
    workers_.for_chains([&](int chain) {
      for (int j = chain; j < count; j += ensemble_.chains()) {
        take(j, times(chain, direction(j)));
      }
    });
  }

 private:
  Vector gradient_at(int chain, const Vector& x) const {
    Vector gradient(x.size());
    const double height =
        ensemble_.target(chain).evaluate(x.data(), gradient.data());
    if (!std::isfinite(height)) gradient.setConstant(NAN);
    return gradient;
  }

  // The mode can lie against a limit, so one side may be rejected.
  Vector times(int chain, const Vector& direction) const {
    const double length = 1e-5 / direction.cwiseAbs().maxCoeff();
    for (const double step : {length, -length}) {
      Vector result =
          (gradients_[chain] - gradient_at(chain, x_ + step * direction)) /
          step;
      if (result.allFinite()) return result + kLeastCurvature * direction;
    }
    return kLeastCurvature * direction;
  }

  Ensemble& ensemble_;
  Workers& workers_;
  const Vector& x_;
  std::vector<Vector> gradients_;  // at x, for each chain
};

// One coordinate of a block, among those that move together.
struct Nudge {
  int block;
  int column;
  double sign;
};

// The groups move together, as none feels another. What they share moves apart.
std::vector<std::vector<Nudge>> plan_nudges(const Partition& partition,
                                            Key key) {
  std::map<std::tuple<bool, int, int>, std::vector<Nudge>> turns;
  RandomStream random(key);
  for (int b = 0; b < static_cast<int>(partition.blocks.size()); ++b) {
    const Block& block = partition.blocks[b];
    const int turn = block.role.item < 0 ? -1 : block.role.item % kItemTurns;
    for (int column = 0; column < block.range.size; ++column) {
      turns[{block.role.group < 0, turn, column}].push_back(
          {b, column, random.uniform() < 0.5 ? -1.0 : 1.0});
    }
  }
  std::vector<std::vector<Nudge>> plan;
  plan.reserve(turns.size());
  for (const auto& turn : turns) plan.push_back(turn.second);
  return plan;
}

// Each block's curvature in place of its root, and its curvature against its
// parent in place of its slopes.
std::vector<BlockMap> block_curvatures(const Hessian& hessian,
                                       const Partition& partition, Key key) {
  const std::vector<Block>& blocks = partition.blocks;
  std::vector<BlockMap> maps;
  std::vector<std::vector<int>> children(blocks.size());
  for (const Block& block : blocks) {
    const int beside = block.parent < 0 ? 0 : blocks[block.parent].range.size;
    if (block.parent >= 0) {
      children[block.parent].push_back(static_cast<int>(maps.size()));
    }
    maps.push_back({Matrix(block.range.size, block.range.size),
                    Matrix(block.range.size, beside)});
  }
  const auto plan = plan_nudges(partition, key);
  const auto direction = [&](int j) {
    Vector x = Vector::Zero(static_cast<Eigen::Index>(partition.order.size()));
    for (const Nudge& n : plan[j]) {
      x[partition.order[blocks[n.block].range.first + n.column]] = n.sign;
    }
    return x;
  };
  const auto take = [&](int j, const Vector& response) {
    for (const Nudge& n : plan[j]) {
      const auto copy = [&](int block, Matrix& to) {
        const int* own = &partition.order[blocks[block].range.first];
        for (int i = 0; i < to.rows(); ++i) {
          to(i, n.column) = n.sign * response[own[i]];
        }
      };
      copy(n.block, maps[n.block].root);
      for (const int child : children[n.block]) copy(child, maps[child].slopes);
    }
  };
  hessian.multiply(static_cast<int>(plan.size()), direction, take);
  return maps;
}

// Factoring in reverse order makes the inverse's root lower triangular.
Matrix root_of_inverse(const Matrix& curvature) {
  Matrix reversed = 0.5 * (curvature + curvature.transpose()).reverse();
  reversed.diagonal() =
      reversed.diagonal().cwiseAbs().cwiseMax(kLeastCurvature);
  for (double ridge = 0.01; ridge < 1e20; ridge *= 3.0) {
    if (const auto root = lower_root(reversed)) {
      return lower_inverse(*root).transpose().reverse();
    }
    reversed.diagonal() *= 1.0 + ridge;
  }
  return Matrix::Identity(curvature.rows(), curvature.rows());
}

// Integrates each block out of its parent, children first.
void eliminate(const Partition& partition, std::vector<BlockMap>& maps) {
  for (std::size_t b = maps.size(); b-- > 0;) {
    BlockMap& map = maps[b];
    map.root = root_of_inverse(map.root);
    const int parent = partition.blocks[b].parent;
    if (parent < 0) continue;
    const Matrix half = product(map.root.transpose(), map.slopes);
    maps[parent].root -= product(half.transpose(), half);
    map.slopes = -product(map.root, half);
  }
}

// The directions among these whose curvature is far from 1.
Stretch stretch_within(const Matrix& basis, const Matrix& curved) {
  const Matrix inner = product(basis.transpose(), curved);
  const Spectrum found = spectrum(0.5 * (inner + inner.transpose()));
  Matrix kept(inner.rows(), inner.rows());
  Vector gains(inner.rows());
  Eigen::Index count = 0;
  for (Eigen::Index j = 0; j < inner.rows(); ++j) {
    const double curvature = std::max(std::abs(found.values[j]), 1e-3);
    if (!(std::abs(std::log(curvature)) > 0.3)) continue;
    kept.col(count) = found.vectors.col(j);
    gains[count++] = 1.0 / std::sqrt(curvature) - 1.0;
  }
  const Matrix directions = product(basis, kept.leftCols(count));
  return {directions, directions * gains.head(count).asDiagonal()};
}

// Subspace iteration on what the blocks leave of the curvature (Halko,
// Martinsson and Tropp 2011), in all sets at once.
std::vector<Stretch> find_stretches(const Hessian& hessian,
                                    const Metric& by_blocks, int rank,
                                    Key key) {
  const std::vector<Range>& sets = by_blocks.partition.sets;
  RandomStream random(key);
  Matrix basis(by_blocks.centre.size(), rank);
  std::generate_n(basis.data(), basis.size(), [&] { return random.normal(); });
  Matrix curved = Matrix::Zero(basis.rows(), rank);
  for (int round = 0; round < 4; ++round) {
    basis -= curved;
    for (const Range& set : sets) {
      const int most = std::min(rank, set.size);
      part(basis, set).leftCols(most) =
          orthonormal(part(basis, set).leftCols(most));
      part(basis, set).rightCols(rank - most).setZero();
    }
    hessian.multiply(
        rank, [&](int j) { return by_blocks.to_move(basis.col(j)); },
        [&](int j, const Vector& response) {
          Vector whitened;
          by_blocks.whiten_gradient(response, whitened);
          curved.col(j) = whitened;
        });
  }
  std::vector<Stretch> stretches;
  for (const Range& set : sets) {
    const int most = std::min(rank, set.size);
    stretches.push_back(stretch_within(part(basis, set).leftCols(most),
                                       part(curved, set).leftCols(most)));
  }
  return stretches;
}

}  // namespace

Metric metric_at(Ensemble& ensemble, Workers& workers, const Vector& x,
                 Key key) {
  const Hessian hessian(ensemble, workers, x, key);
  Metric metric = {Partition(ensemble.roles()), x, {}, {}};
  metric.maps = block_curvatures(hessian, metric.partition, subkey(key, 1));
  eliminate(metric.partition, metric.maps);
  if (metric.partition.sets.empty()) return metric;

  // A search that finds few ordinary directions has probably missed others.
  for (int rank = 32;; rank *= 2) {
    std::vector<Stretch> stretches =
        find_stretches(hessian, metric, rank, subkey(key, 2));
    const bool crowded = std::any_of(
        stretches.begin(), stretches.end(),
        [&](const Stretch& s) { return 8 * s.moves.cols() > 7L * rank; });
    if (crowded && rank < 256) continue;
    metric.stretches = std::move(stretches);
    return metric;
  }
}

}  // namespace ogive
