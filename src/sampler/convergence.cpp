#include "sampler/convergence.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <limits>
#include <unsupported/Eigen/FFT>
#include <vector>

namespace ogive {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

constexpr double kUnknown = std::numeric_limits<double>::quiet_NaN();

struct Ranked {
  double value;
  // Its place in the matrix of half chains; -1 for the middle iteration of a
  // chain of odd length, which counts for quantiles only.
  Index place;
  bool operator<(const Ranked& other) const { return value < other.value; }
};

std::vector<Ranked> sorted_draws(const Eigen::Ref<const MatrixXd>& draws) {
  std::vector<Ranked> sorted;
  sorted.reserve(draws.size());
  Index place = 0;
  for (Index chain = 0; chain < draws.cols(); ++chain) {
    for (Index i = 0; i < draws.rows(); ++i) {
      const bool middle = 2 * i + 1 == draws.rows();
      sorted.push_back({draws(i, chain), middle ? -1 : place++});
    }
  }
  std::sort(sorted.begin(), sorted.end());
  return sorted;
}

// The distances from `centre`, sorted too.
std::vector<Ranked> folded(std::vector<Ranked> sorted, double centre) {
  const auto above =
      std::lower_bound(sorted.begin(), sorted.end(), Ranked{centre, 0});
  for (Ranked& draw : sorted) draw.value = std::abs(draw.value - centre);
  std::reverse(sorted.begin(), above);
  std::inplace_merge(sorted.begin(), above, sorted.end());
  return sorted;
}

// Equal draws share their mean rank.
MatrixXd normal_scores(const std::vector<Ranked>& sorted, Index length,
                       const double* scores) {
  MatrixXd halves(length, static_cast<Index>(sorted.size()) / length);
  for (std::size_t first = 0, end = 0; first < sorted.size(); first = end) {
    while (end < sorted.size() && !(sorted[first] < sorted[end])) ++end;
    for (std::size_t i = first; i < end; ++i) {
      halves(sorted[i].place) = scores[first + end];
    }
  }
  return halves;
}

MatrixXd at_most(const std::vector<Ranked>& sorted, Index length, double cut) {
  MatrixXd halves(length, static_cast<Index>(sorted.size()) / length);
  for (const Ranked& draw : sorted) halves(draw.place) = draw.value <= cut;
  return halves;
}

// The mean variance within the columns, and an estimate of the target's.
struct Variances {
  explicit Variances(const MatrixXd& halves) {
    const double n = static_cast<double>(halves.rows());
    const double m = static_cast<double>(halves.cols());
    const Eigen::RowVectorXd means = halves.colwise().mean();
    centred = halves.rowwise() - means;
    within = centred.squaredNorm() / (m * (n - 1.0));
    total = within * (n - 1.0) / n +
            (means.array() - means.mean()).square().sum() / (m - 1.0);
  }
  double rhat() const { return std::sqrt(total / within); }

  MatrixXd centred;
  double within;
  double total;
};

// Two columns go through each transform, as its real and imaginary parts: the
// real part of that series' autocovariance is the sum of theirs.
VectorXd mean_autocovariance(const MatrixXd& centred, Eigen::FFT<double>& fft) {
  const Index n = centred.rows();
  Index size = 2;
  while (size < 2 * n) size *= 2;
  Eigen::VectorXcd series = Eigen::VectorXcd::Zero(size);
  Eigen::VectorXcd spectrum(size);
  Eigen::VectorXcd power = Eigen::VectorXcd::Zero(size);
  for (Index j = 0; j < centred.cols(); j += 2) {
    series.head(n).real() = centred.col(j);
    series.head(n).imag() = centred.col(j + 1);
    fft.fwd(spectrum.data(), series.data(), size);
    power.real() += spectrum.cwiseAbs2();
  }
  fft.inv(series.data(), power.data(), size);
  return series.head(n).real() / static_cast<double>(centred.size());
}

// Sums the autocorrelations by Geyer's initial monotone sequence.
double effective_size(const Variances& variances, Eigen::FFT<double>& fft) {
  if (!(variances.total > 0.0)) return kUnknown;
  const VectorXd covariance = mean_autocovariance(variances.centred, fft);
  VectorXd rho =
      1.0 - (variances.within - covariance.array()) / variances.total;
  rho[0] = 1.0;
  double time = -1.0;
  double least = std::numeric_limits<double>::infinity();
  Index lag = 0;
  for (; lag < rho.size() - 5 && rho[lag] + rho[lag + 1] > 0.0; lag += 2) {
    least = std::min(least, rho[lag] + rho[lag + 1]);
    time += 2.0 * least;
  }
  if (rho[lag] > 0.0 || rho[lag] + rho[lag + 1] >= 0.0) time += rho[lag];
  const double draws = static_cast<double>(variances.centred.size());
  return draws / std::max(time, 1.0 / std::log10(draws));
}

}  // namespace

Convergence convergence_of(const Eigen::Ref<const MatrixXd>& draws,
                           const double* scores) {
  if (draws.rows() < 12 || !draws.allFinite() ||
      draws.minCoeff() == draws.maxCoeff()) {
    return {kUnknown, kUnknown, kUnknown};
  }
  std::vector<Ranked> sorted = sorted_draws(draws);
  const std::size_t last = sorted.size() - 1;
  const double lower = sorted[last / 20].value;
  const double upper = sorted[last * 19 / 20].value;
  const double median =
      (sorted[last / 2].value + sorted[(last + 1) / 2].value) / 2.0;
  const auto is_middle = [](const Ranked& draw) { return draw.place < 0; };
  sorted.erase(std::remove_if(sorted.begin(), sorted.end(), is_middle),
               sorted.end());

  const Index length = draws.rows() / 2;
  const Variances bulk(normal_scores(sorted, length, scores));
  const Variances spread(normal_scores(folded(sorted, median), length, scores));
  Eigen::FFT<double> fft;
  const Eigen::Array2d tails(
      effective_size(Variances(at_most(sorted, length, lower)), fft),
      effective_size(Variances(at_most(sorted, length, upper)), fft));
  return {std::max(bulk.rhat(), spread.rhat()), effective_size(bulk, fft),
          tails.hasNaN() ? kUnknown : tails.minCoeff()};
}

}  // namespace ogive
