#include "model/moments.h"

#include <set>
#include <utility>

#include "model/arithmetic.h"

namespace ogive {
namespace {

// Removes a key, and returns its weight.
Expr take(Weights& weights, int key) {
  const auto node = weights.extract(key);
  return node ? node.mapped() : Expr(0.0);
}

}  // namespace

Expr weight_of(const Weights& weights, int key) {
  const auto found = weights.find(key);
  return found == weights.end() ? Expr(0.0) : found->second;
}

void add_multiple(Weights& to, const Expr& multiple, const Weights& from) {
  for (const auto& [key, weight] : from) to[key] = to[key] + multiple * weight;
}

// Solves v = B v + disturbances by eliminating one variable at a time from the
// right-hand sides, which copes with feedback loops and keeps B's zeros.
Moments::Moments(const Table& table, const GroupRows& rows,
                 const RowValues& values, View view)
    : table_(table), rows_(rows), values_(values), effects_(table.variables) {
  std::vector<Weights> sources(table.variables);
  std::vector<std::set<int>> targets(table.variables);
  for (int v = 0; v < table.variables; ++v) {
    effects_[v][v] = 1.0;
    for (const auto& [from, row] : rows.paths[v]) {
      sources[v][from] = values[row];
      targets[from].insert(v);
    }
  }
  if (!rows.products.empty()) find_tangents();
  for (const auto& [v, weights] : tangents_) {
    add_multiple(sources[v], 1.0, weights);
    for (const auto& term : weights) targets[term.first].insert(v);
  }
  for (const int v : rows.order) {
    const Expr gain = 1.0 / (1.0 - take(sources[v], v));
    for (auto& term : sources[v]) term.second = term.second * gain;
    for (auto& term : effects_[v]) term.second = term.second * gain;
    for (const int other : targets[v]) {
      const Expr weight = take(sources[other], v);
      if (weight.is(0.0)) continue;
      add_multiple(sources[other], weight, sources[v]);
      add_multiple(effects_[other], weight, effects_[v]);
      for (const auto& term : sources[v]) targets[term.first].insert(other);
    }
  }
  if (view == kWhole) add_parts();
}

// A model with products has no feedback loop.
void Moments::find_tangents() {
  std::vector<Expr> at(table_.variables);
  for (const int v : rows_.order) {
    at[v] = table_.is_covariate(v) ? table_.covariate_means[v - table_.items()]
                                   : intercept(v);
    for (const auto& [from, row] : rows_.paths[v])
      at[v] = at[v] + values_[row] * at[from];
    if (rows_.products.count(v) == 0) continue;
    for (const int row : rows_.products.at(v)) {
      const int a = table_.rows[row].column;
      const int b = table_.rows[row].by;
      add_multiple(tangents_[v], values_[row], {{a, at[b]}});
      add_multiple(tangents_[v], values_[row], {{b, at[a]}});
      const Expr product = values_[row] * at[a] * at[b];
      at[v] = at[v] + product;
      tangent_intercepts_[v] = tangent_intercepts_[v] - product;
    }
  }
}

// An item passes its random slopes on to what it predicts, but not its own
// part.
void Moments::add_parts() {
  for (const RandomPart& part : table_.parts) {
    const Weights& own = effects_[part.variable];
    if (!part.is_slope()) {
      add_multiple(effects_[part.target], 1.0, own);
      continue;
    }
    const double at = table_.covariate_means[part.source - table_.items()];
    for (int v = 0; v < table_.variables; ++v) {
      const Expr weight = at * effect(v, part.target);
      if (!weight.is(0.0)) add_multiple(effects_[v], weight, own);
    }
  }
}

Expr Moments::path(int to, int from) const {
  const auto found = rows_.paths[to].find(from);
  const Expr stated =
      found == rows_.paths[to].end() ? Expr(0.0) : values_[found->second];
  const auto tangent = tangents_.find(to);
  return tangent == tangents_.end() ? stated
                                    : stated + weight_of(tangent->second, from);
}

Expr Moments::effect(int on, int of) const {
  return weight_of(effects_[on], of);
}

Expr Moments::intercept(int variable) const {
  const int row = rows_.intercept[variable];
  return (row < 0 ? Expr(0.0) : values_[row]) +
         weight_of(tangent_intercepts_, variable);
}

Expr Moments::origin(int variable) const {
  Expr total;
  for (const auto& [source, weight] : effects_[variable]) {
    total = total + weight * intercept(source);
  }
  return total;
}

Expr Moments::mean(int variable) const {
  Expr total;
  for (const auto& [source, weight] : effects_[variable]) {
    if (rows_.variance[source] < 0) {
      total = total + weight * table_.covariate_means[source - table_.items()];
    } else {
      total = total + weight * intercept(source);
    }
  }
  return total;
}

Weights Moments::products_in(int variable) const {
  Weights weights;
  for (const auto& [v, own] : rows_.products) {
    const Expr reach = effect(variable, v);
    if (reach.is(0.0)) continue;
    for (const int row : own) weights[row] = reach * values_[row];
  }
  return weights;
}

Expr Moments::total_mean(int variable) const {
  Expr total = mean(variable);
  for (const auto& [row, weight] : products_in(variable)) {
    const TableRow& r = table_.rows[row];
    total = total + weight * linear_covariance({r.column, r.by})[entry(1, 0)];
  }
  return total;
}

Expr Moments::log_spread(int variable) const {
  Expr total;
  for (const auto& [covariate, row] : rows_.spreads[variable]) {
    total = total +
            values_[row] * table_.covariate_means[covariate - table_.items()];
  }
  return total;
}

Expr Moments::disturbance_cell(int row, int a, int b) const {
  if (rows_.spreads[a].empty() && rows_.spreads[b].empty()) return values_[row];
  return values_[row] * exp(log_spread(a) + log_spread(b));
}

Weights Moments::disturbance_moments(int variable) const {
  if (rows_.variance[variable] < 0) return {};
  Weights moments = {{variable, disturbance_cell(rows_.variance[variable],
                                                 variable, variable)}};
  for (const auto& [other, row] : rows_.covariances[variable]) {
    moments[other] = disturbance_cell(row, variable, other);
  }
  return moments;
}

Weights Moments::with_disturbances(int variable) const {
  Weights result;
  for (const auto& [source, weight] : effects_[variable]) {
    add_multiple(result, weight, disturbance_moments(source));
  }
  return result;
}

Triangle Moments::covariance(const std::vector<int>& variables) const {
  Triangle result;
  for (std::size_t i = 0; i < variables.size(); ++i) {
    const Weights shared = with_disturbances(variables[i]);
    for (std::size_t j = 0; j <= i; ++j) {
      Expr cell;
      for (const auto& [source, weight] : effects_[variables[j]]) {
        const auto found = shared.find(source);
        if (found != shared.end()) cell = cell + weight * found->second;
      }
      result.push_back(cell);
    }
  }
  return result;
}

Triangle Moments::total_covariance(const std::vector<int>& variables) const {
  Triangle result = linear_covariance(variables);
  if (rows_.products.empty()) return result;
  std::vector<Weights> products;
  std::map<int, int> places;
  std::vector<int> sources;
  for (const int v : variables) {
    for (const auto& term : products.emplace_back(products_in(v))) {
      for (const int source :
           {table_.rows[term.first].column, table_.rows[term.first].by}) {
        if (places.emplace(source, sources.size()).second)
          sources.push_back(source);
      }
    }
  }
  const Triangle among = linear_covariance(sources);
  const auto of = [&](int a, int b) {
    return among[either_entry(places[a], places[b])];
  };
  for (int i = 0; i < static_cast<int>(variables.size()); ++i) {
    for (int j = 0; j <= i; ++j) {
      std::vector<Expr> terms = {result[entry(i, j)]};
      for (const auto& [first, x] : products[i]) {
        for (const auto& [second, y] : products[j]) {
          const TableRow& p = table_.rows[first];
          const TableRow& q = table_.rows[second];
          terms.push_back(x * y *
                          (of(p.column, q.column) * of(p.by, q.by) +
                           of(p.column, q.by) * of(p.by, q.column)));
        }
      }
      result[entry(i, j)] = sum(terms);
    }
  }
  return result;
}

Triangle Moments::linear_covariance(const std::vector<int>& variables) const {
  const int count = table_.covariates();
  Triangle result = covariance(variables);
  std::vector<Weights> effects(variables.size());
  for (int i = 0; count > 0 && i < static_cast<int>(variables.size()); ++i) {
    for (int q = 0; q < count; ++q) {
      const Expr slope = effect(variables[i], table_.items() + q);
      if (!slope.is(0.0)) effects[i][q] = slope * table_.covariate_sds[q];
    }
    std::vector<Expr> with_covariates;
    for (int q = 0; q < count; ++q) {
      std::vector<Expr> terms;
      for (const auto& [r, own] : effects[i]) {
        terms.push_back(table_.covariate_correlations[q * count + r] * own);
      }
      with_covariates.push_back(sum(terms));
    }
    for (int j = 0; j <= i; ++j) {
      std::vector<Expr> terms = {result[entry(i, j)]};
      for (const auto& [q, other] : effects[j])
        terms.push_back(other * with_covariates[q]);
      result[entry(i, j)] = sum(terms);
    }
  }
  return result;
}

Triangle Moments::disturbance_covariance(
    const std::vector<int>& variables) const {
  Triangle result;
  for (std::size_t i = 0; i < variables.size(); ++i) {
    const GroupRows::Links& links = rows_.covariances[variables[i]];
    for (std::size_t j = 0; j < i; ++j) {
      const auto found = links.find(variables[j]);
      result.push_back(
          found == links.end()
              ? Expr(0.0)
              : disturbance_cell(found->second, variables[i], variables[j]));
    }
    const int variance = rows_.variance[variables[i]];
    result.push_back(
        variance < 0 ? Expr(0.0)
                     : disturbance_cell(variance, variables[i], variables[i]));
  }
  return result;
}

std::vector<Moments> group_moments(const Table& table,
                                   const std::vector<GroupRows>& groups,
                                   const RowValues& values) {
  std::vector<Moments> moments;
  moments.reserve(groups.size());
  for (const GroupRows& rows : groups)
    moments.emplace_back(table, rows, values);
  return moments;
}

Standardized standardize(const Triangle& covariance) {
  Standardized result;
  for (int i = 0; i < triangle_side(covariance.size()); ++i) {
    result.sds.push_back(sqrt(covariance[entry(i, i)]));
    for (int j = 0; j < i; ++j) {
      result.correlations.push_back(covariance[entry(i, j)] /
                                    (result.sds[i] * result.sds[j]));
    }
    result.correlations.emplace_back(1.0);
  }
  return result;
}

}  // namespace ogive
