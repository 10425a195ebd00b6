#include "likelihood/expansion.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <stdexcept>
#include <utility>

#include "model/arithmetic.h"

namespace ogive {
namespace {

// By the variables that a term multiplies, in order. Each stands for a centred
// covariate or a disturbance.
using Polynomial = std::map<std::vector<int>, Expr>;

void add_product(Polynomial& to, const Expr& multiple, const Polynomial& a,
                 const Polynomial& b) {
  for (const auto& [first, x] : a) {
    for (const auto& [second, y] : b) {
      std::vector<int> both(first.size() + second.size());
      std::merge(first.begin(), first.end(), second.begin(), second.end(),
                 both.begin());
      to[both] = to[both] + multiple * x * y;
    }
  }
}

// Each variable less its value at the tangents' point: its linear part, and
// what the products leave beyond their tangents.
std::vector<Polynomial> departures(const Table& table, const Moments& moments) {
  const Polynomial one = {{{}, 1.0}};
  std::vector<Polynomial> result(table.variables);
  std::vector<Polynomial> remainders(table.variables);
  const auto& products = moments.rows().products;
  for (const int v : moments.rows().order) {
    if (products.count(v) > 0) {
      for (const int row : products.at(v)) {
        add_product(remainders[v], moments.values()[row],
                    result[table.rows[row].column], result[table.rows[row].by]);
      }
    }
    for (const auto& [source, weight] : moments.effects_on(v)) {
      if (weight.is(0.0)) continue;
      const int variance = moments.rows().variance[source];
      if (variance < 0 || !moments.values()[variance].is(0.0))
        result[v][{source}] = weight;
      add_product(result[v], weight, remainders[source], one);
    }
  }
  return result;
}

void require(bool condition, const char* message) {
  if (!condition) throw std::invalid_argument(message);
}

class Expander {
 public:
  Expander(const Table& table, const Moments& moments,
           const std::vector<int>& shared)
      : table_(table), moments_(moments) {
    Triangle covariance = moments.disturbance_covariance(shared);
    for (const int v : shared) {
      const int a = factor_of_[v] = static_cast<int>(sds_.size());
      sds_.push_back(sqrt(covariance[entry(a, a)]));
      // Another group has this disturbance.
      if (sds_[a].is(0.0)) covariance[entry(a, a)] = 1.0;
      add_spreads(v, {-1, {a}, {}, true});
    }
    if (!shared.empty())
      result_.linear.root = cholesky(standardize(covariance).correlations);
  }

  std::optional<Expansion> expand() {
    if (is_singular(result_.linear.root)) return std::nullopt;
    const std::vector<Polynomial> all = departures(table_, moments_);
    for (int j = 0; j < table_.items(); ++j) {
      add_residual(j);
      result_.linear.loadings.emplace_back();
      for (const auto& [variables, weight] : all[j])
        add_term(j, variables, weight);
    }
    return std::move(result_);
  }

 private:
  void add_spreads(int v, Moderator moderator) {
    for (const auto& [covariate, row] : moments_.rows().spreads[v]) {
      moderator.covariates = {covariate - table_.items()};
      result_.moderators[moderator] = 0.0 - moments_.values()[row];
    }
  }

  void add_residual(int j) {
    Weights& residuals = result_.linear.residuals.emplace_back();
    if (factor_of_.count(j) > 0) {
      residuals[j] = std::pow(kSharpError * table_.item_sds[j], 2);
      return;
    }
    residuals = moments_.disturbance_moments(j);
    require(
        residuals.size() == 1 || moments_.rows().spreads[j].empty(),
        "An item whose residual SD depends on covariates cannot have residual "
        "covariances. Give such items a factor of their own instead.");
    add_spreads(j, {j, {}, {}, true});
  }

  void add_term(int j, const std::vector<int>& variables, Expr weight) {
    Moderator term = {j, {}, {}};
    Weights& loadings = result_.linear.loadings[j];
    for (const int v : variables) {
      if (table_.is_covariate(v)) {
        term.covariates.push_back(v - table_.items());
      } else if (factor_of_.count(v) > 0) {
        term.factors.push_back(factor_of_[v]);
        weight = weight * sds_[factor_of_[v]];
        loadings.emplace(factor_of_[v], 0.0);
      }
    }
    require(term.factors.size() < 3,
            "A product can join two latent variables, and neither may depend "
            "on such a product itself. Remove one of the products.");
    require(
        term.factors.size() < 2 || factor_of_.count(j) == 0,
        "An observed variable that depends on a product of latent variables "
        "needs a residual variance, and cannot predict others. Let it measure "
        "a factor that does, and fix its residual variance above 0.");
    if (variables.size() > 1) {
      result_.moderators[term] = weight;
    } else if (!term.factors.empty()) {
      loadings[term.factors[0]] = weight;
    }
  }

  const Table& table_;
  const Moments& moments_;
  std::map<int, int> factor_of_;
  std::vector<Expr> sds_;
  Expansion result_;
};

}  // namespace

std::vector<int> shared_disturbances(const Table& table,
                                     const std::vector<Moments>& groups) {
  std::set<int> shared;
  for (const Moments& group : groups) {
    const GroupRows& rows = group.rows();
    for (int v = 0; v < table.variables; ++v) {
      if (table.is_covariate(v)) continue;
      if (table.is_item(v) == group.values()[rows.variance[v]].is(0.0))
        shared.insert(v);
      for (const auto& term : group.effects_on(v)) {
        if (term.first != v && table.is_item(term.first))
          shared.insert(term.first);
      }
    }
    for (const auto& [v, own] : rows.products) {
      for (const int row : own) {
        if (table.is_item(table.rows[row].by))
          shared.insert(table.rows[row].by);
      }
    }
  }
  for (std::size_t before = 0; before != shared.size();) {
    before = shared.size();
    for (const Moments& group : groups) {
      for (const int v : shared) {
        for (const auto& link : group.rows().covariances[v])
          shared.insert(link.first);
      }
    }
  }
  require(std::none_of(shared.begin(), shared.end(),
                       [&](int v) { return table.is_ordinal(v); }),
          "In this model an ordinal item needs a residual variance, and can "
          "neither predict other variables nor covary with those that do. Let "
          "it measure a factor that does.");
  return {shared.begin(), shared.end()};
}

std::optional<Expansion> expand_items(const Table& table,
                                      const Moments& moments,
                                      const std::vector<int>& shared) {
  return Expander(table, moments, shared).expand();
}

}  // namespace ogive
