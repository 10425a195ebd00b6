#include "likelihood/regressions.h"

#include <cmath>
#include <numeric>
#include <set>
#include <stdexcept>
#include <utility>

#include "likelihood/expansion.h"
#include "likelihood/projection.h"
#include "model/arithmetic.h"
#include "model/basis.h"

namespace ogive {
namespace {

// An item that is a weighted sum of earlier ones takes that sum of their rows.
// R/model-rankings.R has made sure that the weights are 1, -1 or 0 at all
// values, and the same in every group.
Regressions on_innovations(const Table& table, const Moments& moments) {
  std::vector<int> items(table.items());
  std::iota(items.begin(), items.end(), 0);
  const Triangle covariance = moments.covariance(items);
  const Basis basis(covariance);
  const std::vector<int>& places = basis.places;
  const Triangle factor =
      cholesky(basis.sums.empty() ? covariance : moments.covariance(places));
  Regressions result;
  result.loadings.resize(items.size());
  result.residual_sds.resize(items.size());
  for (const int j : items) {
    for (int k = 0; k < j; ++k) result.loadings[j][k] = 0.0;
  }
  for (int a = 0; a < static_cast<int>(places.size()); ++a) {
    result.residual_sds[places[a]] = factor[entry(a, a)];
    for (int b = 0; b < a; ++b) {
      result.loadings[places[a]][places[b]] = factor[entry(a, b)];
    }
  }
  for (const auto& [j, weights] : basis.sums) {
    int leader = -1;
    for (int a = 0; a < static_cast<int>(weights.size()); ++a) {
      const double weight = std::round(weights[a]);
      if (weight == 0.0) continue;
      leader = places[a];
      for (int b = 0; b <= a; ++b) {
        Expr& loading = result.loadings[j][places[b]];
        loading = loading + weight * factor[entry(a, b)];
      }
    }
    if (leader < 0 || table.categories[j] != 2) {
      throw std::invalid_argument(
          "An observed variable is a weighted sum of others at the starting "
          "values. Give it a residual variance, or other starting values.");
    }
    result.residual_sds[j] = result.residual_sds[leader];
    result.followers.push_back({j, leader});
  }
  return result;
}

// The latent variables that items load on, in any group.
std::vector<int> find_factors(const Table& table,
                              const std::vector<Moments>& groups) {
  std::set<int> factors;
  for (const Moments& group : groups) {
    for (int j = 0; j < table.items(); ++j) {
      for (const auto& path : group.rows().paths[j]) {
        if (table.is_latent(path.first)) factors.insert(path.first);
      }
    }
  }
  return {factors.begin(), factors.end()};
}

// The sets of items whose residuals covary, in any group.
std::vector<std::vector<int>> find_blocks(
    const Table& table, const std::vector<Projection>& groups) {
  std::vector<GroupRows::Links> links(table.items());
  for (const Projection& group : groups) {
    for (int j = 0; j < table.items(); ++j) {
      for (const auto& term : group.residuals[j]) links[j][term.first] = 0;
    }
  }
  return connected_sets(links);
}

Triangle block_covariance(const Projection& projection,
                          const std::vector<int>& block) {
  Triangle result;
  for (std::size_t i = 0; i < block.size(); ++i) {
    const Weights& own = projection.residuals[block[i]];
    for (std::size_t j = 0; j <= i; ++j) {
      const auto found = own.find(block[j]);
      result.push_back(found == own.end() ? Expr(0.0) : found->second);
    }
  }
  return result;
}

Triangle square(const Triangle& symmetric) {
  const int side = triangle_side(symmetric.size());
  Triangle result;
  for (int i = 0; i < side; ++i) {
    for (int j = 0; j <= i; ++j) {
      std::vector<Expr> terms(side);
      for (int k = 0; k < side; ++k) {
        terms[k] =
            symmetric[either_entry(i, k)] * symmetric[either_entry(j, k)];
      }
      result.push_back(sum(terms));
    }
  }
  return result;
}

// A smooth upper bound on the eigenvalues of a positive definite matrix: the
// eighth root of the sum of their eighth powers. A large matrix makes do with
// their squares.
Expr eigenvalue_bound(const Triangle& matrix) {
  const int side = triangle_side(matrix.size());
  const bool large = side > 32;
  const Triangle power = large ? matrix : square(square(matrix));
  std::vector<Expr> terms;
  for (int i = 0; i < side; ++i) {
    for (int j = 0; j <= i; ++j) {
      const Expr& x = power[entry(i, j)];
      terms.push_back((i == j ? 1.0 : 2.0) * x * x);
    }
  }
  const Expr norm = sqrt(sum(terms));
  return large ? norm : sqrt(sqrt(norm));
}

// How much of each variance can stay independent of the others. The more an
// ordinal item keeps, the closer to normal its answer leaves the factors; a
// continuous one does so anyway, and makes room. The shares are in proportion
// to the variances given the other items, and nearly as large as leaves a
// positive definite rest.
std::vector<Expr> independent_shares(const Table& table,
                                     const std::vector<int>& block,
                                     const Triangle& root) {
  const int side = static_cast<int>(block.size());
  Standardized s = standardize(inverse_from_cholesky(root));
  const auto weight = [&](int i) {
    return table.is_ordinal(block[i]) ? 1.0 : 0.5;
  };
  for (int i = 0; i < side; ++i) {
    for (int j = 0; j <= i; ++j) {
      Expr& x = s.correlations[entry(i, j)];
      x = x * (weight(i) * weight(j));
    }
  }
  const Expr common = 0.95 / eigenvalue_bound(s.correlations);
  std::vector<Expr> shares(side);
  for (int i = 0; i < side; ++i) {
    shares[i] = common * (weight(i) * weight(i)) / (s.sds[i] * s.sds[i]);
  }
  return shares;
}

// Explains the residual covariances of a block of d items by d - 1 further
// factors. Each item but the last keeps its independent share; the Cholesky
// factor of the rest gives the loadings and the last item's SD. Its narrowest
// column comes first, so that a pass eliminates them with the least fill. Tells
// whether the covariances allow all that.
bool add_block_factors(const Table& table, const std::vector<int>& block,
                       const Projection& projection, Regressions& result) {
  const int first = triangle_side(result.precision.size());
  const int last = static_cast<int>(block.size()) - 1;
  Standardized s = standardize(block_covariance(projection, block));
  const Triangle root = cholesky(s.correlations);
  if (is_singular(root)) return false;
  const std::vector<Expr> kept = independent_shares(table, block, root);
  for (int i = 0; i < last; ++i) {
    s.correlations[entry(i, i)] = 1.0 - kept[i];
    result.precision.resize(entry(first + i + 1, 0));
    result.precision.back() = 1.0;
    ++result.residual_factors;
  }
  const Triangle factor = cholesky(s.correlations);
  for (int i = 0; i <= last; ++i) {
    result.residual_sds[block[i]] =
        s.sds[i] * (i < last ? sqrt(kept[i]) : factor.back());
    for (int k = 0; k <= i && k < last; ++k) {
      if (factor[entry(i, k)].is(0.0)) continue;
      result.loadings[block[i]][first + last - 1 - k] =
          s.sds[i] * factor[entry(i, k)];
    }
  }
  return true;
}

std::optional<std::vector<Regressions>> make_independent(
    const Table& table, const std::vector<Projection>& projections) {
  const auto blocks = find_blocks(table, projections);
  std::vector<Regressions> result;
  for (const Projection& group : projections) {
    Regressions& on = result.emplace_back();
    on.loadings = group.loadings;
    on.precision = inverse_from_cholesky(group.root);
    for (int a = 0; a < triangle_side(group.root.size()); ++a) {
      on.normalizer = on.normalizer - log(group.root[entry(a, a)]);
    }
    for (int j = 0; j < table.items(); ++j) {
      on.residual_sds.push_back(sqrt(group.residuals[j].at(j)));
    }
    for (const std::vector<int>& block : blocks) {
      if (!add_block_factors(table, block, group, on)) return std::nullopt;
    }
    // A pass needs a factor, even if no item loads on it.
    if (on.precision.empty()) on.precision = {1.0};
  }
  return result;
}

std::optional<std::vector<Regressions>> on_factors(
    const Table& table, const std::vector<Moments>& groups) {
  const std::vector<int> factors = find_factors(table, groups);
  if (factors.empty() && !table.has_levels() && !table.any_family())
    return std::nullopt;
  std::vector<Projection> projections;
  for (const Moments& group : groups) {
    auto projection = project_items(table, group, factors);
    if (!projection) return std::nullopt;
    projections.push_back(std::move(*projection));
  }
  return make_independent(table, projections);
}

std::optional<std::vector<Regressions>> on_disturbances(
    const Table& table, const std::vector<Moments>& groups) {
  const std::vector<int> shared = shared_disturbances(table, groups);
  std::vector<Projection> projections;
  std::vector<std::map<Moderator, Expr>> moderators;
  for (const Moments& group : groups) {
    auto expansion = expand_items(table, group, shared);
    if (!expansion) return std::nullopt;
    projections.push_back(std::move(expansion->linear));
    moderators.push_back(std::move(expansion->moderators));
  }
  auto result = make_independent(table, projections);
  for (std::size_t g = 0; result && g < groups.size(); ++g) {
    (*result)[g].disturbances = shared;
    (*result)[g].moderators = std::move(moderators[g]);
  }
  return result;
}

}  // namespace

std::optional<std::vector<Regressions>> regress_items(
    Estimator estimator, const Table& table,
    const std::vector<Moments>& groups) {
  if (estimator == Estimator::kScores) {
    if (table.is_moderated()) return on_disturbances(table, groups);
    auto result = on_factors(table, groups);
    // No other estimator could take over.
    if (result || !table.any_family() || table.has_levels()) return result;
    return on_disturbances(table, groups);
  }
  std::vector<Regressions> regressions;
  regressions.reserve(groups.size());
  for (const Moments& group : groups) {
    regressions.push_back(on_innovations(table, group));
  }
  return regressions;
}

}  // namespace ogive
