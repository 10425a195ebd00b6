// Expectation propagation for one person, at as many draws as there are lanes.
//
// With x = lambda' eta, each answer's term f(x) has a site t(x) = exp(pull x -
// precision x^2 / 2). The prior times the sites is Z q(eta), with q normal. The
// likelihood is Z E_q[prod f / t], and is taken to be Z prod E_q[f / t], which
// has a closed form. Its error is of second order in that of the sites, so the
// sites of a nearby draw nearly always serve as they are.

using propagation::Answer;
using propagation::Job;

// Sites serve if the answers would move their own x by less than this, as a sum
// of squared SDs.
constexpr double kTolerance = 0.005;
constexpr double kFittingTolerance = 1e-8;
constexpr int kMostSweeps = 30;

struct Site {
  real lower;  // the answer's bounds, less the covariates' part
  real upper;
  real midpoint;
  real precision;
  real pull;
  real mean;  // of x: under q, and then without this site
  real variance;
  real unit;   // 1 / SD of the latent response without this site
  real slope;  // of the answer's log probability in that mean
  real curvature;
};
static_assert(sizeof(Site) == propagation::kRowsPerAnswer * sizeof(real));

// Adds up logarithms, taking one for many factors.
class LogSum {
 public:
  INLINE void add(real log_factor) { sum_ = sum_ + log_factor; }
  INLINE void multiply(real factor) {
    product_ = product_ * factor;
    if (++pending_ < 12) return;
    sum_ = total();
    product_ = 1.0;
    pending_ = 0;
  }
  INLINE real total() const { return sum_ + logarithm(product_); }
  INLINE LogSum() : product_(1.0), sum_(0.0) {}

 private:
  real product_;
  real sum_;
  int pending_ = 0;
};

INLINE int entry_of(int row, int column) {
  return row * (row + 1) / 2 + column;
}

INLINE double first_lane(real x) {
  double lanes[kLanes];
  store_lanes(lanes, x);
  return lanes[0];
}

INLINE bool any_of(truth condition) {
  sum_type count{};
  accumulate(count, choose(condition, 1.0, 0.0));
  return total_of(count) > 0.0;
}

class Person {
 public:
  // Takes kLanes draws of the job's tile.
  INLINE Person(const Job& job, int first_draw)
      : job_(job),
        s_(*job.structure),
        first_draw_(first_draw),
        k_(s_.factors),
        sites_(reinterpret_cast<Site*>(job.scratch)),
        triangle_(reinterpret_cast<real*>(sites_ + job.count)),
        inverse_(triangle_ + entry_of(k_, 0)),
        covariance_(inverse_ + entry_of(k_, 0)),
        total_(covariance_ + entry_of(k_, 0)),
        centre_(total_ + k_),
        scores_(centre_ + k_) {
    while (first_ordinal_ < job.count &&
           job.answers[first_ordinal_].item < s_.continuous) {
      ++first_ordinal_;
    }
  }

  // A lane's sites stop moving once they serve, so no lane bears on another.
  STAGE real settle(double tolerance) {
    const real continuous_part = place_sites();
    for (int sweep = 1;; ++sweep) {
      real mismatch = 0.0;
      const real of_sites = combine_sites();
      const real of_cavities = remove_sites();
      const real of_answers = weigh_answers(mismatch);
      const truth unsettled = mismatch > tolerance;
      if (sweep == kMostSweeps || !any_of(unsettled)) {
        return continuous_part + of_sites + of_cavities + of_answers;
      }
      update_sites(unsettled);
    }
  }

  void keep_sites() const {
    for (int i = first_ordinal_; i < job_.count; ++i) {
      const Site& site = sites_[i];
      const real shift = site.pull - site.precision * site.midpoint;
      job_.answers[i].precision = first_lane(site.precision);
      job_.answers[i].shift = first_lane(shift);
    }
  }

 private:
  INLINE real parameter(int place) const {
    return load_lanes(job_.parameters[place].draws + first_draw_);
  }
  INLINE real loading(int e) const { return parameter(s_.slots.loading + e); }

  INLINE int factor_of(int e) const { return s_.loadings[e].factor; }

  INLINE real loaded(int item) const {
    real sum = 0.0;
    for (int e = s_.item_start[item]; e < s_.item_start[item + 1]; ++e) {
      sum = sum + loading(e) * scores_[factor_of(e)];
    }
    return sum;
  }

  INLINE void add_to_total(int item, real pull) {
    for (int e = s_.item_start[item]; e < s_.item_start[item + 1]; ++e) {
      real& total = total_[factor_of(e)];
      total = total + pull * loading(e);
    }
  }

  INLINE real covariates_part(int item) const {
    real sum = 0.0;
    for (int q = 0; q < s_.covariates; ++q) {
      sum = sum + job_.covariates[q] *
                      parameter(s_.slots.slope + item * s_.covariates + q);
    }
    return sum;
  }

  // A continuous answer is its site times a constant; returns their logs' sum.
  STAGE real place_sites() {
    LogSum constants;
    for (int i = 0; i < first_ordinal_; ++i) {
      const Answer& answer = job_.answers[i];
      const real scale = parameter(s_.slots.scale + answer.item);
      const real x = parameter(answer.upper) + answer.value * scale -
                     covariates_part(answer.item);
      sites_[i].precision = 1.0;
      sites_[i].pull = x;
      constants.add(-0.5 * x * x);
      constants.multiply(NORMAL_PEAK * scale);
    }
    for (int i = first_ordinal_; i < job_.count; ++i) {
      const Answer& answer = job_.answers[i];
      const real shift = covariates_part(answer.item);
      Site& site = sites_[i];
      site.lower =
          answer.lower < 0 ? -OPEN_BOUND : parameter(answer.lower) - shift;
      site.upper =
          answer.upper < 0 ? OPEN_BOUND : parameter(answer.upper) - shift;
      site.midpoint = answer.lower_share * site.lower +
                      (1.0 - answer.lower_share) * site.upper;
      site.precision = answer.precision;
      site.pull = answer.shift + answer.precision * site.midpoint;
    }
    return first_ordinal_ > 0 ? constants.total() : 0.0;
  }

  // Sets q's mean and covariance, and returns log Z.
  STAGE real combine_sites() {
    for (int entry = 0; entry < entry_of(k_, 0); ++entry)
      triangle_[entry] = 0.0;
    for (int i = 0; i < s_.precisions; ++i) {
      const auto [a, b] = s_.precision_places[i];
      triangle_[entry_of(a, b)] = parameter(s_.slots.precision + i);
    }
    for (int a = 0; a < k_; ++a) total_[a] = 0.0;
    for (int i = 0; i < job_.count; ++i) {
      const int item = job_.answers[i].item;
      add_to_total(item, sites_[i].pull);
      for (int e = s_.item_start[item]; e < s_.item_start[item + 1]; ++e) {
        const real weighted = sites_[i].precision * loading(e);
        real* row = triangle_ + entry_of(factor_of(e), 0);
        for (int f = s_.item_start[item]; f <= e; ++f) {
          real& entry = row[factor_of(f)];
          entry = entry + weighted * loading(f);
        }
      }
    }
    invert_triangle();
    solve_for_scores();
    LogSum log_z;
    log_z.add(parameter(s_.slots.normalizer));
    for (int a = 0; a < k_; ++a) {
      log_z.multiply(inverse_[entry_of(a, a)]);
      log_z.add(0.5 * centre_[a] * centre_[a]);
    }
    return log_z.total();
  }

  // Turns the triangle's part below the diagonal into its Cholesky factor's,
  // and sets that factor's inverse and the triangle's own.
  INLINE void invert_triangle() {
    for (int a = 0; a < k_; ++a) {
      real* row = triangle_ + entry_of(a, 0);
      real* inverse_row = inverse_ + entry_of(a, 0);
      real square = row[a];
      for (int b = 0; b < a; ++b) {
        real sum = row[b];
        for (int m = 0; m < b; ++m) {
          sum = sum - row[m] * triangle_[entry_of(b, m)];
        }
        row[b] = sum * inverse_[entry_of(b, b)];
        square = square - row[b] * row[b];
      }
      inverse_row[a] = 1.0 / root(square);
      for (int b = 0; b < a; ++b) {
        real sum = 0.0;
        for (int m = b; m < a; ++m)
          sum = sum - row[m] * inverse_[entry_of(m, b)];
        inverse_row[b] = sum * inverse_row[a];
      }
    }
    for (int a = 0; a < k_; ++a) {
      for (int b = 0; b <= a; ++b) {
        real sum = 0.0;
        for (int m = a; m < k_; ++m) {
          sum = sum + inverse_[entry_of(m, a)] * inverse_[entry_of(m, b)];
        }
        covariance_[entry_of(a, b)] = sum;
      }
    }
  }

  INLINE void solve_for_scores() {
    for (int a = 0; a < k_; ++a) {
      real sum = 0.0;
      for (int b = 0; b <= a; ++b) {
        sum = sum + inverse_[entry_of(a, b)] * total_[b];
      }
      centre_[a] = sum;
    }
    for (int a = 0; a < k_; ++a) {
      real sum = 0.0;
      for (int b = a; b < k_; ++b) {
        sum = sum + inverse_[entry_of(b, a)] * centre_[b];
      }
      scores_[a] = sum;
    }
  }

  INLINE real loaded_variance(int item) const {
    real variance = 0.0;
    for (int e = s_.item_start[item]; e < s_.item_start[item + 1]; ++e) {
      const real* row = covariance_ + entry_of(factor_of(e), 0);
      real sum = loading(e) * row[factor_of(e)];
      for (int f = s_.item_start[item]; f < e; ++f) {
        sum = sum + 2.0 * loading(f) * row[factor_of(f)];
      }
      variance = variance + loading(e) * sum;
    }
    return variance;
  }

  // Finds each x's distribution without its site, and returns the sum of log
  // E_q[1 / t].
  STAGE real remove_sites() {
    LogSum twice;
    for (int i = first_ordinal_; i < job_.count; ++i) {
      Site& site = sites_[i];
      const real mean = loaded(job_.answers[i].item);
      const real variance = loaded_variance(job_.answers[i].item);
      const real kept = 1.0 - site.precision * variance;
      const real both = 1.0 / root(kept * (kept + variance));
      const real inflation = (kept + variance) * both * both;
      const real slope = site.pull - site.precision * mean;
      site.unit = kept * both;
      site.variance = variance * inflation;
      site.mean = mean - site.variance * slope;
      twice.add(site.variance * slope * slope - mean * (site.pull + slope));
      twice.multiply(inflation);
    }
    return 0.5 * twice.total();
  }

  // Returns the sum of the answers' log probabilities without their sites.
  STAGE real weigh_answers(real& mismatch) {
    LogSum sum;
    for (int i = first_ordinal_; i < job_.count; ++i) {
      const Answer& answer = job_.answers[i];
      Site& site = sites_[i];
      const real lower = (site.lower - site.mean) * site.unit;
      const real upper = (site.upper - site.mean) * site.unit;
      Interval in;
      normal_interval(lower, upper, answer.lower >= 0 && answer.upper >= 0,
                      &in);
      sum.add(in.log_scale);
      sum.multiply(in.mass);
      const real slope = -(in.lower_slope + in.upper_slope);
      site.slope = slope * site.unit;
      site.curvature =
          (slope * slope + lower * in.lower_slope + upper * in.upper_slope) *
          site.unit * site.unit;
    }
    for (int i = first_ordinal_; i < job_.count; ++i) {
      const Site& site = sites_[i];
      const real gain = 1.0 + site.precision * site.variance;
      const real in_mean =
          site.slope * gain - (site.pull - site.precision * site.mean);
      const real in_variance =
          (site.curvature * gain - site.precision) * site.variance;
      mismatch = mismatch + in_mean * in_mean * site.variance +
                 0.5 * in_variance * in_variance;
    }
    return sum.total();
  }

  // A damped step towards the sites that give each x the mean and variance that
  // its answer would.
  STAGE void update_sites(truth unsettled) {
    for (int i = first_ordinal_; i < job_.count; ++i) {
      Site& site = sites_[i];
      const real gain = 1.0 / (1.0 - site.curvature * site.variance);
      const real precision = site.curvature * gain;
      const real pull = site.slope * gain + precision * site.mean;
      // The exact precision is in [0, 1]; rounding in a tail can leave it.
      const truth sound =
          choose(unsettled, magnitude(precision - 0.75), 1.0) < 0.75;
      site.precision = site.precision +
                       choose(sound, 0.7 * (precision - site.precision), 0.0);
      site.pull = site.pull + choose(sound, 0.7 * (pull - site.pull), 0.0);
    }
  }

  const Job& job_;
  const propagation::Structure& s_;
  const int first_draw_;
  const int k_;
  int first_ordinal_ = 0;
  Site* const sites_;
  real* const triangle_;  // q's precision
  real* const inverse_;
  real* const covariance_;
  real* const total_;   // the precision times the mean
  real* const centre_;  // that, whitened
  real* const scores_;  // the mean
};

inline void run_job(const Job& job) {
  if (job.result == nullptr) {
    Person person(job, 0);
    person.settle(kFittingTolerance);
    return person.keep_sites();
  }
  for (int draw = 0; draw < kMostLanes; draw += kLanes) {
    store_lanes(job.result->draws + draw, Person(job, draw).settle(kTolerance));
  }
}
