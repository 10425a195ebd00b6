#include "report/alignment.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

namespace ogive {
namespace {

using Eigen::ArrayXd;
using Eigen::ArrayXXd;
using Eigen::MatrixXd;
using Eigen::VectorXd;

constexpr int kMostSteps = 500;
constexpr int kMostSweeps = 10;
constexpr double kTolerance = 1e-5;  // of x
constexpr double kRoughTolerance = 1e-2;
constexpr double kLongestStep = 0.25;
constexpr double kLongestMove = 6.0;

// Raises to power / 2, without the cost of pow() for the usual powers.
void raise(const ArrayXd& squares, double power, ArrayXd& result) {
  if (power == 0.5) {
    result = squares.sqrt().sqrt();
  } else if (power == 1.0) {
    result = squares.sqrt();
  } else {
    result = squares.pow(0.5 * power);
  }
}

VectorXd flat(const ArrayXXd& x) { return VectorXd::Map(x.data(), x.size()); }

bool is_lower(const Alignment& a, const Alignment& b) {
  return a.loss < b.loss;
}

}  // namespace

AlignmentLoss::AlignmentLoss(const AlignmentRule& rule, ArrayXXd offsets,
                             ArrayXXd slopes)
    : rule_(rule),
      offsets_(std::move(offsets)),
      slopes_(std::move(slopes)),
      shares_(ArrayXXd::Zero(rule.factors, rule.weights.cols())),
      groups_(static_cast<int>(rule.weights.cols())) {
  for (int t = 0; t < slopes_.rows(); ++t) {
    shares_.row(rule.terms[t].factor) +=
        (slopes_.row(t) != 0.0)
            .select(rule.weights.row(rule.terms[t].cell), 0.0);
  }
  shares_.colwise() /= shares_.rowwise().sum().max(1e-300).eval();
  origin_ = shares_;
  if (rule.origin >= 0) origin_.setZero().col(rule.origin) = 1.0;
}

ArrayXXd AlignmentLoss::centred(const ArrayXXd& x) const {
  const ArrayXd means = (x * origin_).rowwise().sum();
  return (shares_ > 0.0).select(x.colwise() - means, 0.0);
}

ArrayXd AlignmentLoss::aligned(const ArrayXXd& x, int group) const {
  const ArrayXd by =
      rule_.loadings ? ArrayXd((-x.col(group)).exp()) : ArrayXd(-x.col(group));
  ArrayXd values = offsets_.col(group);
  for (int t = 0; t < slopes_.rows(); ++t) {
    const auto& term = rule_.terms[t];
    values[term.cell] += slopes_(t, group) * by[term.factor];
  }
  return values;
}

ArrayXXd AlignmentLoss::aligned(const ArrayXXd& x) const {
  ArrayXXd values(offsets_.rows(), groups_);
  for (int g = 0; g < groups_; ++g) values.col(g) = aligned(x, g);
  return values;
}

double AlignmentLoss::evaluate(const ArrayXXd& x, double epsilon,
                               ArrayXXd& gradient) const {
  const ArrayXXd values = aligned(centred(x));
  const ArrayXXd& weights = rule_.weights;
  ArrayXXd pulls = ArrayXXd::Zero(values.rows(), groups_);
  ArrayXd squares(values.rows());
  ArrayXd part(values.rows());
  double loss = 0.0;
  for (int g = 0; g < groups_; ++g) {
    for (int h = 0; h < g; ++h) {
      squares = (values.col(g) - values.col(h)).square() + epsilon;
      raise(squares, rule_.power, part);
      part *= weights.col(g) * weights.col(h);
      loss += part.sum();
      part *= (values.col(g) - values.col(h)) / squares;
      pulls.col(g) += part;
      pulls.col(h) -= part;
    }
  }
  gradient.setZero(rule_.factors, groups_);
  for (int t = 0; t < slopes_.rows(); ++t) {
    const auto& term = rule_.terms[t];
    gradient.row(term.factor) -=
        rule_.power * pulls.row(term.cell) *
        (rule_.loadings ? values.row(term.cell) : slopes_.row(t));
  }
  gradient -= origin_.colwise() * gradient.rowwise().sum().eval();
  return loss;
}

// BFGS, with steps short enough to find the minimum near the start. A group's
// curvature is roughly in proportion to its share.
Alignment AlignmentLoss::descend(const ArrayXXd& start, double epsilon,
                                 double tolerance) const {
  Alignment at{0.0, centred(start)};
  ArrayXXd gradient;
  at.loss = evaluate(at.x, epsilon, gradient);
  const VectorXd first = flat((shares_ > 0.0).select(shares_.inverse(), 0.0));
  MatrixXd inverse = first.asDiagonal();
  bool scaled = false;
  for (int step = 0; step < kMostSteps; ++step) {
    const VectorXd slope = flat(gradient);
    VectorXd move = -inverse.lazyProduct(slope);
    const double length = move.cwiseAbs().maxCoeff();
    if (!(length > (scaled ? tolerance : 0.0))) break;
    const double longest = scaled ? kLongestStep : 0.25 * std::sqrt(epsilon);
    if (!scaled || length > longest) move *= longest / length;

    Alignment next;
    for (;; move *= 0.3) {
      if (move.cwiseAbs().maxCoeff() < 1e-3 * kTolerance) return at;
      next.x = at.x + ArrayXXd::Map(move.data(), rule_.factors, groups_);
      next.loss = evaluate(next.x, epsilon, gradient);
      if (next.loss < at.loss + 1e-4 * move.dot(slope)) break;
    }
    at = {next.loss, centred(next.x)};

    const VectorXd change = flat(gradient) - slope;
    const double bend = change.dot(move);
    if (!(bend > 0.0)) {
      inverse *= 2.0;
      continue;
    }
    if (!scaled) inverse *= bend / change.dot(inverse.lazyProduct(change));
    scaled = true;
    const VectorXd turned = inverse.lazyProduct(change) / bend;
    const VectorXd half =
        0.5 * (1.0 + change.dot(turned)) / bend * move - turned;
    inverse +=
        half.lazyProduct(move.transpose()) + move.lazyProduct(half.transpose());
  }
  return at;
}

// With a large epsilon the loss is nearly a sum of squares.
Alignment AlignmentLoss::anneal() const {
  ArrayXXd x = ArrayXXd::Zero(rule_.factors, groups_);
  for (const double epsilon : {1.0, 0.02}) {
    if (epsilon > rule_.epsilon) x = descend(x, epsilon, kRoughTolerance).x;
  }
  return descend(x, rule_.epsilon, kTolerance);
}

// The part of the loss that sets a group, with the values `own`, against the
// others.
double AlignmentLoss::own_loss(const ArrayXXd& values, int group,
                               const ArrayXd& own) const {
  ArrayXd squares(own.size());
  ArrayXd part(own.size());
  ArrayXd sums = ArrayXd::Zero(own.size());
  for (int h = 0; h < groups_; ++h) {
    if (h == group) continue;
    squares = (own - values.col(h)).square() + rule_.epsilon;
    raise(squares, rule_.power, part);
    sums += part * rule_.weights.col(h);
  }
  return (sums * rule_.weights.col(group)).sum();
}

// The change in a group's x that takes a term's cell to its mean in the other
// groups, or 0 if there is none.
double AlignmentLoss::matching_move(const ArrayXXd& values, int term,
                                    int group) const {
  const int cell = rule_.terms[term].cell;
  const double weight = rule_.weights(cell, group);
  const double own = values(cell, group);
  const double others =
      ((rule_.weights.row(cell) * values.row(cell)).sum() - weight * own) /
      (rule_.weights.row(cell).sum() - weight);
  const double move = rule_.loadings ? std::log(own / others)
                                     : (own - others) / slopes_(term, group);
  return weight > 0.0 && std::abs(move) < kLongestMove ? move : 0.0;
}

// Makes the one best such move for each group that gains by it while the others
// stay. Moves are tried on a grid as fine as the loss's dips are wide.
bool AlignmentLoss::hop(ArrayXXd& x) const {
  const ArrayXXd values = aligned(x);
  const double grid = 2.0 * std::sqrt(rule_.epsilon);
  // Two groups would change places if both moved.
  const bool alone = groups_ < 5;
  ArrayXXd moved = x;
  double most = 0.0;
  for (int g = 0; g < groups_; ++g) {
    const double now = own_loss(values, g, values.col(g));
    if (!alone) most = 0.0;
    std::set<std::pair<int, double>> moves;
    for (int t = 0; t < slopes_.rows(); ++t) {
      const double steps = std::round(matching_move(values, t, g) / grid);
      if (steps != 0.0) moves.emplace(rule_.terms[t].factor, steps * grid);
    }
    for (const auto& [factor, move] : moves) {
      const double before = std::exchange(x(factor, g), x(factor, g) + move);
      const double gain = now - own_loss(values, g, aligned(x, g));
      if (gain > most) {
        most = gain;
        if (alone) moved = x;
        moved.col(g) = x.col(g);
      }
      x(factor, g) = before;
    }
  }
  std::swap(x, moved);
  return (x != moved).any();
}

Alignment AlignmentLoss::settle(const std::vector<ArrayXXd>& starts) const {
  Alignment best = anneal();
  for (const ArrayXXd& start : starts) {
    best = std::min(best, descend(start, rule_.epsilon, kTolerance), is_lower);
  }
  for (int sweep = 0; sweep < kMostSweeps; ++sweep) {
    ArrayXXd x = best.x;
    if (!hop(x)) break;
    Alignment next = descend(x, rule_.epsilon, kTolerance);
    if (!(next.loss < best.loss * (1.0 - 1e-9))) break;
    best = std::move(next);
  }
  return best;
}

std::vector<Alignment> AlignmentLoss::survey(Monitor& monitor) const {
  std::vector<Alignment> minima{anneal()};
  const ArrayXXd smooth = minima[0].x;
  const ArrayXXd values = aligned(smooth);
  for (int t = 0; t < slopes_.rows(); ++t) {
    monitor.check();
    const auto weights = rule_.weights.row(rule_.terms[t].cell);
    ArrayXXd x = smooth;
    for (int g = 0; g < groups_; ++g) {
      // All move at once, so each goes to the mean that includes itself.
      x(rule_.terms[t].factor, g) +=
          matching_move(values, t, g) *
          (1.0 - weights[g] / std::max(weights.sum(), 1e-300));
    }
    minima.push_back(descend(x, rule_.epsilon, kTolerance));
  }
  minima.push_back(
      settle({std::min_element(minima.begin(), minima.end(), is_lower)->x}));
  return minima;
}

}  // namespace ogive
