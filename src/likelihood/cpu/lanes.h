// The kernels' `real`, `word` and `truth` as pairs of hardware vectors. Two
// independent halves keep the processor busy through long chains of dependent
// arithmetic. The including file defines kWidth, the doubles in one vector.

using Doubles = double __attribute__((vector_size(8 * kWidth)));
using Words = std::uint64_t __attribute__((vector_size(8 * kWidth)));
using Mask = decltype(Doubles{} < Doubles{});

constexpr int kLanes = 2 * kWidth;
#define MEMBER inline __attribute__((always_inline))

struct real {
  Doubles low;
  Doubles high;
  real() = default;
  MEMBER real(double x) : low(x - Doubles{}), high(low) {}
  MEMBER real(Doubles a, Doubles b) : low(a), high(b) {}
};

struct word {
  Words low;
  Words high;
  MEMBER word(std::uint64_t x) : low(x + Words{}), high(low) {}
  MEMBER word(Words a, Words b) : low(a), high(b) {}
};

struct truth {
  Mask low;
  Mask high;
};

#undef MEMBER

// NOLINTBEGIN(bugprone-macro-parentheses)
#define BY_HALVES(result, type, op)            \
  INLINE result operator op(type a, type b) {  \
    return {a.low op b.low, a.high op b.high}; \
  }
// NOLINTEND(bugprone-macro-parentheses)
BY_HALVES(real, real, +)
BY_HALVES(real, real, -)
BY_HALVES(real, real, *)
BY_HALVES(real, real, /)
BY_HALVES(truth, real, <)
BY_HALVES(truth, real, >)
BY_HALVES(word, word, +)
BY_HALVES(word, word, -)
BY_HALVES(word, word, *)
BY_HALVES(word, word, ^)
BY_HALVES(truth, truth, ^)
#undef BY_HALVES

INLINE real operator-(real x) { return {-x.low, -x.high}; }
INLINE word operator<<(word x, int n) { return {x.low << n, x.high << n}; }
INLINE word operator>>(word x, int n) { return {x.low >> n, x.high >> n}; }

INLINE real as_real(word x) {
  return {reinterpret_cast<Doubles>(x.low), reinterpret_cast<Doubles>(x.high)};
}

INLINE word as_word(real x) {
  return {reinterpret_cast<Words>(x.low), reinterpret_cast<Words>(x.high)};
}

// These are written for each instruction set.
INLINE Doubles blend(Mask condition, Doubles yes, Doubles no);
INLINE Doubles square_root(Doubles x);
INLINE Words widen(const unsigned char* codes);
INLINE void look_up_half(const double* table, int size,
                         const unsigned char* codes, Doubles& first,
                         Doubles& second);

INLINE real choose(truth condition, real yes, real no) {
  return {blend(condition.low, yes.low, no.low),
          blend(condition.high, yes.high, no.high)};
}

INLINE real root(real x) { return {square_root(x.low), square_root(x.high)}; }

INLINE real load_lanes(const double* from) {
  Doubles low;
  Doubles high;
  std::memcpy(&low, from, sizeof low);
  std::memcpy(&high, from + kWidth, sizeof high);
  return {low, high};
}

INLINE void store_lanes(double* to, real x) {
  std::memcpy(to, &x.low, sizeof x.low);
  std::memcpy(to + kWidth, &x.high, sizeof x.high);
}

// Single loads are as fast as the processors' gather instructions, or faster.
template <std::size_t... kLane>
INLINE real gather_each(const double* from, const int* places,
                        std::index_sequence<kLane...> /*lanes*/) {
  return {Doubles{from[places[kLane]]...},
          Doubles{from[places[kWidth + kLane]]...}};
}

INLINE real gather_lanes(const double* from, const int* places) {
  return gather_each(from, places, std::make_index_sequence<kWidth>());
}

template <std::size_t... kLane>
INLINE void scatter_each(double* to, const int* places, real x,
                         std::index_sequence<kLane...> /*lanes*/) {
  ((to[places[kLane]] += x.low[kLane]), ...);
  ((to[places[kWidth + kLane]] += x.high[kLane]), ...);
}

// Adds lane after lane, since several may have the same place.
INLINE void scatter_lanes(double* to, const int* places, real x) {
  scatter_each(to, places, x, std::make_index_sequence<kWidth>());
}

// Into the second-level cache, a line of 8 doubles at a time.
INLINE void prefetch_lanes(const double* from) {
  for (int i = 0; i < kLanes; i += 8) __builtin_prefetch(from + i, 0, 2);
}

INLINE truth codes_equal(const unsigned char* codes, int code) {
  const auto wanted = static_cast<std::uint64_t>(code);
  return {widen(codes) == wanted, widen(codes + kWidth) == wanted};
}

INLINE void look_up(const double* table, int size, const unsigned char* codes,
                    real* first, real* second) {
  look_up_half(table, size, codes, first->low, second->low);
  look_up_half(table, size, codes + kWidth, first->high, second->high);
}

using sum_type = Doubles;

INLINE void accumulate(sum_type& sum, real x) { sum += x.low + x.high; }

INLINE double total_of(sum_type sum) {
  double total = 0.0;
  for (int lane = 0; lane < kWidth; ++lane) total += sum[lane];
  return total;
}
