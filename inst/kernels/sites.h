// The Gaussian approximation to each person's factor scores.
//
// A site stands in for one answer: a normal in lambda' eta with precision w and
// centre (midpoint of the answer's inner bounds) + shift / w. Together with
// the prior the sites give N(m, inverse of P), with P = L L'.

INLINE int site_rows(const Tile* t) {
  return 2 * t->form.items + t->shape.factor_sites;
}

INLINE real loading_of(const Tile* t, int e) {
  if (SPARSE || MODERATED) return ROW(loading, e);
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

// The slope of the log prior density in factor a, at replicate r's scores.
INLINE real prior_slope(const Tile* t, int r, int a) {
  real slope = 0.0;
  const int end = 2 * LIST(neighbour_start, a + 1);
  for (int i = 2 * LIST(neighbour_start, a); i < end; i += 2) {
    slope = slope - precision_of(t, LIST(neighbour, i + 1)) *
                        ROW(score, r * t->shape.factors + LIST(neighbour, i));
  }
  return slope;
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
  if (MODERATED) moderate(t);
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
    real sum = prior < 0 ? 0.0 : precision_of(t, prior);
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
