// Fitting the sites of sites.h, by expectation propagation, and the weights of
// the proposal's tails.

#define SITE_DAMPING 0.7
#define FACTOR_START(a) ITEM_LIST(factor_start, a)

// The variance of lambda' eta. rows.adjoint must hold the inverse of P.
INLINE real loaded_variance(const Tile* t, int item) {
  real variance = 0.0;
  const int end = ITEM_LIST(item_start, item + 1);
  FOR(int e = ITEM_LIST(item_start, item); e < end; ++e) {
    variance = variance + loading_of(t, e) * spread_loadings(t, e);
  }
  return variance;
}

// What the other answers say of an item's lambda' eta.
typedef struct {
  real mean;
  real variance;
} Cavity;

// The slope of the log probability of an answer in the cavity's mean, and minus
// its second derivative.
typedef struct {
  real slope;
  real curvature;
} Tilt;

INLINE void tilt_normal(const Tile* t, int item, const Bounds* b,
                        const Cavity* cavity, Tilt* tilt) {
  const real sharpness = sharpness_of(t, item);
  const real unit =
      sharpness / root(1.0 + sharpness * sharpness * cavity->variance);
  const real lower = (b->lower - cavity->mean) * unit;
  const real upper = (b->upper - cavity->mean) * unit;
  Interval in;
  answer_term(t, item, lower, upper, &in);
  tilt->slope = -(in.lower_slope + in.upper_slope) * unit;
  tilt->curvature =
      tilt->slope * tilt->slope +
      (lower * in.lower_slope + upper * in.upper_slope) * unit * unit;
}

// The same on a grid around the `mean` of lambda' eta with the site, whose
// `variance` is the cavity's over `inflation`. The curvature follows from how
// the answer's slope covaries with lambda' eta (Stein's identity).
INLINE void tilt_on_grid(Tile* t, int item, const Bounds* b, real mean,
                         real variance, real inflation, Tilt* tilt) {
  const int reach = 4;
  const real sd = root(variance + 1e-8);
  const real precision = site_precision(t, item);
  const real pull = ROW(site_term, item) - precision * mean;
  real total = 0.0;
  real places = 0.0;
  real slopes = 0.0;
  real products = 0.0;
  FOR(int i = -reach; i <= reach; ++i) {
    const real step = sd * (double)i;
    Term term;
    any_term(t, 0, item, b->lower - mean - step, b->upper - mean - step, &term);
    const real x =
        term.log_scale - 0.5 * i * i + step * (0.5 * precision * step - pull);
    const real weight =
        exponential(choose(x < 300.0, x, 300.0)) / term.inverse_mass;
    const real slope = -weight * (term.lower_slope + term.upper_slope);
    total = total + weight;
    places = places + weight * (double)i;
    slopes = slopes + slope;
    products = products + slope * (double)i;
  }
  tilt->slope = slopes / total;
  tilt->curvature =
      (tilt->slope * places - products) / (total * sd * inflation);
}

// One damped step of expectation propagation for an ordinal answer's site: it
// moves towards the site that gives lambda' eta the mean and variance that the
// answer itself would. rows.score must hold m. `further` is the variance that
// its cluster adds.
INLINE void update_site(Tile* t, int item, real further) {
  Bounds b;
  find_bounds(t, item, &b);
  const real precision = site_precision(t, item);
  const real variance = loaded_variance(t, item) + further;
  const real inflation = 1.0 / (1.0 - precision * variance);
  const real mean = loaded(t, item, t->shape.rows.score);
  const Cavity cavity = {(mean - variance * ROW(site_term, item)) * inflation,
                         variance * inflation};
  Tilt tilt;
  // Rounding far out in a tail can make a site sharper than any that is exact.
  real sharpest = 1.5 * sharpness_of(t, item) * sharpness_of(t, item);
  if (family_of(t, item) == NORMAL_ITEM) {
    tilt_normal(t, item, &b, &cavity, &tilt);
  } else {
    tilt_on_grid(t, item, &b, mean, variance, inflation, &tilt);
    // A lucky guess can widen the posterior, which no site may.
    tilt.curvature = choose(tilt.curvature < 0.0, 0.0, tilt.curvature);
    sharpest = 1e3 * sharpest;
  }
  const real gain = 1.0 / (1.0 - tilt.curvature * cavity.variance);
  const real new_precision = tilt.curvature * gain;
  const real new_shift =
      tilt.slope * gain + new_precision * (cavity.mean - midpoint(t, item, &b));
  const truth sound =
      choose(new_precision < 0.0, sharpest, new_precision) < sharpest;
  const real shift = load_row(t, t->sites, 2 * item + 1);
  store_row(t, t->sites, 2 * item,
            precision +
                choose(sound, SITE_DAMPING * (new_precision - precision), 0.0));
  store_row(t, t->sites, 2 * item + 1,
            shift + choose(sound, SITE_DAMPING * (new_shift - shift), 0.0));
}

// How firmly a quantity is held: by the sites, and far out on either side by
// the answers that are bounded there.
typedef struct {
  real fitted;
  real above;
  real below;
} Holds;

INLINE void add_holds(const Tile* t, int item, real loading, Holds* holds) {
  const truth rises = loading > 0.0;
  const real square = loading * loading;
  // A logistic answer's hold slackens with the distance.
  const real firm = family_of(t, item) == NORMAL_ITEM
                        ? square * sharpness_of(t, item) * sharpness_of(t, item)
                        : 0.5 * square * site_precision(t, item);
  const real observed = choose(has_code(t, item, MISSING_CODE), 0.0, 1.0);
  const real has_lower =
      choose(is_extreme(t, item, LOWEST_ANSWER), 0.0, observed);
  const real has_upper =
      choose(is_extreme(t, item, HIGHEST_ANSWER), 0.0, observed);
  holds->fitted = holds->fitted + square * site_precision(t, item);
  holds->above = holds->above + firm * choose(rises, has_upper, has_lower);
  holds->below = holds->below + firm * choose(rises, has_lower, has_upper);
}

INLINE real kept_share(const Holds* holds) {
  return choose(holds->above < holds->below, holds->above, holds->below) /
         holds->fitted;
}

// 0 while the weaker side keeps 80% of P, and 0.08 once it keeps 30% or less.
INLINE real tail_weight_for(real kept) {
  return choose(kept > 0.8, 0.0, choose(kept < 0.3, 0.08, 0.16 * (0.8 - kept)));
}

// How much heavier than normal the draws of factor a should be. Far out in one
// direction only the answers that are bounded on that side still hold the score
// back: for someone who gave only extreme answers, none. Where they leave under
// half of P, normal draws would give weights of infinite variance, and a chain
// that rarely meets the large ones looks converged while it is biased.
INLINE real tail_weight(const Tile* t, int a) {
  const real prior = PARAMETER(precision, LIST(entry_precision, a));
  Holds holds = {prior, prior, prior};
  const int end = 2 * ITEM_LIST(factor_start, a + 1);
  FOR(int i = 2 * ITEM_LIST(factor_start, a); i < end; i += 2) {
    add_holds(t, ITEM_LIST(factor_loading, i),
              loading_of(t, ITEM_LIST(factor_loading, i + 1)), &holds);
  }
  return tail_weight_for(kept_share(&holds));
}

STAGE void fit_tails(Tile* t) {
  EACH(a, t->shape.factors) {
    store_row(t, t->sites, 2 * t->form.items + a, tail_weight(t, a));
  }
}

// How far the log probability of an item's answer falls when each of its
// factors moves by its rows.total. The results go to the loadings' terms.
INLINE void probe_item(Tile* t, int j) {
  Bounds b;
  find_bounds(t, j, &b);
  const real mean = loaded(t, j, t->shape.rows.score);
  const int first = ITEM_LIST(item_start, j);
  real at_mean = 0.0;
  FOR(int e = first - 1; e < ITEM_LIST(item_start, j + 1); ++e) {
    real at = mean;
    if (e >= first)
      at = at + loading_of(t, e) * ROW(total, ITEM_LIST(loading_factor, e));
    Term term;
    any_term(t, 0, j, b.lower - at, b.upper - at, &term);
    const real height = term.log_scale - logarithm(term.inverse_mass);
    if (e < first) {
      at_mean = height;
    } else {
      LOADING_TERM(e) = at_mean - height;
    }
  }
}

// As fit_tails(), where no formula says how firmly answers hold: it compares
// the fall of the posterior, five SDs out on either side, with a normal's. A
// product bends the posterior in a way that this cannot see. rows.score must
// hold m.
STAGE void probe_tails(Tile* t) {
  const double reach = 5.0;
  const bool bent =
      t->shape.moderation.first_item > t->shape.moderation.first_product;
  FOR(int side = -1; side <= 1; side += 2) {
    SYNC_GLOBAL();
    EACH(a, t->shape.factors) {
      real fitted = precision_of(t, LIST(entry_precision, a));
      ALONG(i, FACTOR_START, a) {
        const real loading =
            loading_of(t, ITEM_LIST(factor_loading, 2 * i + 1));
        fitted =
            fitted + loading * loading *
                         site_precision(t, ITEM_LIST(factor_loading, 2 * i));
      }
      ROW(total, a) = side * reach / root(fitted);
    }
    SYNC();
    EACH(j, t->form.items) probe_item(t, j);
    SYNC();
    EACH(a, t->shape.factors) {
      const real step = ROW(total, a);
      real fall =
          step * (0.5 * step * precision_of(t, LIST(entry_precision, a)) -
                  prior_slope(t, 0, a));
      ALONG(i, FACTOR_START, a) {
        fall = fall + LOADING_TERM(ITEM_LIST(factor_loading, 2 * i + 1));
      }
      const int row = 2 * t->form.items + a;
      const real least =
          side < 0 ? (bent ? 0.03 : 0.0) : load_row(t, t->sites, row);
      const real kept = fall * (2.0 / (reach * reach));
      // With guessing there can be a second mode out there.
      const real weight =
          tail_weight_for(kept) +
          choose(kept < 0.3, 0.3 * (0.3 - choose(kept < 0.0, 0.0, kept)), 0.0);
      store_row(t, t->sites, row, choose(weight > least, weight, least));
    }
  }
}

// A continuous answer is its own exact site.
STAGE void start_sites(Tile* t) {
  if (MODERATED) {
    EACH(a, t->shape.factors) store_row(t, t->sites, anchor_row(t, a), 0.0);
    SYNC_GLOBAL();
  }
  set_constants(t);
  EACH(j, t->form.items) {
    const real sharpness = sharpness_of(t, j);
    const double first = j < t->form.continuous ? 1.0 : 0.5;
    store_row(t, t->sites, 2 * j,
              choose(has_code(t, j, MISSING_CODE), 0.0,
                     first * sharpness * sharpness));
    store_row(t, t->sites, 2 * j + 1, 0.0);
  }
}

#define SITE_SWEEPS 12

// Fits the sites afresh, so that they depend on the parameters alone.
STAGE void fit_sites(Tile* t) {
  start_sites(t);
  FOR(int sweep = 0; sweep < SITE_SWEEPS; ++sweep) {
    SYNC_GLOBAL();
    if (MODERATED) moderate(t);
    approximate_scores(t);
    run_routine(t, t->shape.routines.find_moments);
    SYNC_GLOBAL();
    EACH(j, t->form.items - t->form.continuous) {
      update_site(t, t->form.continuous + j, 0.0);
    }
    EACH(a, MODERATED ? t->shape.factors : 0) {
      store_row(t, t->sites, anchor_row(t, a),
                anchor(t, a) + SITE_DAMPING * departure(t, 0, a));
    }
  }
  SYNC_GLOBAL();
  if (ANY_FAMILY) {
    probe_tails(t);
  } else {
    fit_tails(t);
  }
}
