// The Gaussian approximation to each person's factor scores.
//
// A site stands in for one answer: a normal in lambda' eta with precision w and
// centre (midpoint of the answer's inner bounds) + shift / w. Together with
// the prior the sites give N(m, inverse of P), with P = L L'.

INLINE int site_rows(const Tile* t) {
  return 2 * t->form.items + t->shape.factors;
}

INLINE real loading_of(const Tile* t, int e) {
  if (SPARSE) return ROW(loading, e);
  return PARAMETER(loading, e);
}

INLINE real site_precision(const Tile* t, int item) {
  return load_row(t, t->sites, 2 * item);
}

INLINE truth is_extreme(const Tile* t, int item, int which) {
  return has_code(t, t->form.items + item, which);
}

// The share of the lower bound in the midpoint. An extreme answer's outer bound
// has none: it is open, or it borders an empty category and wanders far.
INLINE real lower_share(const Tile* t, int item) {
  if (item < t->form.continuous) return 0.0;
  return choose(is_extreme(t, item, LOWEST_ANSWER), 0.0,
                choose(is_extreme(t, item, HIGHEST_ANSWER), 1.0, 0.5));
}

INLINE real midpoint(const Tile* t, int item, const Bounds* b) {
  const real share = lower_share(t, item);
  return share * b->lower + (1.0 - share) * b->upper;
}

// lambda' x, for the vector x that starts at scratch row `first`.
INLINE real loaded(const Tile* t, int item, int first) {
  real sum = 0.0;
  FOR(int e = ITEM_LIST(item_start, item); e < ITEM_LIST(item_start, item + 1);
      ++e) {
    sum =
        sum + loading_of(t, e) * ANY_ROW(first + ITEM_LIST(loading_factor, e));
  }
  return sum;
}

// The element of A lambda that belongs to a loading's factor, where lambda is
// its item's loadings and A the symmetric matrix in rows.adjoint.
INLINE real spread_loadings(const Tile* t, int e) {
  real sum = 0.0;
  const int end = 2 * ITEM_LIST(fellow_start, e + 1);
  FOR(int i = 2 * ITEM_LIST(fellow_start, e); i < end; i += 2) {
    sum = sum + loading_of(t, ITEM_LIST(fellow, i)) *
                    ROW(adjoint, ITEM_LIST(fellow, i + 1));
  }
  return sum;
}

// Sets the rows that depend on the parameters alone.
STAGE void set_constants(Tile* t) {
  ONCE() {
    ROW(zero, 0) = 0.0;
    ROW(minus_one, 0) = -1.0;
  }
  if (SPARSE) {
    EACH(e, t->form.loadings) ROW(loading, e) = ITEM_PARAMETER(loading, e);
    SYNC();
  }
}

// Sets rows.site_term, and P and P m in rows.triangle and rows.total.
STAGE void combine_sites(Tile* t) {
  EACH(j, t->form.items) {
    Bounds b;
    find_bounds(t, j, &b);
    ROW(site_term, j) = load_row(t, t->sites, 2 * j + 1) +
                        site_precision(t, j) * midpoint(t, j, &b);
  }
  EACH(entry, t->shape.entries) {
    const int prior = LIST(entry_precision, entry);
    real sum = prior < 0 ? 0.0 : PARAMETER(precision, prior);
    const int end = 3 * ITEM_LIST(entry_start, entry + 1);
    for (int i = 3 * ITEM_LIST(entry_start, entry); i < end; i += 3) {
      sum = sum + site_precision(t, ITEM_LIST(entry_pair, i)) *
                      (loading_of(t, ITEM_LIST(entry_pair, i + 1)) *
                       loading_of(t, ITEM_LIST(entry_pair, i + 2)));
    }
    ROW(triangle, entry) = sum;
  }
  SYNC();
  EACH(a, t->shape.factors) {
    real sum = 0.0;
    const int end = 2 * ITEM_LIST(factor_start, a + 1);
    for (int i = 2 * ITEM_LIST(factor_start, a); i < end; i += 2) {
      sum = sum + ROW(site_term, ITEM_LIST(factor_loading, i)) *
                      loading_of(t, ITEM_LIST(factor_loading, i + 1));
    }
    ROW(total, a) = sum;
  }
  SYNC();
}

// Sets rows.site_term, L and rows.centre for the current parameters.
STAGE void approximate_scores(Tile* t) {
  combine_sites(t);
  run_routine(t, t->shape.routines.factorize);
}

// The variance of lambda' eta. rows.adjoint must hold the inverse of P.
INLINE real loaded_variance(const Tile* t, int item) {
  real variance = 0.0;
  const int end = ITEM_LIST(item_start, item + 1);
  FOR(int e = ITEM_LIST(item_start, item); e < end; ++e) {
    variance = variance + loading_of(t, e) * spread_loadings(t, e);
  }
  return variance;
}

// One damped step of expectation propagation for an ordinal answer's site: it
// moves towards the site that gives lambda' eta the mean and variance that the
// answer itself would. rows.score must hold m. `further` is the variance that
// its cluster adds.
INLINE void update_site(Tile* t, int item, real further) {
  const double damping = 0.7;
  Bounds b;
  find_bounds(t, item, &b);
  const real precision = site_precision(t, item);
  const real variance = loaded_variance(t, item) + further;
  const real inflation = 1.0 / (1.0 - precision * variance);
  const real cavity_variance = variance * inflation;
  const real cavity_mean =
      (loaded(t, item, t->shape.rows.score) - variance * ROW(site_term, item)) *
      inflation;
  const real unit = 1.0 / root(1.0 + cavity_variance);
  const real lower = (b.lower - cavity_mean) * unit;
  const real upper = (b.upper - cavity_mean) * unit;
  Interval in;
  answer_term(t, item, lower, upper, &in);
  const real slope = -(in.lower_slope + in.upper_slope) * unit;
  const real curvature =
      slope * slope +
      (lower * in.lower_slope + upper * in.upper_slope) * unit * unit;
  const real gain = 1.0 / (1.0 - curvature * cavity_variance);
  const real new_precision = curvature * gain;
  const real new_shift =
      slope * gain + new_precision * (cavity_mean - midpoint(t, item, &b));
  // The exact precision is in [0, 1]; rounding far out in a tail can leave it.
  const truth sound = magnitude(new_precision - 0.75) < 0.75;
  const real shift = load_row(t, t->sites, 2 * item + 1);
  store_row(
      t, t->sites, 2 * item,
      precision + choose(sound, damping * (new_precision - precision), 0.0));
  store_row(t, t->sites, 2 * item + 1,
            shift + choose(sound, damping * (new_shift - shift), 0.0));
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
  const real observed = choose(has_code(t, item, MISSING_CODE), 0.0, 1.0);
  const real has_lower =
      choose(is_extreme(t, item, LOWEST_ANSWER), 0.0, observed);
  const real has_upper =
      choose(is_extreme(t, item, HIGHEST_ANSWER), 0.0, observed);
  holds->fitted = holds->fitted + square * site_precision(t, item);
  holds->above = holds->above + square * choose(rises, has_upper, has_lower);
  holds->below = holds->below + square * choose(rises, has_lower, has_upper);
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

// A continuous answer is its own exact site.
STAGE void start_sites(Tile* t) {
  set_constants(t);
  EACH(j, t->form.items) {
    const double first = j < t->form.continuous ? 1.0 : 0.5;
    store_row(t, t->sites, 2 * j,
              choose(has_code(t, j, MISSING_CODE), 0.0, first));
    store_row(t, t->sites, 2 * j + 1, 0.0);
  }
}

STAGE void fit_tails(Tile* t) {
  EACH(a, t->shape.factors) {
    store_row(t, t->sites, 2 * t->form.items + a, tail_weight(t, a));
  }
}

#define SITE_SWEEPS 12

// Fits the sites afresh, so that they depend on the parameters alone.
STAGE void fit_sites(Tile* t) {
  start_sites(t);
  FOR(int sweep = 0; sweep < SITE_SWEEPS; ++sweep) {
    SYNC_GLOBAL();
    approximate_scores(t);
    run_routine(t, t->shape.routines.find_moments);
    SYNC_GLOBAL();
    EACH(j, t->form.items - t->form.continuous) {
      update_site(t, t->form.continuous + j, 0.0);
    }
  }
  SYNC_GLOBAL();
  fit_tails(t);
}
