#include "model/neutral_priors.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <utility>

#include "model/densities.h"
#include "model/nominal_priors.h"
#include "model/scale_sets.h"

namespace ogive {
namespace {

// With one source, e / sqrt(1 + e^2) is the standardized path, and this makes
// it uniform.
Expr effect_density(const Expr& e) {
  return t_density(e, 0.0, std::sqrt(0.5), 2.0);
}

Expr level_density(const Expr& z) { return t_density(z, 0.0, 2.0, 4.0); }

constexpr double kLogSdSpread = 0.7071067811865476;
constexpr double kMeanSpread = 2.0;
// Of the change in a log SD for one SD of a covariate.
constexpr double kSpreadSlope = 0.5;

Expr mean(const std::vector<Expr>& terms) {
  return sum(terms) / static_cast<double>(terms.size());
}

template <class Range, class Function>
Expr mean_of(const Range& range, Function f) {
  std::vector<Expr> terms;
  terms.reserve(range.size());
  for (const auto& x : range) terms.push_back(f(x));
  return mean(terms);
}

// The density of the differences between independent normals and any one of
// them.
Expr contrast_density(const std::vector<Expr>& values, double sd) {
  if (values.size() < 2) return 0.0;
  const auto count = static_cast<double>(values.size());
  const Expr centre = mean(values);
  std::vector<Expr> terms = {std::log(sd / std::sqrt(count)) + kLogRootTwoPi};
  for (const Expr& x : values) {
    terms.push_back(normal_density(x - centre, 0.0, sd));
  }
  return sum(terms);
}

// A set's variances or means. Each parameter that the set's prior covers counts
// once, and so do all the others together.
struct Contrasts {
  std::map<int, std::vector<Expr>> covered;
  std::vector<Expr> given;

  std::vector<Expr> values() const {
    std::vector<Expr> result;
    result.reserve(covered.size() + 1);
    for (const auto& tie : covered) result.push_back(mean(tie.second));
    if (!given.empty()) result.push_back(mean(given));
    return result;
  }
};

class NeutralTerms {
 public:
  NeutralTerms(const Table& table, const RowValues& values,
               const std::vector<Moments>& groups)
      : table_(table),
        values_(values),
        groups_(groups),
        rows_of_(table.rows_by_parameter()),
        variances_(table.groups,
                   std::vector<std::optional<Expr>>(table.variables)) {
    for (int g = 0; table.has_levels() && g < table.groups; ++g)
      levels_.emplace_back(table, groups[g].rows(), values, Moments::kByLevel);
  }

  Expr total() {
    for (const std::vector<int>& tie : rows_of_) {
      if (row(tie[0]).prior.is_neutral()) add_parameter(tie);
    }
    for (const ScaleSet& set : scale_sets(table_)) {
      add_variances(set);
      add_means(set);
    }
    return sum(terms_);
  }

 private:
  const TableRow& row(int i) const { return table_.rows[i]; }
  GroupVariable target(int i) const { return {row(i).group, row(i).row}; }
  GroupVariable source(int i) const { return {row(i).group, row(i).column}; }
  const GroupRows& rows(GroupVariable x) const {
    return groups_[x.group].rows();
  }

  bool is_neutral(int i) const {
    return i >= 0 && row(i).parameter >= 0 &&
           row(rows_of_[row(i).parameter][0]).prior.is_neutral();
  }

  // Whether a variance or an intercept is scaled by a continuous variable.
  bool has_unit(const std::vector<int>& tie) const {
    return std::any_of(tie.begin(), tie.end(),
                       [&](int i) { return table_.has_unit(row(i).row); });
  }

  bool is_covered(int i) const {
    return is_neutral(i) && !has_unit(rows_of_[row(i).parameter]);
  }

  Expr variance(GroupVariable x) {
    std::optional<Expr>& known = variances_[x.group][x.variable];
    const Moments& own = (levels_.empty() ? groups_ : levels_)[x.group];
    if (!known) known = own.total_covariance({x.variable})[0];
    return *known;
  }

  // At two levels only this is not level by level.
  Expr log_response_sd(GroupVariable x) {
    if (levels_.empty()) return log_sd(x);
    return 0.5 * log(groups_[x.group].total_covariance({x.variable})[0]);
  }

  // Whether a path into a variable has a size that no neutral prior ties to
  // the variable's residual SD.
  bool has_stated_path(GroupVariable x) const {
    const GroupRows::Links& paths = rows(x).paths[x.variable];
    return std::any_of(paths.begin(), paths.end(), [&](const auto& path) {
      const TableRow& r = row(path.second);
      if (r.parameter < 0) return !is_covered(rows(x).variance[path.first]);
      return !is_neutral(path.second) &&
             row(rows_of_[r.parameter][0]).prior.bundle < 0;
    });
  }

  // A constant counts as having an SD of 1.
  Expr log_sd(GroupVariable x) {
    return variance(x).is(0.0) ? 0.0 : 0.5 * log(variance(x));
  }

  Expr log_sample_sd(int variable) const {
    return table_.has_unit(variable) ? std::log(table_.sample_sd(variable))
                                     : 0.0;
  }

  // A random part may well have no variance. Its unit moves its target by one
  // residual SD.
  Expr log_part_unit(int group, const RandomPart& part) {
    const Expr unit = log_residual_sd({group, part.target});
    if (!part.is_slope()) return unit;
    return unit - std::log(table_.covariate_sds[part.source - table_.items()]);
  }

  Expr log_spread(GroupVariable x) const {
    return groups_[x.group].log_spread(x.variable);
  }

  // What products add to a path where the covariates are at their means.
  Expr moderation_of(int i) const {
    const TableRow& r = row(i);
    if (rows(target(i)).products.count(r.row) == 0) return 0.0;
    return groups_[r.group].path(r.row, r.column) - values_[i];
  }

  // A variable without a residual is measured by what else sets its scale.
  Expr log_residual_sd(GroupVariable x) {
    Expr square = values_[rows(x).variance[x.variable]];
    if (!square.is(0.0)) return 0.5 * log(square) + log_spread(x);
    if (table_.has_unit(x.variable)) return log_sample_sd(x.variable);
    for (const auto& path : rows(x).paths[x.variable]) {
      const TableRow& r = row(path.second);
      if (r.parameter >= 0) continue;
      square = square + r.value * r.value * variance(source(path.second));
    }
    return square.is(0.0) ? log_sd(x) : 0.5 * log(square);
  }

  // The log of what turns a path into its effect in residual SDs. Within a
  // feedback loop a source's SD can vanish as the paths grow, so its residual
  // stands for it.
  Expr log_gain(int i) {
    const TableRow& r = row(i);
    if (const RandomPart* part = table_.part_of(r.row))
      return log_sd(source(i)) - log_part_unit(r.group, *part);
    const bool loops = !groups_[r.group].effect(r.column, r.row).is(0.0);
    return (loops ? log_residual_sd(source(i)) : log_sd(source(i))) -
           log_residual_sd(target(i));
  }

  // Under the delta parameterization the paths into an item also shrink its
  // residual. This is one path's share of what that adds to the log Jacobian of
  // their effects.
  Expr log_stretch(int i) const {
    const GroupRows& own = rows(target(i));
    const int scale = own.scale[row(i).row];
    if (scale < 0 || own.variance[row(i).column] < 0) return 0.0;
    const GroupRows::Links& paths = own.paths[row(i).row];
    const auto sources = std::count_if(
        paths.begin(), paths.end(),
        [&](const auto& path) { return own.variance[path.first] >= 0; });
    const Expr share =
        values_[own.variance[row(i).row]] * values_[scale] * values_[scale];
    return log(share) / -static_cast<double>(sources);
  }

  void add_parameter(const std::vector<int>& tie) {
    const TableRow& first = row(tie[0]);
    const Expr& value = values_[tie[0]];
    const auto pooled = [&](auto f) { return mean_of(tie, f); };
    const auto implied_mean = [&](int i) {
      return groups_[row(i).group].mean(table_.whole_of(row(i).row));
    };
    const auto sample_unit = [&](int i) { return log_sample_sd(row(i).row); };
    if (first.kind == RowKind::kPath) {
      const Expr gain = pooled([&](int i) { return log_gain(i); });
      const Expr path = value + pooled([&](int i) { return moderation_of(i); });
      terms_.push_back(effect_density(path * exp(gain)) + gain +
                       pooled([&](int i) { return log_stretch(i); }));
    } else if (first.kind == RowKind::kProduct) {
      const Expr gain = pooled([&](int i) {
        return log_gain(i) + log_sd({row(i).group, row(i).by});
      });
      terms_.push_back(effect_density(value * exp(gain)) + gain);
    } else if (first.kind == RowKind::kSpread) {
      const double sd = table_.covariate_sds[first.column - table_.items()];
      terms_.push_back(normal_density(value, 0.0, kSpreadSlope / sd));
    } else if (first.is_own() &&
               table_.families[first.row] == Family::kNominal) {
      terms_.push_back(nominal_log_prior(table_, groups_[first.group], tie[0]));
    } else if (first.kind == RowKind::kScale) {
      terms_.push_back(normal_density(log(value), 0.0, 1.0) - log(value));
    } else if (first.kind == RowKind::kThreshold) {
      // Ordered standard normals make the categories' shares uniform.
      const Expr unit =
          pooled([&](int i) { return log_response_sd(target(i)); });
      const Expr z = (value - pooled(implied_mean)) / exp(unit);
      const bool ordered = table_.follows_threshold(first);
      terms_.push_back(normal_density(z, 0.0, 1.0) - unit +
                       (ordered ? std::log(first.column + 1.0) : 0.0));
    } else if (first.is_variance()) {
      terms_.push_back(0.0 - log(2.0 * value));
      if (const RandomPart* part = table_.part_of(first.row)) {
        const Expr size = 0.5 * log(value) - log_part_unit(first.group, *part);
        terms_.push_back(effect_density(exp(size)) + size + std::log(2.0));
        return;
      }
      if (!has_unit(tie)) return;
      const Expr spread = pooled([&](int i) { return log_spread(target(i)); });
      terms_.push_back(normal_density(
          0.5 * log(value) + spread - pooled(sample_unit), 0.0, 1.0));
    } else if (first.kind == RowKind::kCovariance) {
      const Expr unit = pooled([&](int i) {
        return log_residual_sd(target(i)) + log_residual_sd(source(i)) -
               log_spread(target(i)) - log_spread(source(i));
      });
      terms_.push_back((first.prior.block < 0 ? -std::log(2.0) : 0.0) - unit);
    } else if (has_unit(tie)) {
      add_level(pooled([&](int i) { return implied_mean(i) - row(i).prior.a; }),
                pooled(sample_unit));
    }
  }

  void add_level(const Expr& deviation, const Expr& log_unit) {
    terms_.push_back(level_density(deviation / exp(log_unit)) - log_unit);
  }

  void add_variances(const ScaleSet& set) {
    Contrasts log_sds;
    for (const GroupVariable& x : set.members) {
      const int i = rows(x).variance[x.variable];
      if (row(i).is_absent()) continue;
      (is_covered(i) ? log_sds.covered[row(i).parameter] : log_sds.given)
          .push_back(log_residual_sd(x));
    }
    terms_.push_back(contrast_density(log_sds.values(), kLogSdSpread));
    if (log_sds.given.empty()) add_common_scale(set, !log_sds.covered.empty());
  }

  // The scale that no variance sets belongs to the fixed paths, as one tie.
  void add_common_scale(const ScaleSet& set, bool has_residuals) {
    bool follows_paths = false;
    for (const GroupVariable& x : set.members) {
      for (const auto& path : rows(x).paths[x.variable]) {
        follows_paths = follows_paths || is_neutral(path.second);
      }
    }
    std::vector<Expr> log_effects;
    std::vector<Expr> log_stretches;
    for (const int i : set.paths) {
      if (row(i).parameter >= 0 || variance(source(i)).is(0.0)) continue;
      Expr gain = log_gain(i);
      // Nothing else would keep that residual from vanishing.
      if (has_residuals && has_stated_path(source(i)) &&
          is_covered(rows(source(i)).variance[row(i).column])) {
        gain = gain + log_residual_sd(source(i)) - log_sd(source(i));
      }
      log_effects.push_back(std::log(std::abs(row(i).value)) + gain);
      log_stretches.push_back(log_stretch(i));
    }
    if (!log_effects.empty()) {
      const Expr log_effect = mean(log_effects);
      terms_.push_back(effect_density(exp(log_effect)) + log_effect +
                       std::log(2.0) + mean(log_stretches));
    } else if (has_residuals || follows_paths) {
      const Expr level =
          mean_of(set.members, [&](GroupVariable x) { return log_sd(x); });
      terms_.push_back(normal_density(level, 0.0, 1.0));
    }
  }

  // The log of the shift in the set's means that moves what they bear on by one
  // SD. A factor's own SD will not do: a slope's may be 0.
  Expr log_shift(const ScaleSet& set, const std::vector<int>& paths) {
    std::vector<Expr> squares;
    for (const GroupVariable& x : set.members) {
      if (table_.is_item(x.variable)) squares.push_back(1.0 / variance(x));
    }
    for (const int i : paths) {
      if (table_.is_item(row(i).column)) continue;
      const RandomPart* part = table_.part_of(row(i).row);
      const Expr unit = part ? log_part_unit(row(i).group, *part)
                        : table_.has_unit(row(i).row)
                            ? log_sample_sd(row(i).row)
                            : log_sd(target(i));
      squares.push_back(values_[i] * values_[i] / exp(2.0 * unit));
    }
    return squares.empty() ? 0.0 : -0.5 * log(mean(squares));
  }

  void add_means(const ScaleSet& set) {
    Contrasts means;
    std::vector<Expr> centres;
    for (const GroupVariable& x : set.members) {
      const int i = rows(x).intercept[x.variable];
      (is_covered(i) ? means.covered[row(i).parameter] : means.given)
          .push_back(groups_[x.group].mean(x.variable));
      if (is_covered(i)) centres.emplace_back(row(i).prior.a);
    }
    if (means.covered.empty()) return;
    const Expr unit = log_shift(set, set.paths);
    std::vector<Expr> scores = means.values();
    for (Expr& score : scores) score = score / exp(unit);
    terms_.push_back(contrast_density(scores, kMeanSpread) -
                     static_cast<double>(scores.size() - 1) * unit);
    if (!means.given.empty()) return;

    // The origin that no mean sets belongs to the fixed intercepts.
    std::vector<int> anchors;
    for (const int i : set.paths) {
      const int intercept = rows(target(i)).intercept[row(i).row];
      if (intercept < 0 || row(intercept).parameter < 0) anchors.push_back(i);
    }
    add_level(mean(means.values()) - mean(centres),
              anchors.empty() ? unit : log_shift(set, anchors));
  }

  const Table& table_;
  const RowValues& values_;
  const std::vector<Moments>& groups_;
  std::vector<Moments> levels_;  // the same level by level, if there are two
  std::vector<std::vector<int>> rows_of_;
  std::vector<std::vector<std::optional<Expr>>> variances_;
  std::vector<Expr> terms_;
};

}  // namespace

Expr neutral_log_prior(const Table& table, const RowValues& values,
                       const std::vector<Moments>& groups) {
  if (!table.has_neutral_prior()) return 0.0;
  return NeutralTerms(table, values, groups).total();
}

}  // namespace ogive
