// R's entry points for the metric: its size, and a look inside it for tests.

#include <utility>

#include "convert_state.h"
#include "sampler/curvature.h"
#include "sampler/learning.h"

using Rcpp::Named;

namespace ogive {
namespace {

std::vector<Role> as_roles(const std::vector<int>& groups,
                           const std::vector<int>& items) {
  std::vector<Role> roles(groups.size());
  for (std::size_t i = 0; i < roles.size(); ++i) {
    roles[i] = {groups[i], items.at(i)};
  }
  return roles;
}

// One chain on a centred normal, without auxiliaries.
class Normal : public Ensemble, Target {
 public:
  Normal(Matrix precision, std::vector<Role> roles)
      : precision_(std::move(precision)), roles_(std::move(roles)) {}

  int chains() const override { return 1; }
  Target& target(int /*chain*/) override { return *this; }
  std::vector<double> start() const override { return {}; }
  const std::vector<Role>& roles() const override { return roles_; }
  void tune(const double* /*x*/) override {}
  bool rebalance(double /*coupling*/, bool /*diverging*/) override {
    return false;
  }
  EnsembleState save() override { return {}; }
  void restore(const EnsembleState& /*state*/) override {}

  int gradients = 0;

 private:
  double evaluate(const double* x, double* gradient) override {
    ++gradients;
    const Vector at = Vector::Map(x, precision_.rows());
    const Vector slope = -product(precision_, at);
    Vector::Map(gradient, slope.size()) = slope;
    parts_ = {0.5 * at.dot(slope)};
    return parts_[0];
  }
  double refresh(Key /*key*/, const double* x, double* gradient) override {
    return evaluate(x, gradient);
  }
  void visit(const double* /*x*/) override {}
  void redraw(Key /*key*/) override {}
  const std::vector<double>& parts() const override { return parts_; }
  double refreshed_share() const override { return 0.0; }
  const double* report() const override { return nullptr; }

  Matrix precision_;
  std::vector<Role> roles_;
  std::vector<double> parts_;
};

template <class Function>
Matrix map_columns(const Matrix& columns, const Function& function) {
  Matrix result(columns.rows(), columns.cols());
  for (Eigen::Index j = 0; j < columns.cols(); ++j) {
    result.col(j) = function(columns.col(j));
  }
  return result;
}

}  // namespace
}  // namespace ogive

// Each coordinate has a group and an item, as in a Role.
// [[Rcpp::export(rng = false)]]
double cpp_metric_entries(const std::vector<int>& groups,
                          const std::vector<int>& items) {
  return ogive::Partition(ogive::as_roles(groups, items)).entries();
}

// The metric of a normal, corrected by any columns of `draws` and `slopes`,
// with each of its linear maps written out as a matrix.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_probe_metric(const Rcpp::NumericMatrix& precision,
                            const std::vector<int>& groups,
                            const std::vector<int>& items,
                            const Rcpp::NumericMatrix& draws,
                            const Rcpp::NumericMatrix& slopes) {
  using namespace ogive;
  const int size = precision.nrow();
  Normal normal(as_matrix(precision), as_roles(groups, items));
  Monitor monitor;
  Workers workers(1, 1, monitor);
  Metric metric = metric_at(normal, workers, Vector::Zero(size), 1);
  const auto move = [&](const Vector& y) { return metric.to_move(y); };
  const auto whiten = [&](const Vector& x) { return metric.to_whitened(x); };
  const auto pull = [&](const Vector& gradient) {
    Vector whitened;
    metric.whiten_gradient(gradient, whitened);
    return whitened;
  };
  if (draws.ncol() > 0) {
    correct_metric(metric, map_columns(as_matrix(draws), whiten),
                   map_columns(as_matrix(slopes), pull), workers);
  }
  const auto written_out = [&](const auto& function) {
    const Matrix map = map_columns(Matrix::Identity(size, size), function);
    return Rcpp::NumericMatrix(size, size, map.data());
  };
  const Vector variances = metric.variances();
  return Rcpp::List::create(
      Named("move") = written_out(move), Named("whiten") = written_out(whiten),
      Named("pull") = written_out(pull),
      Named("variances") =
          Rcpp::NumericVector(variances.data(), variances.data() + size),
      Named("log_determinant") = metric.log_determinant(),
      Named("gradients") = normal.gradients);
}
