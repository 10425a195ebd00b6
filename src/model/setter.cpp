#include "model/setter.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "model/constraints.h"

namespace ogive {

Setter::Setter(const Table& table, Graph& graph, bool standardized,
               Bounds bounds, std::vector<double> units)
    : table_(table),
      graph_(graph),
      standardized_(standardized),
      bounds_(std::move(bounds)),
      values_(table, std::move(units)),
      constrained_(constrained_parameters(table)) {}

void Setter::set(int row, const Expr& value) {
  set_rows_.push_back(row);
  values_.set(row, value);
}

void Setter::reserve(int row) {
  set_rows_.push_back(row);
  values_.defer(row);
}

Expr Setter::any_number(double target) { return graph_.input(target); }

Expr Setter::positive(double target) {
  const Expr u = graph_.input(std::log(target));
  log_slopes_.push_back(u);
  return exp(u);
}

Expr Setter::heavy_tailed(double target) {
  const Expr growth = exp(graph_.input(std::asinh(target)));
  const Expr decay = 1.0 / growth;
  log_slopes_.push_back(log(0.5 * (growth + decay)));
  return 0.5 * (growth - decay);
}

// sinh(sinh(2 u) / 2).
Expr Setter::flat_tailed(double target) {
  const Expr rise =
      exp(graph_.input(0.5 * std::asinh(2.0 * std::asinh(target))) * 2.0);
  const Expr growth = exp(0.25 * (rise - 1.0 / rise));
  const Expr decay = 1.0 / growth;
  log_slopes_.push_back(log(0.25 * (growth + decay) * (rise + 1.0 / rise)));
  return 0.5 * (growth - decay);
}

Expr Setter::correlation(double target) { return attenuated(target, 1.0); }

Expr Setter::attenuated(double target, const Expr& attenuation) {
  const Expr z =
      graph_.input(std::atanh(target) * attenuation.value()) / attenuation;
  const Expr r = 1.0 - 2.0 / (1.0 + exp(2.0 * z));
  log_slopes_.push_back(log((1.0 - r * r) / attenuation));
  return r;
}

void Setter::set_scaled(int row, Map map, const Expr& unit,
                        const Expr& offset) {
  const Expr size = unit.value() < 0.0 ? 0.0 - unit : unit;
  log_slopes_.push_back(log(size));
  const auto input = [&](Map through, double target) {
    return offset +
           unit * (this->*through)((target - offset.value()) / unit.value());
  };
  Limits range = range_of(row);
  if (range.is_open()) return set(row, input(map, start(row)));

  // The ends of the map's own range join those of the inequalities.
  if (map == &Setter::correlation) {
    range.raise(offset - size);
    range.cap(offset + size);
  } else if (map == &Setter::positive) {
    unit.value() < 0.0 ? range.cap(offset) : range.raise(offset);
  }
  const Squeeze squeeze(range, softness(row) * size);
  const Expr x =
      input(map == &Setter::flat_tailed || map == &Setter::heavy_tailed
                ? map
                : &Setter::any_number,
            squeeze.inverse(start(row)));
  log_slopes_.push_back(squeeze.log_slope(x));
  set(row, squeeze(x));
}

// A few posterior SDs of a standardized value. A squeeze that bends over less
// would call for shorter steps.
double Setter::softness(int row) const {
  return standardized_ ? std::min(1.0, 5.0 / std::sqrt(persons(row))) : 1.0;
}

double Setter::persons(int row) const {
  const TableRow& r = table_.rows[row];
  return 1.0 + (table_.is_between(r.row) ? table_.cluster_counts
                                         : table_.group_sizes)[r.group];
}

bool Setter::set_from_anchor(int row) {
  const Prior& p = prior(row);
  if (p.anchor < 0 || pending(p.anchor)) return false;
  set_scaled(row, &Setter::any_number, p.b, values_[p.anchor]);
  return true;
}

// Without data to shorten them, a Student t prior's tails need asinh too.
void Setter::set_location(int row, const Expr& unit, const Expr& offset) {
  const Prior& p = prior(row);
  if (!standardized_ && p.family == "student_t") {
    set_scaled(row, &Setter::heavy_tailed, p.b, p.a);
  } else {
    set_scaled(row, &Setter::any_number, unit, offset);
  }
}

// Stand-ins could make the variance negative.
Expr Setter::sd_of(const Moments& moments, int v) {
  const Expr variance = moments.covariance({table_.whole_of(v)})[0];
  const Expr sd = variance.value() > 0.0 ? sqrt(variance) : 1.0;
  return settled_ ? sd : constant_unit(sd.value());
}

}  // namespace ogive
