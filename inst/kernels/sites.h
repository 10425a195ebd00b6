// The Gaussian approximation to each person's factor scores.
//
// A site stands in for one answer: a normal in lambda' eta with precision w and
// centre (midpoint of the answer's inner bounds) + shift / w. Together with
// the prior the sites give N(m, inverse of P), with P = L L'.

INLINE int entry_of(int row, int column) {
  return (row * (row + 1) >> 1) + column;
}

INLINE int symmetric_entry(int a, int b) {
  return a >= b ? entry_of(a, b) : entry_of(b, a);
}

INLINE real site_precision(const Tile* t, int item) {
  return load_row(t, t->sites, 2 * item);
}

INLINE truth is_extreme(const Tile* t, int item, int which) {
  return has_code(t, t->shape.items + item, which);
}

// The share of the lower bound in the midpoint. An extreme answer's outer bound
// has none: it is open, or it borders an empty category and wanders far.
INLINE real lower_share(const Tile* t, int item) {
  if (item < t->shape.continuous) return 0.0;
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
  for (int e = LIST(item_start, item); e < LIST(item_start, item + 1); ++e) {
    sum =
        sum + PARAMETER(loading, e) * ANY_ROW(first + LIST(loading_factor, e));
  }
  return sum;
}

// Element a of the inverse of L times the vector at scratch row `first`.
INLINE real whiten(const Tile* t, int a, int first) {
  real sum = 0.0;
  for (int b = 0; b <= a; ++b) {
    sum = sum + ROW(inverse, entry_of(a, b)) * ANY_ROW(first + b);
  }
  return sum;
}

// The same with the inverse of L transposed.
INLINE real unwhiten(const Tile* t, int a, int first) {
  real sum = 0.0;
  for (int b = a; b < t->shape.factors; ++b) {
    sum = sum + ROW(inverse, entry_of(b, a)) * ANY_ROW(first + b);
  }
  return sum;
}

// Sets rows.site_term, and P and P m in rows.triangle and rows.total.
STAGE void combine_sites(Tile* t) {
  EACH(j, t->shape.items) {
    Bounds b;
    find_bounds(t, j, &b);
    ROW(site_term, j) = load_row(t, t->sites, 2 * j + 1) +
                        site_precision(t, j) * midpoint(t, j, &b);
  }
  EACH(entry, t->shape.entries) {
    real sum = PARAMETER(precision, entry);
    const int end = 3 * LIST(entry_start, entry + 1);
    for (int i = 3 * LIST(entry_start, entry); i < end; i += 3) {
      sum = sum + site_precision(t, LIST(entry_pair, i)) *
                      (PARAMETER(loading, LIST(entry_pair, i + 1)) *
                       PARAMETER(loading, LIST(entry_pair, i + 2)));
    }
    ROW(triangle, entry) = sum;
  }
  SYNC();
  EACH(a, t->shape.factors) {
    real sum = 0.0;
    const int end = 2 * LIST(factor_start, a + 1);
    for (int i = 2 * LIST(factor_start, a); i < end; i += 2) {
      sum = sum + ROW(site_term, LIST(factor_loading, i)) *
                      PARAMETER(loading, LIST(factor_loading, i + 1));
    }
    ROW(total, a) = sum;
  }
}

// Sets rows.inverse from P. Of L itself only the part below the diagonal is
// formed.
STAGE void invert_cholesky(Tile* t) {
  const int k = t->shape.factors;
  for (int c = 0; c < k; ++c) {
    EACH(i, k - c) {
      real sum = ROW(triangle, entry_of(c + i, c));
      for (int m = 0; m < c; ++m) {
        sum = sum -
              ROW(triangle, entry_of(c + i, m)) * ROW(triangle, entry_of(c, m));
      }
      ROW(triangle, entry_of(c + i, c)) = sum;
    }
    SYNC();
    const real unit = 1.0 / root(ROW(triangle, entry_of(c, c)));
    ONCE() {
      ROW(inverse, entry_of(c, c)) = unit;
    }
    EACH(i, k - c - 1) {
      const int entry = entry_of(c + 1 + i, c);
      ROW(triangle, entry) = ROW(triangle, entry) * unit;
    }
    SYNC();
  }
  EACH(c, k - 1) {
    for (int a = c + 1; a < k; ++a) {
      real sum = 0.0;
      for (int m = c; m < a; ++m) {
        sum =
            sum - ROW(triangle, entry_of(a, m)) * ROW(inverse, entry_of(m, c));
      }
      ROW(inverse, entry_of(a, c)) = sum * ROW(inverse, entry_of(a, a));
    }
  }
  SYNC();
}

// Sets rows.site_term, rows.inverse and rows.centre for the current parameters.
STAGE void approximate_scores(Tile* t) {
  combine_sites(t);
  invert_cholesky(t);
  EACH(a, t->shape.factors) {
    ROW(centre, a) = whiten(t, a, t->shape.rows.total);
  }
  SYNC();
}

// The variance of lambda' eta under the approximation.
INLINE real loaded_variance(const Tile* t, int item) {
  real variance = 0.0;
  for (int a = 0; a < t->shape.factors; ++a) {
    real sum = 0.0;
    for (int e = LIST(item_start, item); e < LIST(item_start, item + 1); ++e) {
      const int b = LIST(loading_factor, e);
      if (b > a) continue;
      sum = sum + PARAMETER(loading, e) * ROW(inverse, entry_of(a, b));
    }
    variance = variance + sum * sum;
  }
  return variance;
}

// One damped step of expectation propagation for an ordinal answer's site: it
// moves towards the site that gives lambda' eta the mean and variance that the
// answer itself would. rows.score must hold m.
INLINE void update_site(Tile* t, int item) {
  const double damping = 0.7;
  Bounds b;
  find_bounds(t, item, &b);
  const real precision = site_precision(t, item);
  const real variance = loaded_variance(t, item);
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

// How much heavier than normal the draws of factor a should be. Far out in one
// direction only the answers that are bounded on that side still hold the score
// back: for someone who gave only extreme answers, none. Where they leave under
// half of P, normal draws would give weights of infinite variance, and a chain
// that rarely meets the large ones looks converged while it is biased.
INLINE real tail_weight(const Tile* t, int a) {
  real fitted = PARAMETER(precision, entry_of(a, a));
  real above = fitted;
  real below = fitted;
  const int end = 2 * LIST(factor_start, a + 1);
  for (int i = 2 * LIST(factor_start, a); i < end; i += 2) {
    const int j = LIST(factor_loading, i);
    const double loading = PARAMETER(loading, LIST(factor_loading, i + 1));
    const real observed = choose(has_code(t, j, MISSING_CODE), 0.0, 1.0);
    const real has_lower =
        choose(is_extreme(t, j, LOWEST_ANSWER), 0.0, observed);
    const real has_upper =
        choose(is_extreme(t, j, HIGHEST_ANSWER), 0.0, observed);
    fitted = fitted + loading * loading * site_precision(t, j);
    above = above + loading * loading * (loading > 0.0 ? has_upper : has_lower);
    below = below + loading * loading * (loading > 0.0 ? has_lower : has_upper);
  }
  // 0 while the weaker side keeps 80% of P, and 0.08 once it keeps 30% or less.
  const real kept = choose(above < below, above, below) / fitted;
  return choose(kept > 0.8, 0.0, choose(kept < 0.3, 0.08, 0.16 * (0.8 - kept)));
}

// Fits the sites afresh, so that they depend on the parameters alone. A
// continuous answer is its own exact site.
STAGE void fit_sites(Tile* t) {
  EACH(j, t->shape.items) {
    const double first = j < t->shape.continuous ? 1.0 : 0.5;
    store_row(t, t->sites, 2 * j,
              choose(has_code(t, j, MISSING_CODE), 0.0, first));
    store_row(t, t->sites, 2 * j + 1, 0.0);
  }
  for (int sweep = 0; sweep < 12; ++sweep) {
    SYNC_GLOBAL();
    approximate_scores(t);
    EACH(a, t->shape.factors) {
      ROW(score, a) = unwhiten(t, a, t->shape.rows.centre);
    }
    SYNC_GLOBAL();
    EACH(j, t->shape.items - t->shape.continuous) {
      update_site(t, t->shape.continuous + j);
    }
  }
  SYNC_GLOBAL();
  EACH(a, t->shape.factors) {
    store_row(t, t->sites, 2 * t->shape.items + a, tail_weight(t, a));
  }
}
