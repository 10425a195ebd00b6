// R's entry points for each person's likelihood and latent responses.

#include <algorithm>
#include <utility>

#include "convert.h"
#include "job.h"
#include "likelihood/casewise.h"
#include "likelihood/choice.h"
#include "likelihood/propagation.h"
#include "report/scoring.h"

namespace ogive {
namespace {

// A `call` from casewise_pass() in R/engine-casewise.R, into which it points.
struct Call {
  explicit Call(const Rcpp::List& call)
      : table(as_table(call["input"])),
        people(as_people(call["input"])),
        hardware(as_hardware(call["hardware"])),
        settings{Rcpp::as<int>(call["samples"]),
                 Rcpp::as<bool>(call["responses"]),
                 Rcpp::as<bool>(call["common"])},
        anchor(REAL(call["anchor"])),
        points(REAL(call["points"])),
        seed(as_key(Rcpp::as<int>(call["seed"]))),
        numbers(Rcpp::as<std::vector<int>>(call["numbers"])) {}

  int draws() const { return static_cast<int>(numbers.size()); }

  // Empty if one of them is outside the model's limits.
  std::vector<CasewiseDraw> some_draws(CompiledModel& model, int first, int end,
                                       const Monitor& monitor) const {
    std::vector<CasewiseDraw> found;
    for (std::ptrdiff_t i = first; i < end; ++i) {
      monitor.check();
      auto draw = draw_at(model, points + i * model.dimension(),
                          subkey(seed, numbers[i]));
      if (!draw) return {};
      found.push_back(std::move(*draw));
    }
    return found;
  }

  // Calls fill(results, column) for each draw's column of a matrix, which is
  // NaN from the batch of an impossible draw on.
  template <class Fill>
  Rcpp::NumericMatrix by_draw(int rows, const Fill& fill) const {
    Rcpp::NumericMatrix result = Rcpp::no_init(rows, draws());
    Eigen::Map<Eigen::MatrixXd> columns(result.begin(), rows, draws());
    run_job([&](Monitor& monitor) {
      Hardware used(hardware, 1, monitor);
      CompiledModel model = compile_for_integrals(table, Coordinates::kNatural);
      Casewise casewise(model.design(), people, *used.backend, settings,
                        draw_at(model, anchor, 0), draws());
      for (int first = 0; first < draws(); first += casewise.batch_size()) {
        const int end = std::min(first + casewise.batch_size(), draws());
        const auto batch = some_draws(model, first, end, monitor);
        if (batch.empty()) {
          columns.rightCols(draws() - first).setConstant(NAN);
          break;
        }
        casewise.integrate(batch.data(), end - first,
                           [&](int place, const Casewise::Results& results) {
                             fill(results, &columns(0, first + place));
                           });
      }
    });
    return result;
  }

  Table table;
  People people;
  HardwareChoice hardware;
  CasewiseSettings settings;
  const double* anchor;
  const double* points;  // a column for each draw
  Key seed;
  std::vector<int> numbers;  // which key the draws' random numbers
};

}  // namespace
}  // namespace ogive

// Each draw's Casewise::Results in a column.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_casewise(const Rcpp::List& call) {
  using namespace ogive;
  const Call own(call);
  const Table& table = own.table;
  const int responses = table.is_moderated() ? table.variables : table.items();
  int rows = own.settings.responses ? 1 + 2 * responses : 1;
  if (own.settings.responses) {
    rows += static_cast<int>(
        std::count(table.between.begin(), table.between.end(), true));
  }
  return own.by_draw(own.people.size * rows,
                     [](const Casewise::Results& results, double* to) {
                       std::copy_n(results.data(), results.size(), to);
                     });
}

// The persons are sorted by group, and each group has a matrix in `designs`. A
// draw's column holds, group after group, the products of the design's columns
// and of the sampled responses with the sampled responses.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_response_products(const Rcpp::List& call,
                                          const Rcpp::List& designs) {
  using namespace ogive;
  const Call own(call);
  const int items = own.table.items();
  std::vector<Casewise::Results> bases;
  int rows = 0;
  for (const SEXP design : designs) {
    bases.emplace_back(REAL(design), Rf_nrows(design), Rf_ncols(design));
    rows += (Rf_ncols(design) + items) * items;
  }
  return own.by_draw(rows, [&](const Casewise::Results& results, double* to) {
    Eigen::Index first = 0;
    for (const Casewise::Results& basis : bases) {
      const auto sampled = results.block(first, 1 + items, basis.rows(), items);
      auto products = Eigen::MatrixXd::Map(to, basis.cols() + items, items);
      products.topRows(basis.cols()).noalias() = basis.transpose() * sampled;
      products.bottomRows(items).noalias() = sampled.transpose() * sampled;
      first += basis.rows();
      to += products.size();
    }
  });
}

// The matrix of score_persons(). `kind` counts from 0, and `groups` has lists
// of the arrays of Predictions, or NULL for a group without persons.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_score(const Rcpp::List& call, int kind,
                              const Rcpp::List& groups, int predictions,
                              double level) {
  using namespace ogive;
  const Call own(call);
  ScoringJob job = {
      static_cast<Scoring>(kind), predictions, level, {}, own.settings, {}, {}};
  for (const SEXP group : groups) {
    job.groups.push_back(Rf_isNull(group)
                             ? Predictions{}
                             : Predictions{REAL(Rcpp::List(group)["weights"]),
                                           REAL(Rcpp::List(group)["extras"])});
  }
  CompiledModel model = compile_for_integrals(own.table, Coordinates::kNatural);
  Rcpp::NumericMatrix result(
      own.people.size, scoring_columns(job.kind, predictions, model.design()));
  result.fill(NAN);
  double* to = result.begin();
  run_job([&](Monitor& monitor) {
    job.anchor = draw_at(model, own.anchor, 0);
    job.draws = own.some_draws(model, 0, own.draws(), monitor);
    if (job.draws.empty()) return;
    score_persons(job, model.design(), own.people, own.hardware, monitor, to);
  });
  return result;
}

// Whether cpp_propagate() can serve a model.
// [[Rcpp::export(rng = false)]]
bool cpp_can_propagate(const Rcpp::List& input) {
  using namespace ogive;
  return suits_propagation(
      compile_for_integrals(as_table(input), Coordinates::kNatural).design());
}

// The matrix of Propagation::log_likelihoods().
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_propagate(const Rcpp::List& input,
                                  const Rcpp::List& hardware,
                                  const std::vector<double>& anchor,
                                  const Rcpp::NumericMatrix& points) {
  using namespace ogive;
  const Table table = as_table(input);
  const People people = as_people(input);
  const HardwareChoice choice = as_hardware(hardware);
  const int draws = points.ncol();
  Rcpp::NumericMatrix result = Rcpp::no_init(draws, people.size);
  const double* from = points.begin();
  double* to = result.begin();
  run_job([&](Monitor& monitor) {
    Propagation(compile_for_integrals(table, Coordinates::kNatural), people,
                choice, anchor.data(), monitor)
        .log_likelihoods(from, draws, to);
  });
  return result;
}
