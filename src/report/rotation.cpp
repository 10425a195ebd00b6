#include "report/rotation.h"

#include <Eigen/LU>
#include <Eigen/SVD>
#include <algorithm>
#include <cmath>
#include <utility>

namespace ogive {
namespace {

using Eigen::ArrayXd;
using Eigen::ArrayXXd;
using Eigen::MatrixXd;
using Criterion = RotationRule::Criterion;

constexpr int kMostTurns = 5000;
constexpr double kLeastSlope = 1e-6;

MatrixXd nearest_orthogonal(const MatrixXd& x) {
  const Eigen::JacobiSVD<MatrixXd, Eigen::NoQRPreconditioner> svd(
      x, Eigen::ComputeFullU | Eigen::ComputeFullV);
  return svd.matrixU() * svd.matrixV().transpose();
}

// How far loadings are from simple structure, and the gradient of that.
double complexity(const ArrayXXd& loadings, const RotationRule& rule,
                  ArrayXXd& gradient) {
  if (rule.criterion == Criterion::kTarget) {
    gradient = rule.target.isNaN().select(0.0, 2.0 * (loadings - rule.target));
    return 0.25 * gradient.square().sum();
  }
  const ArrayXXd squares = loadings.square();
  const double c = rule.constant;
  if (rule.criterion == Criterion::kGeomin) {
    const double power = 1.0 / static_cast<double>(loadings.cols());
    const ArrayXd means = (squares + c).rowwise().prod().pow(power);
    gradient = (2.0 * power * loadings / (squares + c)).colwise() * means;
    return means.sum();
  }
  ArrayXXd rivals = (-squares).colwise() + squares.rowwise().sum();
  if (rule.criterion == Criterion::kOblimin) {
    rivals.rowwise() -= (c * rivals.colwise().mean()).eval();
  } else {
    rivals = (1.0 - c) * rivals +
             c * ((-squares).rowwise() + squares.colwise().sum());
  }
  gradient = loadings * rivals;
  return 0.25 * (squares * rivals).sum();
}

struct Position {
  MatrixXd axes;
  double value = 0.0;
  MatrixXd slope;  // along the axes' constraints
};

Position visit(const MatrixXd& loadings, const MatrixXd& near,
               const RotationRule& rule) {
  Position at;
  at.axes = rule.orthogonal ? nearest_orthogonal(near)
                            : MatrixXd(near.colwise().normalized());
  const MatrixXd inverse =
      rule.orthogonal ? MatrixXd(at.axes.transpose()) : at.axes.inverse();
  const MatrixXd rotated = loadings.lazyProduct(inverse.transpose());
  const Eigen::Index judged = rotated.cols() - (rule.general ? 1 : 0);
  ArrayXXd part;
  at.value = complexity(rotated.rightCols(judged).array(), rule, part);
  MatrixXd gradient = MatrixXd::Zero(rotated.rows(), rotated.cols());
  gradient.rightCols(judged) = part.matrix();
  const MatrixXd moments = gradient.transpose().lazyProduct(rotated);
  if (rule.orthogonal) {
    at.slope = 0.5 * at.axes.lazyProduct(moments.transpose() - moments);
  } else {
    const MatrixXd whole = -inverse.transpose().lazyProduct(moments);
    at.slope =
        whole -
        at.axes * at.axes.cwiseProduct(whole).colwise().sum().asDiagonal();
  }
  return at;
}

// Steps have the length of Barzilai and Borwein, halved until they help. They
// stay short, so that the minimum is the one near the start.
Rotation descend(const MatrixXd& loadings, const MatrixXd& start,
                 const RotationRule& rule) {
  Position at = visit(loadings, start, rule);
  const double least = kLeastSlope * std::min(1.0, loadings.squaredNorm());
  double length = 1.0;
  for (int step = 0; step < kMostTurns && at.slope.norm() > least; ++step) {
    const double fall = 1e-4 * at.slope.squaredNorm();
    length = std::min(length, 0.1 / at.slope.norm());
    Position next = visit(loadings, at.axes - length * at.slope, rule);
    while (!(next.value < at.value - length * fall) && length > 1e-14) {
      length /= 2.0;
      next = visit(loadings, at.axes - length * at.slope, rule);
    }
    if (!(next.value < at.value)) break;
    const MatrixXd change = next.slope - at.slope;
    const double bend = (next.axes - at.axes).cwiseProduct(change).sum();
    length = bend > 0.0 ? bend / change.squaredNorm() : 2.0 * length;
    at = std::move(next);
  }
  return {at.value, at.slope.norm() < 100.0 * least, at.axes,
          at.axes.transpose()};
}

ArrayXd row_weights(const MatrixXd& loadings, RotationRule::RowWeights kind) {
  if (kind == RotationRule::RowWeights::kNone) {
    return ArrayXd::Ones(loadings.rows());
  }
  ArrayXd weights = loadings.rowwise().norm().array().max(1e-12).inverse();
  if (kind == RotationRule::RowWeights::kKaiser) return weights;
  // Cureton and Mulaik give most to the rows that lie at the angle to the first
  // principal axis that pure markers of equally strong factors would have.
  const MatrixXd rows = weights.matrix().asDiagonal() * loadings;
  const Eigen::JacobiSVD<MatrixXd, Eigen::NoQRPreconditioner> svd(
      loadings.transpose().lazyProduct(loadings), Eigen::ComputeFullU);
  const double right = std::acos(0.0);
  const double best = std::acos(1.0 / std::sqrt(loadings.cols()));
  for (Eigen::Index i = 0; i < rows.rows(); ++i) {
    const double cosine = std::abs(rows.row(i).dot(svd.matrixU().col(0)));
    const double angle = std::acos(std::min(cosine, 1.0));
    const double room = angle > best ? best - right : best;
    weights[i] *= std::pow(std::cos((best - angle) / room * right), 2) + 0.001;
  }
  return weights;
}

// Regresses the loadings, raised to a power, on the loadings themselves.
MatrixXd promax_weights(const MatrixXd& loadings, double power) {
  const MatrixXd target =
      loadings.array() * loadings.array().abs().pow(power - 1.0);
  const MatrixXd across = loadings.transpose();
  const MatrixXd weights = MatrixXd(across.lazyProduct(target))
                               .inverse()
                               .lazyProduct(across.lazyProduct(loadings));
  return weights.rowwise().normalized();
}

}  // namespace

Rotation rotate(const MatrixXd& loadings, const MatrixXd& start,
                const RotationRule& rule) {
  const ArrayXd weights = row_weights(loadings, rule.row_weights);
  Rotation found =
      descend(weights.matrix().asDiagonal() * loadings, start, rule);
  if (rule.promax > 0.0) {
    found.weights =
        promax_weights(loadings.lazyProduct(found.axes), rule.promax)
            .lazyProduct(found.axes.transpose());
  }
  return found;
}

MatrixXd procrustes(const MatrixXd& from, const MatrixXd& to) {
  return nearest_orthogonal(from.transpose().lazyProduct(to));
}

}  // namespace ogive
