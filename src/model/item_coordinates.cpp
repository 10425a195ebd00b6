#include "model/item_coordinates.h"

#include <algorithm>
#include <cmath>

namespace ogive {
namespace {

// The inputs are the first threshold's z-score and the log gaps in SDs. Below
// a threshold that is already set, they keep under it instead.
void set_ordered(Setter& s, const Moments& moments, int item) {
  const std::vector<int>& rows = moments.rows().thresholds[item];
  const auto is_pending = [&](int row) { return s.pending(row); };
  const auto is_final = [&](int row) { return s.values().is_final(row); };
  const auto first = std::find_if(rows.begin(), rows.end(), is_pending);
  if (first == rows.end()) return;
  const bool scaled = s.is_standardized() ||
                      s.prior(*first).family == "dirichlet" ||
                      s.prior(*first).is_neutral();
  const Expr sd = scaled ? s.sd_of(moments, item) : 1.0;
  for (auto row = first; row != rows.end(); ++row) {
    if (!s.pending(*row)) continue;
    const auto ceiling = std::find_if(row, rows.end(), is_final);
    const bool capped = ceiling != rows.end();
    const bool lowest = row == rows.begin() || !is_final(*(row - 1));
    if (lowest && capped) {
      s.set_scaled(*row, &Setter::positive, 0.0 - sd, s.values()[*ceiling]);
    } else if (lowest) {
      s.set_location(*row, sd, scaled ? moments.mean(item) : 0.0);
    } else if (capped) {
      const Expr half = 0.5 * (s.values()[*ceiling] - s.values()[*(row - 1)]);
      s.set_scaled(*row, &Setter::correlation, half,
                   s.values()[*(row - 1)] + half);
    } else {
      s.set_scaled(*row, &Setter::positive, sd, s.values()[*(row - 1)]);
    }
  }
}

// The inputs are the categories' logits where the linear predictor is at its
// mean, in SDs of the response.
void set_unordered(Setter& s, const Moments& moments, int item) {
  const std::vector<int>& rows = moments.rows().thresholds[item];
  const GroupRows::Links& scores = moments.rows().scores[item];
  for (int k = 0; k < static_cast<int>(rows.size()); ++k) {
    if (!s.pending(rows[k]) || s.set_from_anchor(rows[k])) continue;
    if (!s.is_standardized() && !s.prior(rows[k]).is_neutral()) {
      s.set_location(rows[k], 1.0, 0.0);
    } else if (scores.empty()) {
      s.set_location(rows[k], s.sd_of(moments, item), moments.mean(item));
    } else {
      s.set_location(rows[k], sqrt(moments.disturbance_covariance({item})[0]),
                     s.values()[scores.at(k)] * moments.mean(item));
    }
  }
}

// The inputs are the categories' slopes on the item's first factor, which data
// determine even where the loading is near 0 and the scores are ratios.
void set_scores(Setter& s, const Moments& moments, int item) {
  const GroupRows::Links& paths = moments.rows().paths[item];
  if (moments.rows().scores[item].empty() || paths.empty()) return;
  const auto latent =
      std::find_if(paths.begin(), paths.end(), [&](const auto& path) {
        return s.table().is_latent(path.first) &&
               !s.table().rows[path.second].shrunk;
      });
  const int source = (latent == paths.end() ? paths.begin() : latent)->first;
  const Expr unit = sqrt(moments.disturbance_covariance({item})[0]) /
                    (moments.path(item, source) * s.sd_of(moments, source));
  for (const auto& score : moments.rows().scores[item]) {
    const int row = score.second;
    if (!s.pending(row) || s.set_from_anchor(row)) continue;
    const bool is_free = s.prior(row).is_neutral() && !s.is_constrained(row) &&
                         std::isfinite(unit.value());
    if (is_free) {
      s.add_log_slope(0.5 * log(unit * unit));
      s.set(row, unit * s.heavy_tailed(s.start(row) / unit.value()));
    } else {
      s.set_scaled(
          row,
          s.prior(row).is_positive() ? &Setter::positive : &Setter::any_number,
          1.0);
    }
  }
}

// A new input, mapped onto (0, 1).
Expr share(Setter& s, double target) {
  s.add_log_slope(-std::log(2.0));
  return 0.5 + 0.5 * s.correlation(2.0 * target - 1.0);
}

// The root of a small probability is nearer to normal than its logit.
Expr square_share(Setter& s, double target) {
  const Expr root = share(s, std::sqrt(target));
  s.add_log_slope(log(2.0 * root));
  return root * root;
}

// An asymptote leaves loadings skewed, so their map bends sooner.
constexpr double kLoadingBend = 0.3;

}  // namespace

std::optional<Shares> set_shares_of(Setter& setter, const Moments& start,
                                    int item) {
  const GroupRows::Links& asymptotes = start.rows().asymptotes[item];
  const int cut = start.rows().thresholds[item][0];
  const int guess = asymptotes.begin()->second;
  const int upper = asymptotes.rbegin()->second;
  const bool has_upper = upper != guess;
  const double bottom = setter.start(guess);
  const double top = has_upper ? setter.start(upper) : 1.0;
  const auto is_open = [&](int row) {
    return setter.pending(row) && !setter.is_constrained(row) &&
           setter.prior(row).anchor < 0;
  };
  if (!setter.is_standardized() || !setter.table().equations.empty() ||
      !is_open(cut) || !is_open(guess) || !is_open(upper) || top <= bottom) {
    return std::nullopt;
  }
  const Expr z = (setter.start(cut) - start.mean(item)) /
                 sqrt(start.covariance({item})[0]);
  const double first =
      bottom + (top - bottom) / (1.0 + std::exp(kLogitsPerProbit * z.value()));
  const Expr right = share(setter, first);
  setter.reserve(cut);
  const Expr below = right * (1.0 - square_share(setter, bottom / first));
  setter.add_log_slope(log(right));
  setter.set(guess, right - below);
  Expr above = 1.0 - right;
  if (has_upper) {
    setter.add_log_slope(log(above));
    above = above * (1.0 - square_share(setter, (1.0 - top) / (1.0 - first)));
    setter.set(upper, right + above);
  }
  return Shares{
      below, above,
      kLoadingBend * right * (1.0 - right) * (1.0 / below + 1.0 / above)};
}

void set_own_parameters(Setter& setter, const Moments& moments, int item,
                        const std::optional<Shares>& shares) {
  if (shares) {
    const Expr unit = sqrt(moments.covariance({item})[0]) / kLogitsPerProbit;
    setter.add_log_slope(
        log(unit * (1.0 / shares->above + 1.0 / shares->below)));
    setter.fill(moments.rows().thresholds[item][0],
                moments.mean(item) + unit * log(shares->above / shares->below));
    return;
  }
  for (const auto& asymptote : moments.rows().asymptotes[item]) {
    if (setter.pending(asymptote.second))
      setter.set_scaled(asymptote.second, &Setter::correlation, 0.5, 0.5);
  }
  set_scores(setter, moments, item);
  (is_divided(setter.table().families[item]) ? set_unordered : set_ordered)(
      setter, moments, item);
}

}  // namespace ogive
