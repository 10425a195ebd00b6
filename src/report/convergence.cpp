#include "report/convergence.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <limits>
#include <unsupported/Eigen/FFT>
#include <utility>

namespace ogive {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

constexpr double kUnknown = std::numeric_limits<double>::quiet_NaN();
constexpr Index kFewestIterations = 12;
// A Fourier transform gives all lags for the cost of about this many.
constexpr Index kDirectLags = 96;

// The middle iteration of a chain of odd length is in neither half.
std::vector<int> in_halves(std::vector<int> order, int length) {
  if (length % 2 == 0) return order;
  const auto is_middle = [&](int i) { return i % length == length / 2; };
  order.erase(std::remove_if(order.begin(), order.end(), is_middle),
              order.end());
  return order;
}

// The order of the distances from a centre, given that of the draws.
std::vector<int> folded(const std::vector<int>& order, const Column& draws,
                        double centre, const Column& distances) {
  const auto above = std::partition_point(
      order.begin(), order.end(), [&](int i) { return draws[i] < centre; });
  std::vector<int> merged(order.size());
  std::merge(std::make_reverse_iterator(above), order.rend(), above,
             order.end(), merged.begin(),
             [&](int a, int b) { return distances[a] < distances[b]; });
  return merged;
}

// Equal draws share their mean rank.
Eigen::ArrayXd normal_scores(const Column& draws, const std::vector<int>& order,
                             const double* scores) {
  Eigen::ArrayXd ranked(draws.size());
  for (std::size_t first = 0, end = 0; first < order.size(); first = end) {
    while (end < order.size() && draws[order[end]] == draws[order[first]])
      ++end;
    for (std::size_t i = first; i < end; ++i) {
      ranked[order[i]] = scores[first + end];
    }
  }
  return ranked;
}

// The halves of the chains, each less its mean.
class Halves {
 public:
  Halves(const Eigen::ArrayXd& draws, Index chains)
      : centred_(draws.size() / chains / 2, 2 * chains) {
    const auto whole =
        MatrixXd::Map(draws.data(), draws.size() / chains, chains);
    centred_ << whole.topRows(centred_.rows()),
        whole.bottomRows(centred_.rows());
    const auto n = static_cast<double>(centred_.rows());
    const auto m = static_cast<double>(centred_.cols());
    const Eigen::RowVectorXd means = centred_.colwise().mean();
    centred_.rowwise() -= means;
    within_ = centred_.squaredNorm() / (m * (n - 1.0));
    total_ = within_ * (n - 1.0) / n +
             (means.array() - means.mean()).square().sum() / (m - 1.0);
  }

  double rhat() const { return std::sqrt(total_ / within_); }

  // Sums the autocorrelations by Geyer's initial monotone sequence.
  double effective_size() const {
    if (!(total_ > 0.0)) return kUnknown;
    const auto draws = static_cast<double>(centred_.size());
    VectorXd all;
    const auto correlation = [&](Index lag) {
      if (lag == kDirectLags) all = all_products();
      const double sum = lag < kDirectLags ? products(lag) : all[lag];
      return 1.0 - (within_ - sum / draws) / total_;
    };
    double time = -1.0;
    double least = HUGE_VAL;
    double even = 1.0;
    double odd = correlation(1);
    for (Index lag = 2; lag < centred_.rows() - 3 && even + odd > 0.0;
         lag += 2) {
      least = std::min(least, even + odd);
      time += 2.0 * least;
      even = correlation(lag);
      odd = correlation(lag + 1);
    }
    if (even > 0.0 || even + odd >= 0.0) time += even;
    return draws / std::max(time, 1.0 / std::log10(draws));
  }

 private:
  // The sum of the products of the draws that are this far apart.
  double products(Index lag) const {
    const Index n = centred_.rows() - lag;
    double sum = 0.0;
    for (Index j = 0; j < centred_.cols(); ++j) {
      sum += centred_.col(j).head(n).dot(centred_.col(j).tail(n));
    }
    return sum;
  }

  // The same for all lags. Two columns go through each transform, as its real
  // and imaginary parts: the real part of that series' sums is that of theirs.
  VectorXd all_products() const {
    const Index n = centred_.rows();
    Index size = 2;
    while (size < 2 * n) size *= 2;
    Eigen::FFT<double> fft;
    Eigen::VectorXcd series = Eigen::VectorXcd::Zero(size);
    Eigen::VectorXcd spectrum(size);
    Eigen::VectorXcd power = Eigen::VectorXcd::Zero(size);
    for (Index j = 0; j < centred_.cols(); j += 2) {
      series.head(n).real() = centred_.col(j);
      series.head(n).imag() = centred_.col(j + 1);
      fft.fwd(spectrum.data(), series.data(), size);
      power.real() += spectrum.cwiseAbs2();
    }
    fft.inv(series.data(), power.data(), size);
    return series.head(n).real();
  }

  MatrixXd centred_;
  double within_;  // the mean variance within the halves
  double total_;   // an estimate of the target's variance
};

}  // namespace

Convergence convergence_of(const Column& draws, int chains,
                           const double* scores) {
  const int length = static_cast<int>(draws.size() / chains);
  if (length < kFewestIterations || !draws.allFinite() ||
      draws.minCoeff() == draws.maxCoeff()) {
    return {kUnknown, kUnknown, kUnknown};
  }
  std::vector<int> order = increasing_order(draws);
  const std::size_t last = order.size() - 1;
  const auto size_below = [&](std::size_t rank) {
    return Halves((draws <= draws[order[rank]]).cast<double>(), chains)
        .effective_size();
  };
  const Eigen::Array2d tails(size_below(last / 20), size_below(last * 19 / 20));
  const double median =
      (draws[order[last / 2]] + draws[order[(last + 1) / 2]]) / 2.0;

  order = in_halves(std::move(order), length);
  const Halves bulk(normal_scores(draws, order, scores), chains);
  const Eigen::ArrayXd distances = (draws - median).abs();
  order = folded(order, draws, median, distances);
  const Halves spread(normal_scores(distances, order, scores), chains);
  return {std::max(bulk.rhat(), spread.rhat()), bulk.effective_size(),
          tails.hasNaN() ? kUnknown : tails.minCoeff()};
}

double bulk_size(const Column& draws, const std::vector<int>& order, int chains,
                 const double* scores) {
  const int length = static_cast<int>(draws.size() / chains);
  if (length < kFewestIterations ||
      draws[order.front()] == draws[order.back()]) {
    return kUnknown;
  }
  return Halves(normal_scores(draws, in_halves(order, length), scores), chains)
      .effective_size();
}

}  // namespace ogive
