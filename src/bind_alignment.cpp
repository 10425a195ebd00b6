// R's entry points for alignment. A `problem` is a list from
// `alignment_problem()`, in R/ladder-align_search.R.

#include <Rcpp/Lightest>
#include <vector>

#include "job.h"
#include "report/alignment.h"
#include "support/share_out.h"

namespace ogive {
namespace {

using Eigen::ArrayXXd;

ArrayXXd as_array(const Rcpp::NumericMatrix& x) {
  return ArrayXXd::Map(x.begin(), x.nrow(), x.ncol());
}

class Problem {
 public:
  explicit Problem(const Rcpp::List& list)
      : offsets_(as_array(list["offsets"])), slopes_(as_array(list["slopes"])) {
    rule_.loadings = Rcpp::as<bool>(list["loadings"]);
    rule_.factors = Rcpp::as<int>(list["factors"]);
    rule_.weights = as_array(list["weights"]);
    rule_.origin = Rcpp::as<int>(list["origin"]) - 1;
    rule_.power = Rcpp::as<double>(list["power"]);
    rule_.epsilon = Rcpp::as<double>(list["epsilon"]);
    const Rcpp::IntegerMatrix terms = list["terms"];
    bool fits = terms.ncol() == 2 && rule_.factors > 0 && groups() > 0 &&
                offsets_.rows() == rule_.weights.size() &&
                slopes_.rows() == terms.nrow() * groups() && draws() > 0 &&
                offsets_.cols() == draws() && rule_.origin < groups();
    for (int t = 0; fits && t < terms.nrow(); ++t) {
      fits = terms(t, 0) > 0 && terms(t, 0) <= rule_.weights.rows() &&
             terms(t, 1) > 0 && terms(t, 1) <= rule_.factors;
      if (fits) rule_.terms.push_back({terms(t, 0) - 1, terms(t, 1) - 1});
    }
    if (!fits) Rcpp::stop("The parts of the alignment are of unlike sizes.");
  }

  int draws() const { return static_cast<int>(slopes_.cols()); }
  double epsilon() const { return rule_.epsilon; }

  AlignmentLoss loss(int draw) const {
    const auto by_group = [&](const ArrayXXd& all) {
      return ArrayXXd::Map(all.col(draw).data(), all.rows() / groups(),
                           groups());
    };
    return {rule_, by_group(offsets_), by_group(slopes_)};
  }

  // Each column of `points` is a matrix of factors by groups.
  std::vector<ArrayXXd> unknowns(const Rcpp::NumericMatrix& points) const {
    if (points.nrow() != rule_.factors * groups()) {
      Rcpp::stop("The starts are not of the alignment's size.");
    }
    const ArrayXXd all = as_array(points);
    std::vector<ArrayXXd> result(all.cols());
    for (int i = 0; i < all.cols(); ++i) {
      result[i] = ArrayXXd::Map(all.col(i).data(), rule_.factors, groups());
    }
    return result;
  }

 private:
  Eigen::Index groups() const { return rule_.weights.cols(); }

  AlignmentRule rule_;
  ArrayXXd offsets_;
  ArrayXXd slopes_;
};

Rcpp::List as_list(const std::vector<Alignment>& found) {
  const int count = static_cast<int>(found.size());
  Rcpp::NumericVector loss(count);
  Rcpp::NumericMatrix x(static_cast<int>(found[0].x.size()), count);
  for (int i = 0; i < count; ++i) {
    loss[i] = found[i].loss;
    std::copy_n(found[i].x.data(), x.nrow(), x.column(i).begin());
  }
  return Rcpp::List::create(Rcpp::Named("loss") = loss, Rcpp::Named("x") = x);
}

}  // namespace
}  // namespace ogive

// The first draw's `loss` at each of the `points`, with its gradient as `x`.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_alignment_loss(const Rcpp::List& problem,
                              const Rcpp::NumericMatrix& points) {
  using namespace ogive;
  const Problem all(problem);
  if (points.ncol() == 0) Rcpp::stop("There is no point to evaluate.");
  std::vector<Alignment> found;
  for (const ArrayXXd& x : all.unknowns(points)) {
    Alignment& at = found.emplace_back();
    at.loss = all.loss(0).evaluate(x, all.epsilon(), at.x);
  }
  return as_list(found);
}

// The first draw's local minima, with repeats.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_alignment_minima(const Rcpp::List& problem) {
  using namespace ogive;
  const Problem all(problem);
  return as_list(
      run_job([&](Monitor& monitor) { return all.loss(0).survey(monitor); }));
}

// Each draw's lowest minimum.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_align(const Rcpp::List& problem,
                     const Rcpp::NumericMatrix& starts, int threads) {
  using namespace ogive;
  const Problem all(problem);
  const std::vector<ArrayXXd> firsts = all.unknowns(starts);
  std::vector<Alignment> found(all.draws());
  run_job([&](Monitor& monitor) {
    share_out(all.draws(), threads, monitor,
              [&](int i) { found[i] = all.loss(i).settle(firsts); });
  });
  return as_list(found);
}
