#include "likelihood/sandwich.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "likelihood/fixed_rule.h"
#include "likelihood/posterior.h"

namespace ogive {
namespace {

constexpr double kNudge = 1e-5;
// Each cell has its own copy of the parameters, and its own sums.
constexpr int kCellsAtOnce = 2048;

Vector gradient_of(Posterior& posterior, const Vector& x) {
  Vector gradient(x.size());
  const double height = posterior.target(0).evaluate(x.data(), gradient.data());
  if (!std::isfinite(height)) gradient.setConstant(NAN);
  return gradient;
}

// Minus the derivative of a gradient when these coordinates move together. The
// centre can lie against a limit, so one side may be rejected.
template <class Gradient>
Vector fall_of(const Gradient& gradient, const Vector& centre,
               const Vector& at_centre, const std::vector<int>& moved) {
  for (const double step : {kNudge, -kNudge}) {
    Vector x = centre;
    for (const int i : moved) x[i] += step;
    Vector fall = (at_centre - gradient(x)) / step;
    if (fall.allFinite()) return fall;
  }
  return Vector::Zero(centre.size());
}

// The groups move together, as none feels another. What they share moves apart.
std::vector<std::vector<int>> plan_turns(const std::vector<Role>& roles) {
  std::map<std::pair<bool, int>, std::vector<int>> turns;
  std::map<int, int> taken;
  for (int i = 0; i < static_cast<int>(roles.size()); ++i) {
    turns[{roles[i].group < 0, taken[roles[i].group]++}].push_back(i);
  }
  std::vector<std::vector<int>> plan;
  plan.reserve(turns.size());
  for (const auto& turn : turns) plan.push_back(turn.second);
  return plan;
}

}  // namespace

Sandwich::Sandwich(CompiledModel model, Vector centre, Backend& backend,
                   const Monitor& monitor)
    : model_(std::move(model)),
      centre_(std::move(centre)),
      backend_(backend),
      monitor_(monitor) {}

Vector Sandwich::prior_gradient(const Vector& x) {
  monitor_.check();
  Vector gradient = Vector::Constant(x.size(), NAN);
  if (std::isfinite(model_.move_to(x.data()))) {
    model_.gradient(model_.empty_sums(), gradient.data());
  }
  return gradient;
}

Matrix Sandwich::prior_curvature() {
  const auto gradient = [&](const Vector& x) { return prior_gradient(x); };
  const Vector at_centre = gradient(centre_);
  Matrix curvature(centre_.size(), centre_.size());
  for (int i = 0; i < centre_.size(); ++i) {
    curvature.col(i) = fall_of(gradient, centre_, at_centre, {i});
  }
  return 0.5 * (curvature + curvature.transpose());
}

Matrix Sandwich::data_curvature(const People& people, int points) {
  Posterior posterior(model_, people, &backend_, monitor_, 1, points,
                      Auxiliaries::kFixed);
  posterior.tune(centre_.data());
  const auto gradient = [&](const Vector& x) -> Vector {
    return gradient_of(posterior, x) - prior_gradient(x);
  };
  const Vector at_centre = gradient(centre_);
  const std::vector<Role>& roles = model_.roles();
  Matrix curvature = Matrix::Zero(centre_.size(), centre_.size());
  for (const std::vector<int>& turn : plan_turns(roles)) {
    const Vector fall = fall_of(gradient, centre_, at_centre, turn);
    for (const int j : turn) {
      for (int i = 0; i < fall.size(); ++i) {
        if (roles[i].group == roles[j].group) {
          curvature(i, j) = fall[i];
        } else if (roles[j].group < 0) {
          curvature(i, j) = curvature(j, i) = fall[i];
        }
      }
    }
  }
  return 0.5 * (curvature + curvature.transpose());
}

// A pass sums by group, so the cells of these persons stand in for the groups.
Matrix Sandwich::block_scores(const People& people,
                              const std::vector<int>& cells, int first, int end,
                              int points) {
  Design design = with_rule(model_.design(), points);
  const Slots slots = design.slots();
  const int groups =
      std::exchange(design.groups, cells[end - 1] + 1 - cells[first]);

  People block;
  block.size = end - first;
  block.count.assign(people.count.begin() + first, people.count.begin() + end);
  block.covariate_means = people.covariate_means;
  std::vector<int> group_of(design.groups);
  for (int i = first; i < end; ++i) {
    block.group.push_back(cells[i] - cells[first]);
    group_of[block.group.back()] = people.group[i];
    if (design.is_clustered()) block.leader.push_back(people.leader[i] - first);
  }
  std::vector<double> responses;
  for (int j = 0;
       j < design.items() + static_cast<int>(block.covariate_means.size());
       ++j) {
    for (int i = first; i < end; ++i)
      responses.push_back(people.response(i, j));
  }
  block.responses = responses.data();
  for (int j = 0; j < design.items(); ++j) {
    for (const int g : group_of) {
      block.lowest.push_back(people.lowest[j * groups + g]);
      block.highest.push_back(people.highest[j * groups + g]);
    }
  }
  std::vector<double> parameters;
  for (const std::ptrdiff_t g : group_of) {
    const double* own = model_.pass_parameters() + g * slots.parameters;
    parameters.insert(parameters.end(), own, own + slots.parameters);
  }

  const auto pass =
      backend_.make_pass(design, block, rule_replicates(design, points), 1);
  Matrix sums(slots.sums, design.groups);
  const auto run = [&](TaskKind kind, const Task& task) {
    pass->run(0, kind, task, parameters.data(), sums.data());
  };
  if (design.estimator == Estimator::kScores) run(TaskKind::kFitSites, {});
  run(TaskKind::kRedraw, rule_task(design, points));
  run_rule(*pass, 0, points, parameters.data(), sums.data());
  return sums.topRows(slots.normalizer + 1);
}

Matrix Sandwich::cell_scores(const People& people,
                             const std::vector<int>& cells, int points) {
  model_.move_to(centre_.data());
  Matrix scores(model_.design().slots().normalizer + 1, cells.back() + 1);
  for (auto first = cells.begin(); first != cells.end();) {
    monitor_.check();
    const auto end =
        std::lower_bound(first, cells.end(), *first + kCellsAtOnce);
    scores.middleCols(*first, *(end - 1) + 1 - *first) =
        block_scores(people, cells, static_cast<int>(first - cells.begin()),
                     static_cast<int>(end - cells.begin()), points);
    first = end;
  }
  return scores;
}

Matrix Sandwich::slopes(int group) {
  const Slots slots = model_.design().slots();
  const Vector prior = prior_gradient(centre_);
  std::vector<double> sums = model_.empty_sums();
  Matrix slopes(centre_.size(), slots.normalizer + 1);
  for (int slot = 0; slot < slopes.cols(); ++slot) {
    double& sum = sums[group * slots.sums + slot];
    sum = 1.0;
    model_.gradient(sums, slopes.col(slot).data());
    sum = 0.0;
  }
  return slopes.colwise() - prior;
}

Matrix Sandwich::rule_errors(const People& people, int points,
                             const Matrix& at) {
  Posterior posterior(model_, people, &backend_, monitor_, 1, points,
                      Auxiliaries::kFixed);
  posterior.tune(centre_.data());
  Matrix errors(at.rows(), at.cols());
  for (int k = 0; k < at.cols(); ++k) {
    const std::vector<double> fine = fine_gradient(
        model_, people, backend_, monitor_, at.col(k).data(), points);
    errors.col(k) =
        gradient_of(posterior, at.col(k)) - Vector::Map(fine.data(), at.rows());
  }
  return errors;
}

}  // namespace ogive
