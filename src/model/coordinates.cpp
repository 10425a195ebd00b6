#include "model/coordinates.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "model/arithmetic.h"
#include "model/item_coordinates.h"
#include "model/known_variances.h"
#include "model/variance_map.h"

namespace ogive {
namespace {

// How many paths leave each variable, and whether any of them is free.
struct Reach {
  int paths = 0;
  bool any_free = false;
};

std::vector<Reach> reach_of(const Table& table, const GroupRows& rows) {
  std::vector<Reach> reach(table.variables);
  for (const GroupRows::Links& links : rows.paths) {
    for (const auto& [source, row] : links) {
      if (!table.rows[row].shrunk) ++reach[source].paths;
      if (table.rows[row].parameter >= 0) reach[source].any_free = true;
    }
  }
  return reach;
}

// Pairs of a source and a row, for the paths that are not shrunk.
std::vector<std::pair<int, int>> narrowest_first(
    const Table& table, const GroupRows::Links& links,
    const std::vector<Reach>& reach) {
  std::vector<std::pair<int, int>> paths;
  for (const auto& link : links) {
    if (!table.rows[link.second].shrunk) paths.emplace_back(link);
  }
  std::stable_sort(paths.begin(), paths.end(), [&](auto a, auto b) {
    return reach[a.first].paths < reach[b.first].paths;
  });
  return paths;
}

// Goes through a table's groups, and in each from the variances to the items.
class Mapper : public Setter {
 public:
  // `units` are as for an Assignment.
  Mapper(const Table& table, Graph& graph, Coordinates coordinates,
         Bounds bounds, std::vector<double> units = {})
      : Setter(table, graph, coordinates == Coordinates::kStandardized,
               std::move(bounds), std::move(units)),
        coordinates_(coordinates) {}

  Mapping map(const std::vector<GroupRows>& groups) {
    if (table_.delta) {
      for (const GroupRows& rows : groups) defer_scales(rows);
    }
    if (coordinates_ == Coordinates::kNatural) {
      set_naturally();
    } else {
      shrinkage_ = Shrinkage(table_, groups, graph_);
      for (const GroupRows& rows : groups) set_group(rows);
    }
    if (table_.delta) {
      for (const GroupRows& rows : groups) values_.derive_scales(rows);
    }
    for (const int row : exchanged_) {
      log_slopes_.push_back(3.0 * log(values_[row]) - std::log(2.0));
    }
    log_slopes_.push_back(shrinkage_.log_density(values_.values()));
    return {values_.values(), sum(log_slopes_), shrinkage_.inputs(), set_rows_};
  }

 private:
  void set_naturally() {
    for (const std::vector<int>& rows : table_.rows_by_parameter()) {
      const Expr input = graph_.input(start(rows[0]));
      set_rows_.push_back(rows[0]);
      if (pending(rows[0])) values_.set(rows[0], input);
    }
  }

  void set_group(const GroupRows& rows) {
    const std::vector<Reach> reach = reach_of(table_, rows);
    errors_ = vanishing_errors(rows, reach);
    sds_.assign(table_.variables, 1.0);
    stretches_ = spreads_ = sds_;
    means_.assign(table_.variables, 0.0);
    set_spreads(rows);
    const auto shares = set_asymptotes(rows);
    set_variances(rows, false);
    set_paths(rows, reach, false);
    if (table_.has_levels()) set_between(rows, reach);
    for (const auto& block : rows.blocks) set_block(rows, block);
    set_covariances(rows);
    if (table_.delta && is_settled(rows, false)) values_.derive_scales(rows);
    settled_ = is_settled(rows, true);
    const Moments moments(table_, rows, values_.values());
    for (const bool between : {false, true}) {
      for (const int v : rows.order) {
        if (table_.is_between(v) == between) set_intercept(moments, v);
      }
    }
    // The tangents of products move with the intercepts.
    const Moments located = rows.products.empty()
                                ? moments
                                : Moments(table_, rows, values_.values());
    for (int j = 0; j < table_.items(); ++j)
      set_own_parameters(*this, located, j, shares[j]);
  }

  // An ordinal item's part is in units that grow with its SD within clusters,
  // as its thresholds are. Paths that are tied across levels are set by now,
  // and no longer keep their source's variance from vanishing.
  void set_between(const GroupRows& rows, std::vector<Reach> reach) {
    for (const RandomPart& part : table_.parts) {
      if (part.is_slope() || !table_.is_ordinal(part.target)) continue;
      const Expr& sd = sds_[part.target];
      stretches_[part.variable] = sd / constant_unit(sd.value());
    }
    for (Reach& own : reach) own.any_free = false;
    for (const GroupRows::Links& links : rows.paths) {
      for (const auto& [source, row] : links)
        reach[source].any_free = reach[source].any_free || pending(row);
    }
    errors_ = vanishing_errors(rows, reach);
    set_variances(rows, true);
    set_paths(rows, reach, true);
  }

  // As under neutral priors.
  Expr part_unit(const GroupRows& rows, const RandomPart& part) const {
    const Expr& variance = values_[rows.variance[part.target]];
    const Expr sd = variance.is(0.0) ? 1.0 : sqrt(variance);
    if (!part.is_slope()) return sd;
    return sd / table_.covariate_sds[part.source - table_.items()];
  }

  // An item's residual variance follows from its scale factor. But where that
  // factor is free of all constraints the variance takes its input, since it
  // then stays positive by itself.
  void defer_scales(const GroupRows& rows) {
    for (int j = 0; j < table_.items(); ++j) {
      const int row = rows.scale[j];
      if (row < 0) continue;
      const bool exchanges = coordinates_ != Coordinates::kNatural &&
                             pending(row) && values_.tie(row).size() == 1 &&
                             !constrained_[table_.rows[row].parameter];
      if (exchanges) exchanged_.push_back(row);
      values_.defer(exchanges ? row : rows.variance[j]);
    }
  }

  // Whether all that bears on a group's covariances is final, with or without
  // what derive_scales() sets.
  bool is_settled(const GroupRows& rows, bool with_scales) const {
    const auto are_final = [&](const GroupRows::Links& links) {
      return std::all_of(links.begin(), links.end(), [&](const auto& link) {
        return values_.is_final(link.second);
      });
    };
    for (int v = 0; v < table_.variables; ++v) {
      if (rows.variance[v] < 0) continue;
      const bool has_variance = values_.is_final(rows.variance[v]) ||
                                (!with_scales && has_total(rows, v));
      if (!has_variance || !are_final(rows.paths[v]) ||
          !are_final(rows.covariances[v])) {
        return false;
      }
    }
    return true;
  }

  // Whether an item's variance, given the covariates, is known from its scale.
  bool has_total(const GroupRows& rows, int v) const {
    return rows.scale[v] >= 0 && values_.is_final(rows.scale[v]);
  }

  // The error variance of each variable whose own variance may well be 0, and
  // otherwise 0. A prior on a precision rules that out. So do free paths from a
  // variable without sources, whose variance is their unit.
  std::vector<double> vanishing_errors(const GroupRows& rows,
                                       const std::vector<Reach>& reach) {
    std::vector<double> errors = error_variances(table_, rows);
    for (int v = 0; v < table_.variables; ++v) {
      const int row = rows.variance[v];
      const bool may_vanish = standardized_ && !table_.is_ordinal(v) &&
                              row >= 0 && table_.rows[row].parameter >= 0 &&
                              prior(row).power > 0.0 &&
                              !(rows.paths[v].empty() && reach[v].any_free);
      const double ratio = may_vanish ? errors[v] / start(row) : 0.0;
      errors[v] = constant_unit(ratio > 1e-3 && ratio < 1e6 ? errors[v] : 0.0);
    }
    return errors;
  }

  // The inputs are the slopes on standardized covariates. All else is then
  // measured where the covariates are at their means, so that uncentred ones do
  // no harm.
  void set_spreads(const GroupRows& rows) {
    for (int v = 0; v < table_.variables; ++v) {
      if (rows.spreads[v].empty()) continue;
      Expr total;
      for (const auto& [covariate, row] : rows.spreads[v]) {
        const int q = covariate - table_.items();
        if (pending(row))
          set_path(row, &Setter::any_number, 1.0 / table_.covariate_sds[q]);
        total = total + values_[row] * table_.covariate_means[q];
      }
      spreads_[v] = exp(total);
      if (!pending(rows.variance[v])) stretches_[v] = spreads_[v];
    }
  }

  std::vector<std::optional<Shares>> set_asymptotes(const GroupRows& rows) {
    std::vector<std::optional<Shares>> shares(table_.items());
    if (std::count(table_.families.begin(), table_.families.end(),
                   Family::kAsymptotic) == 0)
      return shares;
    RowValues first;
    for (const TableRow& row : table_.rows) first.emplace_back(row.value);
    const Moments start(table_, rows, first);
    for (int j = 0; j < table_.items(); ++j) {
      if (rows.asymptotes[j].empty()) continue;
      const auto& own = shares[j] = set_shares_of(*this, start, j);
      if (own) stretches_[j] = stretches_[j] * own->stretch;
    }
    return shares;
  }

  // Sets the products in a variable's equation, and gives what they add to its
  // paths there.
  Weights set_products(const GroupRows& rows, int v, const Expr& unit) {
    Weights tangents;
    if (rows.products.count(v) == 0) return tangents;
    for (const int row : rows.products.at(v)) {
      const int a = table_.rows[row].column;
      const int b = table_.rows[row].by;
      if (pending(row)) {
        const Expr own = unit / (sds_[a] * sds_[b]);
        if (prior(row).is_neutral()) {
          set_scaled(row, &Setter::heavy_tailed, own);
        } else {
          set_path(row, &Setter::any_number, own);
        }
      }
      add_multiple(tangents, values_[row], {{a, means_[b]}});
      add_multiple(tangents, values_[row], {{b, means_[a]}});
      means_[v] = means_[v] + values_[row] * means_[a] * means_[b];
    }
    return tangents;
  }

  // Completes a variable's mean, with its intercept as at the start.
  void find_mean(const GroupRows& rows, int v) {
    if (rows.intercept[v] >= 0)
      means_[v] = means_[v] + constant_unit(start(rows.intercept[v]));
    for (const auto& [source, row] : rows.paths[v])
      means_[v] = means_[v] + values_[row] * means_[source];
  }

  // The inputs are log SDs, for the variances that have no error variance.
  void set_variances(const GroupRows& rows, bool between) {
    for (const int row : rows.scale) {
      if (pending(row)) set_scaled(row, &Setter::positive, 1.0);
    }
    for (int v = 0; v < table_.variables; ++v) {
      const int row = rows.variance[v];
      if (!pending(row) || table_.is_between(v) != between) continue;
      Limits range = range_of(row);
      if (table_.delta) cap_by_markers(rows, v, range);
      if (!range.is_open()) {
        set_bounded_variance(row, range);
      } else if (errors_[v] > 0.0) {
        // Most variances of level 2 are near 0, and with the usual bend the
        // shoulders there would double the steps of a trajectory.
        const VarianceMap map(persons(row) * (between ? 5.0 : 1.0));
        const Expr error = errors_[v] * stretches_[v] * stretches_[v] /
                           (spreads_[v] * spreads_[v]);
        const auto image =
            map(graph_.input(map.inverse(start(row) / error.value())));
        log_slopes_.push_back(image.log_slope + log(error));
        set(row, error * image.ratio);
      } else {
        const RandomPart* part = table_.part_of(v);
        const Expr unit =
            part && !standardized_ ? part_unit(rows, *part) : 1.0 / spreads_[v];
        const Expr sd = unit * positive(std::sqrt(start(row)) / unit.value());
        log_slopes_.push_back(log(2.0 * sd * unit));
        set(row, sd * sd);
      }
    }
  }

  void set_bounded_variance(int row, Limits range) {
    if (range.lower) range.lower = log(max(*range.lower, 1e-100));
    if (range.upper) range.upper = log(*range.upper);
    const Squeeze squeeze(range, 2.0 * softness(row));
    const Expr x =
        2.0 * any_number(0.5 * squeeze.inverse(std::log(start(row))));
    log_slopes_.push_back(squeeze.log_slope(x) + squeeze(x) + std::log(2.0));
    set(row, exp(squeeze(x)));
  }

  // A fixed loading must leave its item some of the variance that its scale
  // factor allows.
  void cap_by_markers(const GroupRows& rows, int v, Limits& range) const {
    for (int j = 0; j < table_.items(); ++j) {
      if (!has_total(rows, j) || rows.paths[j].count(v) == 0) continue;
      const int row = rows.paths[j].at(v);
      if (table_.rows[row].parameter < 0 && random_sources(rows, v).empty() &&
          random_sources(rows, j).size() == 1 &&
          rows.covariances[j].count(v) == 0) {
        const Expr most = 1.0 / (start(row) * values_[rows.scale[j]]);
        range.cap(most * most);
      }
    }
  }

  // The SD that a variable would have at the start if its sources were
  // uncorrelated.
  double starting_sd(const GroupRows& rows, int v,
                     const std::vector<Expr>& sds) const {
    double variance = start(rows.variance[v]);
    if (table_.part_of(v) != nullptr) variance += errors_[v];
    for (const auto& [source, row] : rows.paths[v]) {
      variance += std::pow(start(row) * sds[source].value(), 2);
    }
    return variance > 0.0 ? std::sqrt(variance) : 1.0;
  }

  // A path is measured by its effect, path times the SD of its source. An
  // ordinal item's effects go through asinh, which shortens their long tails.
  // Each is in SDs of the residual and of the effects of narrower sources: data
  // tell those apart worst, and a broad factor's share of the whole best.
  // Shrunk paths come last, and add nothing to speak of to the SD.
  void set_paths(const GroupRows& rows, const std::vector<Reach>& reach,
                 bool between) {
    std::vector<Expr>& sds = sds_;
    KnownVariances known(rows, values_);
    for (const int v : rows.order) {
      if (rows.variance[v] < 0) {
        sds[v] = table_.covariate_sds[v - table_.items()];
        means_[v] = table_.covariate_means[v - table_.items()];
        continue;
      }
      if (table_.is_between(v) != between) continue;
      if (has_total(rows, v) && !values_.is_final(rows.variance[v])) {
        set_shares(rows, v, sds, known);
        continue;
      }
      const bool ordinal = table_.is_ordinal(v);
      const double unit =
          ordinal ? (table_.families[v] == Family::kNormal ? 1.0 : kLogisticSd)
                  : constant_unit(starting_sd(rows, v, sds));
      const Expr residual =
          values_[rows.variance[v]] * spreads_[v] * spreads_[v];
      const RandomPart* part = table_.part_of(v);
      // A neutral prior gives such tails to effects in residual SDs, and data
      // shorten them only where something else sets the variable's scale.
      const bool in_residual_sds =
          (!residual.is(0.0) || part != nullptr) &&
          (!standardized_ ||
           (table_.is_latent(v) && values_[rows.variance[v]].is_constant() &&
            part == nullptr));
      const bool nested = ordinal && !residual.is(0.0);
      Expr variance = residual;
      const auto paths = narrowest_first(table_, rows.paths[v], reach);
      const Weights tangents = set_products(
          rows, v, in_residual_sds ? sqrt(residual) : unit * stretches_[v]);
      for (const auto& [source, row] : paths) {
        const Expr offset = 0.0 - weight_of(tangents, source);
        if (pending(row) && in_residual_sds &&
            (prior(row).is_neutral() || prior(row).bundle >= 0)) {
          set_scaled(
              row, &Setter::heavy_tailed,
              (part ? part_unit(rows, *part) : sqrt(residual)) / sds[source],
              offset);
        }
        if (pending(row)) {
          const Expr scale =
              unit * stretches_[v] * (nested ? sqrt(variance / residual) : 1.0);
          set_path(row, map_of_effect(v, source, paths),
                   scale / floored(sds[source], row, unit), offset);
        }
        const Expr effect = (values_[row] - offset) * sds[source];
        variance = variance + effect * effect;
      }
      if (variance.value() > 0.0) sds[v] = sqrt(variance);
      for (const auto& [source, row] : rows.paths[v]) {
        if (!pending(row)) continue;
        set_path(row, &Setter::any_number,
                 (ordinal ? sds[v] : unit) / floored(sds[source], row, unit));
      }
      if (!rows.products.empty()) find_mean(rows, v);
      if (table_.delta && values_.is_final(rows.variance[v])) {
        const auto explained = known.explained(v);
        if (explained) known.set(v, residual + *explained);
      }
    }
  }

  // The paths into an item whose SD is known. That from a lone source is a
  // correlation. Several are kept within the SD only by rejection.
  void set_shares(const GroupRows& rows, int v, std::vector<Expr>& sds,
                  KnownVariances& known) {
    sds[v] = 1.0 / values_[rows.scale[v]];
    known.set(v, sds[v] * sds[v]);
    const auto lone = known.of_source(v);
    for (const auto& [source, row] : rows.paths[v]) {
      if (!pending(row)) continue;
      if (lone && lone->value() > 0.0 && rows.variance[source] >= 0 &&
          prior(row).anchor < 0 && !prior(row).is_positive()) {
        set_scaled(row, &Setter::correlation, sds[v] / sqrt(*lone));
      } else {
        set_path(row, &Setter::any_number, sds[v] / sds[source]);
      }
    }
    const auto explained = known.explained(v);
    if (explained) values_.set(rows.variance[v], sds[v] * sds[v] - *explained);
  }

  // The narrower of an item's factors can take up nearly all its residual at
  // little cost in fit, until the prior objects.
  Map map_of_effect(int v, int source,
                    const std::vector<std::pair<int, int>>& paths) const {
    if (!table_.is_ordinal(v)) return &Setter::any_number;
    const bool narrower = paths.size() > 1 && source == paths[0].first &&
                          table_.is_latent(source) &&
                          table_.is_latent(paths.back().first);
    return narrower ? &Setter::flat_tailed : &Setter::heavy_tailed;
  }

  // Where a source's SD vanishes the prior alone holds its paths, and their
  // effects would form a funnel. The floor is the SD at which the prior's
  // effects are as large as those that data cannot tell from 0.
  Expr floored(const Expr& sd, int row, double unit) const {
    const Prior& p = prior(row);
    if (sd.is_constant() || (p.family != "normal" && p.family != "student_t"))
      return sd;
    const double floor = unit * std::pow(persons(row), -0.25) / p.b;
    return sqrt(sd * sd + floor * floor);
  }

  // The unit of a row whose prior's SD is learned. The data's error is a little
  // over 1 / sqrt(persons) units.
  Expr pooled_unit(int row, const Expr& unit) const {
    const TableRow& r = table_.rows[row];
    if (standardized_)
      return shrinkage_.narrowed(r.parameter, unit,
                                 1.5 / std::sqrt(persons(row)));
    return r.kind == RowKind::kCovariance
               ? shrinkage_.narrowed(r.parameter, 1.0, 1.0)
               : shrinkage_.sd(r.parameter);
  }

  void set_path(int row, Map map, const Expr& unit, const Expr& offset = 0.0) {
    if (set_from_anchor(row)) return;
    if (prior(row).pool >= 0)
      return set_scaled(row, &Setter::any_number, pooled_unit(row, unit));
    if (prior(row).is_positive()) {
      set_scaled(row, &Setter::positive, standardized_ ? unit : 1.0);
    } else if (!standardized_) {
      set_location(row, 1.0, 0.0);
    } else {
      set_scaled(row, map, unit, offset);
    }
  }

  Expr sd_product(const GroupRows& rows, int a, int b) const {
    return sqrt(values_[rows.variance[a]] * values_[rows.variance[b]]);
  }

  // Data determine a correlation as the errors attenuate it, until a variance
  // is so small that the prior takes over.
  Expr attenuation(const GroupRows& rows, int a, int b) const {
    Expr reliability = 1.0;
    for (const int v : {a, b}) {
      const Expr& variance = values_[rows.variance[v]];
      if (errors_[v] > 0.0)
        reliability = reliability * variance / (variance + errors_[v]);
    }
    if (reliability.is_constant()) return 1.0;
    return sqrt(reliability + 4.0 / persons(rows.variance[a]));
  }

  // Whether a block's variances are final, and its covariances unconstrained.
  bool is_plain(const GroupRows& rows, const std::vector<int>& block) const {
    for (const int a : block) {
      if (!values_.is_final(rows.variance[a])) return false;
      for (const int b : block) {
        if (b != a && is_constrained(rows.covariances[a].at(b))) return false;
      }
    }
    return true;
  }

  // The inputs are the partial correlations of each variable with an earlier
  // one, given those before that; any values make a positive definite block.
  void set_block(const GroupRows& rows, const std::vector<int>& block) {
    if (!is_plain(rows, block)) return;
    const int side = static_cast<int>(block.size());
    Triangle factor(entry(side, 0));
    for (int i = 0; i < side; ++i) {
      Expr unexplained = 1.0;
      for (int j = 0; j < i; ++j) {
        const int row = rows.covariances[block[i]].at(block[j]);
        Expr explained;
        for (int k = 0; k < j; ++k) {
          explained = explained + factor[entry(i, k)] * factor[entry(j, k)];
        }
        const Expr sds = sd_product(rows, block[i], block[j]);
        const Expr reach = unexplained * factor[entry(j, j)];
        const Expr partial = attenuated(
            (start(row) / sds.value() - explained.value()) / reach.value(),
            attenuation(rows, block[i], block[j]));
        log_slopes_.push_back(log(sds * reach));
        set(row, sds * (explained + reach * partial));
        factor[entry(i, j)] = unexplained * partial;
        unexplained = unexplained * sqrt(1.0 - partial * partial);
      }
      factor[entry(i, i)] = unexplained;
    }
  }

  void set_covariances(const GroupRows& rows) {
    for (int a = 0; a < table_.variables; ++a) {
      for (const auto& [b, row] : rows.covariances[a]) {
        if (!pending(row)) continue;
        const Expr sds = sd_product(rows, a, b);
        if (!values_.is_final(rows.variance[a]) ||
            !values_.is_final(rows.variance[b])) {
          set_scaled(row, &Setter::any_number, sds);
        } else if (is_constrained(row)) {
          set_scaled(row, &Setter::correlation, sds);
        } else {
          log_slopes_.push_back(log(sds));
          Expr weakening = attenuation(rows, a, b);
          if (prior(row).pool >= 0)
            weakening = 1.0 / pooled_unit(row, 1.0 / weakening);
          set(row, sds * attenuated(start(row) / sds.value(), weakening));
        }
      }
    }
  }

  // The input is the variable's mean, so uncentred sources do no harm.
  void set_intercept(const Moments& moments, int v) {
    const int row = moments.rows().intercept[v];
    if (!pending(row) || set_from_anchor(row)) return;
    if (prior(row).is_positive())
      return set_scaled(row, &Setter::positive, 1.0);
    if (prior(row).pool >= 0)
      return set_path(row, &Setter::any_number,
                      constant_unit(sd_of(moments, v).value()));
    if (!standardized_ && !prior(row).is_neutral())
      return set_location(row, 1.0, 0.0);
    const Expr sd = sd_of(moments, v);
    const Expr offset = 0.0 - moments.mean(table_.whole_of(v));
    if (standardized_)
      return set_location(row, constant_unit(sd.value()), offset);
    set_scaled(row, &Setter::heavy_tailed,
               table_.has_unit(v) ? table_.sample_sd(v) : sd,
               offset + prior(row).a);
  }

  Coordinates coordinates_;
  Shrinkage shrinkage_;
  std::vector<int> exchanged_;   // the scale factors that have no input
  std::vector<double> errors_;   // of the current group's variables
  std::vector<Expr> sds_;        // the same, with uncorrelated sources
  std::vector<Expr> stretches_;  // the same: what multiplies their units
  std::vector<Expr> spreads_;    // the same: see Moments::log_spread()
  std::vector<Expr> means_;      // the same, roughly, if there are products
};

// A trial shows the order of the parameters, on which ranges have no bearing.
Bounds bounds_of(Coordinates coordinates, const Table& table,
                 const std::vector<GroupRows>& groups) {
  if (table.bounds.empty() || coordinates == Coordinates::kNatural) return {};
  Graph trial;
  return {table, Mapper(table, trial, coordinates, {}).map(groups).rows};
}

}  // namespace

Mapping map_coordinates(Coordinates coordinates, const Table& table,
                        const std::vector<GroupRows>& groups, Graph& graph) {
  return Mapper(table, graph, coordinates,
                bounds_of(coordinates, table, groups))
      .map(groups);
}

std::vector<double> coordinates_of(Coordinates coordinates, const Table& table,
                                   const Table& moved) {
  const std::vector<GroupRows> groups = group_rows(table);
  const Bounds bounds = bounds_of(coordinates, table, groups);
  Graph first;
  Mapper mapper(table, first, coordinates, bounds);
  mapper.map(groups);
  Graph second;
  Mapper(moved, second, coordinates, bounds, mapper.units()).map(groups);
  std::vector<double> inputs;
  for (const Node& node : second.nodes()) {
    if (node.op == Op::kInput) inputs.push_back(node.value);
  }
  return inputs;
}

}  // namespace ogive
