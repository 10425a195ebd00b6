#include "model/item_coordinates.h"

#include <algorithm>
#include <cmath>

namespace ogive {
namespace {

// The logistic function at this multiple of z is close to the normal one at z.
constexpr double kLogitsPerProbit = 1.7;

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

// Data determine the share of right answers, in which the threshold and the
// asymptotes trade off along a curve. So the inputs are about that share, and
// how far the asymptotes are from it. Tells whether the rows allow that.
bool set_by_share(Setter& s, const Moments& moments, int item) {
  const int cut = moments.rows().thresholds[item][0];
  const GroupRows::Links& asymptotes = moments.rows().asymptotes[item];
  const auto is_open = [&](int row) {
    return s.pending(row) && !s.is_constrained(row) && s.prior(row).anchor < 0;
  };
  const bool has_upper = asymptotes.size() > 1;
  const int guess = asymptotes.begin()->second;
  const int upper = asymptotes.rbegin()->second;
  const double top = has_upper ? s.start(upper) : 1.0;
  if (!s.is_standardized() || !is_open(cut) || !is_open(guess) || !is_open(upper) || top <= s.start(guess)) return false;
  const Expr unit = s.sd_of(moments, item) / kLogitsPerProbit;
  const Expr mean = moments.mean(item);
  const double first =
      s.start(guess) +
      (top - s.start(guess)) /
          (1.0 + std::exp((s.start(cut) - mean.value()) / unit.value()));
  const Expr right = share(s, first);
  const Expr below = right * share(s, 1.0 - s.start(guess) / first);
  Expr above = 1.0 - right;
  if (has_upper) {
    s.add_log_slope(log(above));
    above = above * share(s, (top - first) / (1.0 - first));
  }
  s.add_log_slope(log(right * unit * (1.0 / above + 1.0 / below)));
  s.set(cut, mean + unit * log(above / below));
  s.set(guess, right - below);
  if (has_upper) s.set(upper, right + above);
  return true;
}

}  // namespace

void set_own_parameters(Setter& setter, const Moments& moments, int item) {
  const Family family = setter.table().families[item];
  if (family == Family::kAsymptotic && set_by_share(setter, moments, item))
    return;
  for (const auto& asymptote : moments.rows().asymptotes[item]) {
    if (setter.pending(asymptote.second))
      setter.set_scaled(asymptote.second, &Setter::correlation, 0.5, 0.5);
  }
  set_scores(setter, moments, item);
  (is_divided(family) ? set_unordered : set_ordered)(setter, moments, item);
}

}  // namespace ogive
