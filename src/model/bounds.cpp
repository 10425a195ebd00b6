#include "model/bounds.h"

#include <algorithm>
#include <cmath>

namespace ogive {
namespace {

constexpr int kMostImplied = 2000;

// What two inequalities that bound a row from either side say of the others.
LinearForm eliminate(int row, const LinearForm& below,
                     const LinearForm& above) {
  LinearForm result;
  for (const LinearForm* form : {&below, &above}) {
    const double unit = std::abs(form->weights.at(row));
    result.constant += form->constant / unit;
    for (const auto& [other, weight] : form->weights) {
      const double total = result.weights[other] += weight / unit;
      if (std::abs(total) < 1e-12 * std::abs(weight / unit)) {
        result.weights.erase(other);
      }
    }
  }
  return result;
}

}  // namespace

Expr Squeeze::operator()(const Expr& x) const {
  Expr image = x;
  if (range_.lower)
    image = image + width_ * softplus((*range_.lower - x) / width_);
  if (range_.upper)
    image = image - width_ * softplus((x - *range_.upper) / width_);
  return image;
}

Expr Squeeze::log_slope(const Expr& x) const {
  Expr total;
  if (range_.lower) total = total - softplus((*range_.lower - x) / width_);
  if (range_.upper) total = total - softplus((x - *range_.upper) / width_);
  if (!range_.lower || !range_.upper) return total;
  return total + log(1.0 - exp((*range_.lower - *range_.upper) / width_));
}

double Squeeze::inverse(double image) const {
  const double width = width_.value();
  const auto shift = [&](double room) {
    return width * std::log(-std::expm1(-room / width));
  };
  return image + (range_.lower ? shift(image - range_.lower->value()) : 0.0) -
         (range_.upper ? shift(range_.upper->value() - image) : 0.0);
}

// Fourier-Motzkin elimination, from the last parameter to the first.
Bounds::Bounds(const Table& table, const std::vector<int>& order)
    : by_parameter_(table.parameters) {
  std::vector<int> place(table.parameters, -1);
  const auto parameter = [&](int row) { return table.rows.at(row).parameter; };
  for (int i = 0; i < static_cast<int>(order.size()); ++i) {
    place[parameter(order[i])] = i;
  }
  const auto add = [&](const LinearForm& form) {
    const auto last = std::max_element(
        form.weights.begin(), form.weights.end(), [&](auto a, auto b) {
          return place.at(parameter(a.first)) < place.at(parameter(b.first));
        });
    if (last == form.weights.end()) return;
    Own& own = by_parameter_.at(parameter(last->first));
    own.row = last->first;
    own.forms.push_back(form);
  };
  for (const LinearForm& form : table.bounds) add(form);
  int implied = 0;
  for (auto row = order.rbegin(); row != order.rend(); ++row) {
    const Own own = by_parameter_[parameter(*row)];
    for (const LinearForm& below : own.forms) {
      for (const LinearForm& above : own.forms) {
        if (below.weights.at(own.row) > 0.0 &&
            above.weights.at(own.row) < 0.0 && ++implied <= kMostImplied) {
          add(eliminate(own.row, below, above));
        }
      }
    }
  }
}

Limits Bounds::range_of(int parameter, const RowValues& values) const {
  Limits range;
  if (by_parameter_.empty()) return range;
  const Own& own = by_parameter_[parameter];
  for (const LinearForm& form : own.forms) {
    Expr rest = form.constant;
    for (const auto& [row, weight] : form.weights) {
      if (row != own.row) rest = rest + weight * values[row];
    }
    const double weight = form.weights.at(own.row);
    if (weight > 0.0) {
      range.raise(rest / -weight);
    } else {
      range.cap(rest / -weight);
    }
  }
  return range;
}

}  // namespace ogive
