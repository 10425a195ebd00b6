// Arithmetic modulo a prime. It is exact, so a rank needs no tolerance, and
// neither units nor long chains of products can blur it.

#ifndef OGIVE_MODEL_RESIDUE_H
#define OGIVE_MODEL_RESIDUE_H

#include <cmath>
#include <cstdint>
#include <utility>

namespace ogive {

class Residue {
 public:
  Residue() = default;
  explicit Residue(std::uint64_t whole) : value_(whole % kPrime) {}

  bool is_zero() const { return value_ == 0; }
  Residue operator+(Residue b) const { return Residue(wide() + b.wide()); }
  Residue operator-() const { return Residue(kPrime - wide()); }
  Residue operator-(Residue b) const { return *this + -b; }
  Residue operator*(Residue b) const { return Residue(wide() * b.wide()); }

  Residue power(std::uint64_t exponent) const {
    Residue result(1);
    for (Residue base = *this; exponent > 0; exponent /= 2) {
      if (exponent % 2 == 1) result = result * base;
      base = base * base;
    }
    return result;
  }
  // Zero for zero.
  Residue inverse() const { return power(kPrime - 2); }

 private:
  static constexpr std::uint64_t kPrime = 4294967291;

  std::uint64_t wide() const { return value_; }

  std::uint32_t value_ = 0;
};

// The simplest fraction that agrees with x to ten digits, so that 0.1, 0.2 and
// 0.3 stay in proportion as they were written.
inline Residue as_residue(double x) {
  if (!std::isnormal(x)) return {};
  if (x < 0.0) return -as_residue(-x);
  if (x < 1e15 && x == std::floor(x)) {
    return Residue(static_cast<std::uint64_t>(x));
  }
  const int exponent = static_cast<int>(std::floor(std::log10(x)));
  const double digits = x / std::pow(10.0, exponent);
  // The last two convergents of the continued fraction.
  double above = std::floor(digits), below = 1.0;
  double last_above = 1.0, last_below = 0.0;
  double rest = digits - above;
  while (rest > 0.0 && std::abs(digits - above / below) > 1e-11 * digits) {
    const double term = std::floor(1.0 / rest);
    rest = 1.0 / rest - term;
    last_above = std::exchange(above, term * above + last_above);
    last_below = std::exchange(below, term * below + last_below);
  }
  const Residue ten = exponent < 0 ? Residue(10).inverse() : Residue(10);
  return as_residue(above) * as_residue(below).inverse() *
         ten.power(std::abs(exponent));
}

}  // namespace ogive

#endif
