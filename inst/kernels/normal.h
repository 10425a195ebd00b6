// The standard normal distribution without branches on the data, to a relative
// error below 1e-12. tools/studies/fit-normal.py prints the coefficients.

#define LOG_TWO 0.6931471805599453
#define ROOT_TWO_PI 2.5066282746310007
#define NORMAL_PEAK 0.3989422804014327
#define TWO_TO_52 4503599627370496.0

INLINE real magnitude(real x) { return as_real(as_word(x) << 1 >> 1); }

// exp(x) for x < 709. Below exp(-500) it is 0, which keeps later products clear
// of the slow subnormal numbers.
INLINE real exponential(real x) {
  // Adding 1.5 * 2^52 rounds to a whole number and leaves it in the low bits.
  const double rounder = 1.5 * TWO_TO_52 + 1023.0;
  const real biased = x * (1.0 / LOG_TWO) + rounder;
  const real n = biased - rounder;
  const real r = x - n * LOG_TWO;
  const real s = r * r;
  real even = s * 2.763252676414918e-06 + 0.00019841190920961518;
  even = (even * s + 0.008333333367106585) * s + 0.1666666666661614;
  real odd = s * 2.755738333637047e-07 + 2.4801690623539563e-05;
  odd = (odd * s + 0.001388888876483608) * s + 0.04166666666713179;
  const real series =
      (even * s + 1.000000000000001) + (odd * s + 0.49999999999999556) * r;
  const real value = (series * r + 1.0) * as_real(as_word(biased) << 52);
  return choose(x < -500.0, 0.0, value);
}

// log(x), or NaN unless x is a positive normal number.
INLINE real logarithm(real x) {
  // x = m 2^n with m between sqrt(1/2) and sqrt(2).
  const word biased = (as_word(x) + 0x00095f619980c433UL) >> 52;
  const real m = as_real(as_word(x) - (biased << 52) + 0x3ff0000000000000UL);
  const real n = as_real(biased + 0x4330000000000000UL) - (TWO_TO_52 + 1023.0);
  const real r = (m - 1.0) / (m + 1.0);
  const real s = r * r;
  const real q = s * s;
  const real even =
      (q * 0.18140161233697258 + 0.2857142412952732) * q + 0.6666666666666207;
  const real odd =
      (q * 0.16622260092568106 + 0.22222863118081446) * q + 0.40000000011238807;
  const real value = n * LOG_TWO + r * ((even + odd * s) * s + 2.0);
  return choose(x > 1e-307, value + 0.0 * x, (double)NAN);
}

// For x >= 0, Phi(-x) = exp(-x^2 / 2) tail_numerator(x) / tail_denominator(x).
INLINE real tail_numerator(real x) {
  const real s = x * x;
  real even = s * 1.094589768204975e-05 + 0.002531765371119984;
  even = (even * s + 0.07821072051770742) * s + 0.5442863920208987;
  real odd = s * 0.00023709104286380442 + 0.01703488000155776;
  odd = (odd * s + 0.24999480226139148) * s + 0.7443206613134086;
  return odd * x + (even * s + 0.5000000000000081);
}

INLINE real tail_denominator(real x) {
  const real s = x * x;
  real even = s * 0.0005942991117050199 + 0.043294411011135965;
  even = (even * s + 0.668155630690136) * s + 2.4129564842448503;
  real odd = s * 2.743729662104339e-05 + 0.006373631960332842;
  odd = (odd * s + 0.20233652145868586) * s + 1.5479489083656666;
  return (odd * s + 2.286525883432211) * x + (even * s + 1.0);
}

// The x >= 0 with Phi(-x) = tail * exp(log_scale), which is at most 1/2.
INLINE real tail_quantile(real tail, real log_scale) {
  const real depth = -(logarithm(tail + tail) + log_scale);
  const real t = root(depth + 1.0) - 1.0;
  const real s = t * t;
  real even = s * 0.0019719134870041033 + 0.9230499650706985;
  even = (even * s + 16.297269940408018) * s + 20.259929831002204;
  real odd = s * 1.5175744733063182e-05 + 0.06909187420982862;
  odd = (odd * s + 5.521091283259501) * s + 25.07037684391201;
  const real numerator =
      (odd * s + 8.092267835473582) * t + (even * s + 1.2533141373152323);
  even = s * 1.0730844317435686e-05 + 0.05027839058971835;
  even = (even * s + 4.618789469312735) * s + 31.16739678508477;
  even = (even * s + 22.40791656723169) * s + 1.0;
  odd = s * 0.001405104338490242 + 0.7041037474179971;
  odd = (odd * s + 15.969084783331647) * s + 35.12082898838521;
  return depth * numerator / ((odd * s + 7.45669556774958) * t + even);
}

INLINE real normal_quantile(real u) {
  const truth low = u < 0.5;
  const real x = tail_quantile(choose(low, u, 1.0 - u), 0.0);
  return choose(low, -x, x);
}

// An interval of the standard normal. Its probability is mass * exp(log_scale),
// which cannot underflow however far out the interval lies. An interval that is
// centred above 0 is mirrored, so that all the work is in the lower tail.
typedef struct {
  real mass;
  real inverse_mass;
  real log_scale;
  real lower_slope;  // d log probability / d lower
  real upper_slope;
  real far_tail;   // the mass beyond the bound that is farther from 0
  real near_tail;  // the mass beyond the other bound, on its side of 0
  truth mirrored;
  truth one_sided;  // whether the interval excludes 0
} Interval;

// `bounded` may be false if one of the bounds is open, which halves the work.
INLINE void normal_interval(real lower, real upper, bool bounded,
                            Interval* in) {
  in->mirrored = lower + upper > 0.0;
  const real inner = choose(in->mirrored, -lower, upper);
  const real distance = magnitude(inner);
  const real exponent = -0.5 * inner * inner;
  in->one_sided = inner < 0.0;
  in->log_scale = choose(in->one_sided, exponent, 0.0);
  const real near_height = exponential(exponent - in->log_scale);
  real near_top = near_height * tail_numerator(distance);
  real bottom = tail_denominator(distance);
  real far_height = 0.0;
  real far_top = 0.0;
  if (bounded) {
    const real outer = choose(in->mirrored, upper, -lower);
    far_height = exponential(-0.5 * outer * outer - in->log_scale);
    const real far_bottom = tail_denominator(outer);
    far_top = far_height * tail_numerator(outer) * bottom;
    near_top = near_top * far_bottom;
    bottom = bottom * far_bottom;
  }
  // Divisions are slow, and a caller that needs no more than the slopes and the
  // inverse mass is left with one.
  in->inverse_mass =
      bottom / (choose(in->one_sided, near_top, bottom - near_top) - far_top);
  const real common = 1.0 / bottom;
  in->near_tail = near_top * common;
  in->far_tail = far_top * common;
  in->mass =
      choose(in->one_sided, in->near_tail, 1.0 - in->near_tail) - in->far_tail;
  const real unit = NORMAL_PEAK * in->inverse_mass;
  in->lower_slope = -unit * choose(in->mirrored, near_height, far_height);
  in->upper_slope = unit * choose(in->mirrored, far_height, near_height);
}

// The u quantile of the normal cut to an interval. Mirroring u with the
// interval keeps the result continuous in the bounds.
INLINE real interval_quantile(const Interval* in, real u) {
  const real below = in->far_tail + choose(in->mirrored, 1.0 - u, u) * in->mass;
  const real above =
      in->near_tail + choose(in->mirrored, u, 1.0 - u) * in->mass;
  const truth low = choose(in->one_sided, 0.0, below) < 0.5;
  const real x = tail_quantile(choose(low, below, above), in->log_scale);
  return choose(low ^ in->mirrored, -x, x);
}
