#include "likelihood/between.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "likelihood/projection.h"
#include "model/arithmetic.h"

namespace ogive {
namespace {

bool predicts(const GroupRows& rows, int variable) {
  return std::any_of(
      rows.paths.begin(), rows.paths.end(),
      [&](const GroupRows::Links& links) { return links.count(variable) > 0; });
}

}  // namespace

Levels::Levels(const Table& table, const Moments& whole)
    : table_(table),
      whole_(whole),
      levels_(table, whole.rows(), whole.values(), Moments::kByLevel),
      rows_(whole.rows()),
      values_(whole.values()),
      roots_(table.variables) {
  for (const std::vector<int>& set : connected_sets(rows_.covariances)) {
    if (table.is_between(set[0])) split_disturbances(set);
  }
  for (int v = 0; v < table.variables; ++v) {
    if (!table.is_between(v)) continue;
    if (rows_.covariances[v].empty()) split_disturbances({v});
    rows_.paths[v].clear();
    rows_.covariances[v].clear();
  }
}

void Levels::split_disturbances(const std::vector<int>& set) {
  const int side = static_cast<int>(set.size());
  Triangle shared = levels_.disturbance_covariance(set);
  std::vector<int> ordinal;
  for (int i = 0; i < side; ++i) {
    const int v = set[i];
    if (!table_.is_item(v)) continue;
    const bool is_last = !predicts(whole_.rows(), v);
    if (is_last && side == 1 && !shared[0].is(0.0)) return;
    if (!table_.is_ordinal(v)) {
      values_[rows_.variance[v]] =
          std::pow(kSharpError * table_.item_sds[v], 2);
    } else if (is_last && side > 1) {
      ordinal.push_back(i);
    } else {
      throw std::invalid_argument(
          "An ordinal variable of level 2 needs a residual variance, and "
          "cannot predict others. Let it measure a factor that does.");
    }
  }
  if (!ordinal.empty()) {
    const Triangle precision = inverse_from_cholesky(cholesky(shared));
    for (const int i : ordinal) {
      const Expr own =
          0.9 / (static_cast<double>(ordinal.size()) * precision[entry(i, i)]);
      values_[rows_.variance[set[i]]] = own;
      shared[entry(i, i)] = shared[entry(i, i)] - own;
    }
  }
  if (shared[0].is(0.0)) return;
  const Triangle root = side > 1 ? cholesky(shared) : Triangle{sqrt(shared[0])};
  for (int i = 0; i < side; ++i) {
    for (int j = 0; j <= i; ++j) roots_[set[i]][set[j]] = root[entry(i, j)];
  }
}

Weights Levels::departure(int variable) const {
  Weights result;
  for (const auto& [source, weight] : whole_.effects_on(variable)) {
    add_multiple(result, weight, roots_[source]);
  }
  return result;
}

std::map<std::pair<int, int>, Weights> Levels::effects() const {
  std::map<std::pair<int, int>, Weights> result;
  for (int j = 0; j < table_.items(); ++j) {
    result[{j, -1}] = departure(j);
    for (const RandomPart& part : table_.parts) {
      if (!part.is_slope()) continue;
      add_multiple(result[{j, part.source - table_.items()}],
                   levels_.effect(j, part.target), departure(part.variable));
    }
  }
  return result;
}

Expr Levels::added_slope(int item, int covariate) const {
  Expr total;
  for (const RandomPart& part : table_.parts) {
    if (part.source != table_.items() + covariate) continue;
    total =
        total + levels_.effect(item, part.target) * levels_.mean(part.variable);
  }
  return total;
}

Expr Levels::product_slope(int item, int covariate, int other) const {
  Expr total;
  for (const RandomPart& part : table_.parts) {
    if (part.source != table_.items() + covariate) continue;
    total = total + levels_.effect(item, part.target) *
                        levels_.effect(part.variable, table_.items() + other);
  }
  return total;
}

}  // namespace ogive
