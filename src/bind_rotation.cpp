// R's entry point for rotations.

#include <Rcpp/Lightest>
#include <map>
#include <string>

#include "job.h"
#include "report/rotation.h"
#include "support/share_out.h"

namespace ogive {
namespace {

RotationRule as_rule(const Rcpp::List& list, int items, int factors) {
  using Criterion = RotationRule::Criterion;
  using RowWeights = RotationRule::RowWeights;
  static const std::map<std::string, Criterion> kCriteria = {
      {"cf", Criterion::kCrawfordFerguson},
      {"oblimin", Criterion::kOblimin},
      {"geomin", Criterion::kGeomin},
      {"target", Criterion::kTarget}};
  static const std::map<std::string, RowWeights> kWeights = {
      {"none", RowWeights::kNone},
      {"kaiser", RowWeights::kKaiser},
      {"cureton-mulaik", RowWeights::kCuretonMulaik}};
  RotationRule rule;
  rule.criterion = kCriteria.at(Rcpp::as<std::string>(list["criterion"]));
  rule.constant = Rcpp::as<double>(list["constant"]);
  rule.orthogonal = Rcpp::as<bool>(list["orthogonal"]);
  rule.general = Rcpp::as<bool>(list["general"]);
  rule.row_weights = kWeights.at(Rcpp::as<std::string>(list["row_weights"]));
  rule.promax = Rcpp::as<double>(list["promax"]);
  if (rule.criterion == Criterion::kTarget) {
    const Rcpp::NumericMatrix target = list["target"];
    if (target.nrow() != items || target.ncol() != factors) {
      Rcpp::stop("The target is not of the loadings' size.");
    }
    rule.target = Eigen::ArrayXXd::Map(target.begin(), items, factors);
  }
  return rule;
}

}  // namespace
}  // namespace ogive

// Each column of `loadings` is a matrix like `reference`, and each of `starts`
// has axes for the reference. The shorter of the two is recycled. A matrix is
// first turned towards the reference, so that its start means the same.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_rotate(const Rcpp::NumericMatrix& loadings,
                      const Rcpp::NumericMatrix& reference,
                      const Rcpp::NumericMatrix& starts, const Rcpp::List& rule,
                      int threads) {
  using namespace ogive;
  using Eigen::MatrixXd;
  const int items = reference.nrow();
  const int k = reference.ncol();
  if (loadings.nrow() != items * k || starts.nrow() != k * k) {
    Rcpp::stop("The loadings are not of the reference's size.");
  }
  const RotationRule wanted = as_rule(rule, items, k);
  const MatrixXd goal = MatrixXd::Map(reference.begin(), items, k);
  const auto all =
      MatrixXd::Map(loadings.begin(), loadings.nrow(), loadings.ncol());
  const auto firsts =
      MatrixXd::Map(starts.begin(), starts.nrow(), starts.ncol());
  const int count = std::max(loadings.ncol(), starts.ncol());
  Rcpp::NumericMatrix axes(k * k, count);
  Rcpp::NumericMatrix weights(k * k, count);
  auto all_axes = MatrixXd::Map(axes.begin(), axes.nrow(), count);
  auto all_weights = MatrixXd::Map(weights.begin(), weights.nrow(), count);
  std::vector<double> values(count);
  std::vector<int> converged(count);
  run_job([&](Monitor& monitor) {
    share_out(count, threads, monitor, [&](int i) {
      const MatrixXd own =
          MatrixXd::Map(all.col(i % all.cols()).data(), items, k);
      const MatrixXd start =
          MatrixXd::Map(firsts.col(i % firsts.cols()).data(), k, k);
      const Rotation found =
          rotate(own, procrustes(own, goal).lazyProduct(start), wanted);
      MatrixXd::Map(all_axes.col(i).data(), k, k) = found.axes;
      MatrixXd::Map(all_weights.col(i).data(), k, k) = found.weights;
      values[i] = found.value;
      converged[i] = found.converged ? 1 : 0;
    });
  });
  return Rcpp::List::create(
      Rcpp::Named("value") = values, Rcpp::Named("converged") = converged,
      Rcpp::Named("axes") = axes, Rcpp::Named("weights") = weights);
}
