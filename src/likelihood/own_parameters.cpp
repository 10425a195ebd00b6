#include "likelihood/own_parameters.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "likelihood/design.h"
#include "model/item_coordinates.h"

namespace ogive {
namespace {

// The weights that give a regression's slope on the scores, at the start. Each
// category counts about as often as it is chosen.
std::vector<double> slope_weights(const std::vector<Expr>& scores,
                                  const std::vector<Expr>& intercepts) {
  double least = 0.0;
  for (const Expr& x : intercepts) least = std::min(least, x.value());
  std::vector<double> shares;
  shares.reserve(scores.size());
  for (const Expr& x : intercepts)
    shares.push_back(std::exp(least - x.value()) + 0.01);
  const auto mean_of = [&](auto f) {
    double total = 0.0;
    for (std::size_t k = 0; k < shares.size(); ++k)
      total += shares[k] * f(scores[k].value());
    return total;
  };
  const double centre = mean_of([](double x) { return x; }) /
                        std::accumulate(shares.begin(), shares.end(), 0.0);
  const double squares =
      mean_of([&](double x) { return (x - centre) * (x - centre); });
  for (std::size_t k = 0; k < shares.size(); ++k)
    shares[k] *= (scores[k].value() - centre) / squares;
  return shares;
}

Expr weighted_sum(const std::vector<double>& weights, std::vector<Expr> terms) {
  for (std::size_t k = 0; k < terms.size(); ++k)
    terms[k] = terms[k] * weights[k];
  return sum(terms);
}

std::vector<Expr> scores_of(const Table& table, const Moments& moments,
                            int item) {
  const GroupRows::Links& rows = moments.rows().scores[item];
  std::vector<Expr> scores = {0.0};
  for (int k = 0; k + 1 < table.categories[item]; ++k)
    scores.push_back(rows.empty() ? k + 1.0 : moments.values()[rows.at(k)]);
  return scores;
}

// The square of what turns an item's loading into a graded one's, roughly.
Expr steepness_of(const Table& table, const Moments& moments, int item) {
  if (!is_divided(table.families[item])) return 1.0;
  std::vector<Expr> scores = scores_of(table, moments, item);
  const auto count = static_cast<double>(scores.size());
  const Expr centre = sum(scores) / count;
  for (Expr& score : scores) score = (score - centre) * (score - centre);
  return sum(scores) * (12.0 / (count * (count + 1.0)));
}

// The likelihood depends on neither the item's location nor the length of its
// scores. But sites stay put against those, so each is what data determine: the
// slope of the intercepts, or of the scores, on the scores at the start.
void pack_divided(const Table& table, const Moments& moments, int item,
                  PackedItem& packed) {
  const bool nominal = table.families[item] == Family::kNominal;
  std::vector<Expr> scores = scores_of(table, moments, item);
  std::vector<Expr> intercepts = {0.0};
  Expr total;
  for (int k = 0; k + 1 < table.categories[item]; ++k) {
    total = (nominal ? 0.0 : total) + moments.threshold(item, k);
    intercepts.push_back((total - scores[k + 1] * moments.mean(item)) *
                         packed.gain);
  }
  const std::vector<double> weights = slope_weights(scores, intercepts);
  const Expr length = nominal ? weighted_sum(weights, scores) : 1.0;
  const Expr location = weighted_sum(weights, intercepts);
  packed.gain = packed.gain * length;
  packed.cuts = {location};
  packed.table.insert(packed.table.end(), scores.size() + 1, location);
  for (std::size_t k = 1; k < scores.size(); ++k) {
    scores[k] = scores[k] / length;
    packed.owns.push_back(intercepts[k] - scores[k] * location);
  }
  if (nominal)
    packed.owns.insert(packed.owns.end(), scores.begin() + 1, scores.end());
}

// An asymptote trades off with the threshold and the loadings, and leaves the
// curve much the same. So the sites stay put against the 2PL item that has
// about the same share of right answers, and the same covariance with the
// factors.
PackedItem pack_asymptotic(const Moments& moments, int item,
                           const Expr& residual_sd, const Expr& doubt) {
  const GroupRows::Links& rows = moments.rows().asymptotes[item];
  const Expr guess = moments.values()[rows.at(0)];
  const Expr upper = rows.size() > 1 ? moments.values()[rows.at(1)] : 1.0;
  const Expr variance = moments.covariance({item})[0];
  const Expr cut = moments.threshold(item, 0) - moments.mean(item);
  const Expr able = 1.0 / (1.0 + exp(kLogitsPerProbit * cut / sqrt(variance)));
  // This keeps all finite, however far out the threshold is.
  const Expr share = 0.001 + 0.998 * able;
  const Expr right = guess + (upper - guess) * share;
  const Expr kept =
      (upper - guess) * share * (1.0 - share) / (right * (1.0 - right));
  const Expr residual = residual_sd * residual_sd;
  const Expr twin_sd =
      residual_sd / sqrt(1.0 - kept * kept * (1.0 - residual / variance));
  const Expr ratio = kept * twin_sd / sqrt(variance);
  const Expr sharpness = sqrt(1.0 / (ratio * ratio) + doubt / residual);

  PackedItem packed;
  packed.gain = kLogisticSd / (residual_sd * sharpness);
  const Expr twin_cut = packed.gain * log((1.0 - right) / right) * twin_sd /
                        (kLogitsPerProbit * ratio);
  packed.cuts = {twin_cut};
  packed.table = {-OPEN_BOUND, OPEN_BOUND, -OPEN_BOUND, twin_cut, OPEN_BOUND};
  packed.owns = {guess, upper, packed.gain * cut - twin_cut, sharpness};
  return packed;
}

}  // namespace

PackedItem pack_item(const Table& table, const Moments& moments, int item,
                     const Expr& residual_sd,
                     const std::optional<Expr>& doubt) {
  const Family family = table.families[item];
  if (family == Family::kAsymptotic)
    return pack_asymptotic(moments, item, residual_sd, doubt.value_or(0.0));
  PackedItem packed;
  packed.gain = (family == Family::kNormal ? 1.0 : kLogisticSd) / residual_sd;
  const bool sharpens = doubt && table.is_ordinal(item);
  const Expr sharpness =
      sharpens ? sqrt(1.0 + *doubt * steepness_of(table, moments, item) /
                                (residual_sd * residual_sd))
               : 1.0;
  packed.gain = packed.gain / sharpness;
  packed.table = {-OPEN_BOUND, OPEN_BOUND};
  const Expr mean = moments.mean(item);
  if (is_divided(family)) {
    pack_divided(table, moments, item, packed);
  } else if (table.is_ordinal(item)) {
    packed.table.emplace_back(-OPEN_BOUND);
    for (int k = 0; k + 1 < table.categories[item]; ++k) {
      packed.cuts.push_back((moments.threshold(item, k) - mean) * packed.gain);
      packed.table.push_back(packed.cuts.back());
    }
    packed.table.emplace_back(OPEN_BOUND);
  } else {
    packed.cuts = {(0.0 - mean) * packed.gain};
    packed.table.insert(packed.table.end(), 2, packed.cuts[0]);
  }
  if (sharpens) packed.owns.push_back(sharpness);
  return packed;
}

}  // namespace ogive
