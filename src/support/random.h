// The host's random numbers, from the same counter-based hash as the kernels'.

#ifndef OGIVE_SUPPORT_RANDOM_H
#define OGIVE_SUPPORT_RANDOM_H

#include <cmath>
#include <cstdint>
#include <cstring>

namespace ogive {

using Key = std::uint64_t;

namespace scalar_random {
using real = double;
using word = Key;
inline real as_real(word bits) {
  real x = 0.0;
  std::memcpy(&x, &bits, sizeof x);
  return x;
}
#define INLINE inline
#include "../../inst/kernels/random.h"
#undef INLINE
}  // namespace scalar_random

// The key of the numbered part of whatever `key` stands for.
inline Key subkey(Key key, Key number) {
  return scalar_random::random_bits(key, number);
}

class RandomStream {
 public:
  explicit RandomStream(Key key) : key_(key) {}

  double uniform() { return scalar_random::to_uniform(subkey(key_, count_++)); }

  double normal() {
    const double two_pi = 6.283185307179586;
    const double radius = std::sqrt(-2.0 * std::log(uniform()));
    return radius * std::cos(two_pi * uniform());
  }

 private:
  Key key_;
  Key count_ = 0;
};

}  // namespace ogive

#endif
