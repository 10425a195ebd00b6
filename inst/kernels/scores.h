// The "scores" estimator, for items that are independent given the factors:
// importance sampling of eta = m + inverse(L') z from the approximation of
// sites.h. The gradient runs through m and L, which is what frees the
// parameters from z.

INLINE void prepare(Tile* t) {
  set_constants(t);
  approximate_scores(t);
}

// An antithetic pair of the numbers that shape_auxiliaries() starts from.
INLINE void make_pair(real u, real* first, real* second) {
  *first = normal_quantile(u);
  *second = -*first;
}

// Turns a normal x into z = s x (1 - 3 c + c x^2), for a tail weight c.
INLINE real widen(real x, real c, double s, LogProduct* inverse_density) {
  const real square = x * x;
  multiply(inverse_density, s * (square * (3.0 * c) + (1.0 - 3.0 * c)),
           0.5 * square);
  return s * x * (square * c + (1.0 - 3.0 * c));
}

// Widens each normal by the person's tail weight for that factor, and by the
// task's spread.
STAGE void shape_auxiliaries(Tile* t) {
  const int k = t->shape.factors;
  const double s = 1.0 + t->task.widening;
  EACH(r, t->shape.replicates) {
    LogProduct inverse_density;
    begin_product(&inverse_density, 0.0);
    FOR(int a = 0; a < k; ++a) {
      const real c = load_row(t, t->sites, 2 * t->form.items + a);
      ROW(auxiliary, r * (k + 1) + a) =
          widen(ROW(auxiliary, r * (k + 1) + a), c, s, &inverse_density);
    }
    ROW(auxiliary, r * (k + 1) + k) = log_of(&inverse_density);
  }
  SYNC();
}

// Replaces replicate r's bounds with their slopes, and gives the product of the
// answers' inverse terms.
STAGE LogProduct weigh_any_answers(Tile* t, int r) {
  LogProduct weight;
  begin_product(&weight, 0.0);
  EACH(j, t->form.items) {
    const int at = r * t->form.items + j;
    expect_row(t->sites, site_rows(t), 2 * j);
    expect_row(t->sites, site_rows(t), 2 * j + 1);
    Term term;
    any_term(t, r, j, LOWER_SLOPE(at), UPPER_SLOPE(at), &term);
    multiply(&weight, term.inverse_mass, -term.log_scale);
    LOWER_SLOPE(at) = term.lower_slope;
    UPPER_SLOPE(at) = term.upper_slope;
    if (MODERATED) ROW(sharpness_slope, at) = term.sharpness_slope;
  }
  return weight;
}

// Sets the terms of each replicate's log weight, its slopes, and the prior's
// part of its score slope.
STAGE void weigh(Tile* t, bool with_slopes) {
  const int k = t->shape.factors;
  const int p = t->form.items;
  run_routine(t, t->shape.routines.find_scores);
  FOR(int r = 0; r < t->shape.replicates; ++r) {
    // Two short loops overlap their iterations better than one long one, so
    // the slopes' rows first hold the bounds.
    EACH(j, p) {
      Bounds b;
      find_bounds(t, j, &b);
      real mean = loaded(t, j, t->shape.rows.score + r * k);
      if (MODERATED) mean = mean + curved_part(t, r, j);
      LOWER_SLOPE(r * p + j) = b.lower - mean;
      UPPER_SLOPE(r * p + j) = b.upper - mean;
    }
    LogProduct weight;
    begin_product(&weight, 0.0);
    if (ANY_FAMILY) weight = weigh_any_answers(t, r);
    EACH(j, ANY_FAMILY ? 0 : p) {
      const int at = r * p + j;
      expect_row(t->sites, site_rows(t), 2 * j);
      expect_row(t->sites, site_rows(t), 2 * j + 1);
      Interval in;
      answer_term(t, j, LOWER_SLOPE(at), UPPER_SLOPE(at), &in);
      multiply(&weight, in.inverse_mass, -in.log_scale);
      if (with_slopes) {
        LOWER_SLOPE(at) = in.lower_slope;
        UPPER_SLOPE(at) = in.upper_slope;
      }
    }
    invert(&weight);
    EACH(a, k) {
      const real score_slope = prior_slope(t, r, a);
      ROW(score_slope, r * k + a) = score_slope;
      multiply(&weight,
               MODERATED ? ROW(triangle, a) * QUANTITY(first_factor, a)
                         : ROW(triangle, a),
               0.5 * score_slope * ROW(score, r * k + a));
    }
    ONCE() {
      weight.sum = weight.sum + ROW(auxiliary, r * (k + 1) + k) +
                   PARAMETER(normalizer, 0);
    }
    ROW(partial, r * SLICES + SLICE) = log_of(&weight);
  }
  SYNC();
}

INLINE real log_weight(const Tile* t, int r) {
  real sum = ROW(partial, r * SLICES);
  for (int s = 1; s < SLICES; ++s) sum = sum + ROW(partial, r * SLICES + s);
  return sum;
}

// An item that is not normal has no latent response, and its linear predictor
// stands in. In a moderated model the factors stand in for all of them.
INLINE int response_count(const Tile* t) {
  return MODERATED ? t->shape.factors : t->form.items;
}

INLINE bool has_rest(const Tile* t, int item) {
  return !MODERATED && family_of(t, item) == NORMAL_ITEM;
}

// What replicate r settles of a latent response: the factors' part.
INLINE real settled_response(const Tile* t, int r, int item) {
  if (MODERATED) return ROW(score, r * t->shape.factors + item);
  return loaded(t, item, t->shape.rows.score + r * t->shape.factors);
}

// The mean of the rest. That of a cut normal is minus its slope in a shift.
INLINE real expected_rest(const Tile* t, int r, int item) {
  if (!has_rest(t, item)) return 0.0;
  if (!ANY_FAMILY) return -shift_slope(t, r, item);
  return -shift_slope(t, r, item) /
         (sharpness_of(t, item) * sharpness_of(t, item));
}

// The u quantile of the rest.
INLINE real drawn_rest(const Tile* t, int item, real settled, real u) {
  if (!has_rest(t, item)) return 0.0;
  Bounds b;
  find_bounds(t, item, &b);
  Interval in;
  const real sharpness = sharpness_of(t, item);
  const real lower = (b.lower - settled) * sharpness;
  answer_term(t, item, lower, (b.upper - settled) * sharpness, &in);
  return answer_residual(t, item, &in, lower, u) / sharpness;
}

// Completes and weights the score slopes.
STAGE void gather_score_slopes(Tile* t) {
  const int k = t->shape.factors;
  FOR(int r = 0; r < t->shape.replicates; ++r) {
    EACH(a, k) {
      real score_slope = ROW(score_slope, r * k + a);
      const int end = 2 * ITEM_LIST(factor_start, a + 1);
      for (int i = 2 * ITEM_LIST(factor_start, a); i < end; i += 2) {
        const int e = ITEM_LIST(factor_loading, i + 1);
        real loading = loading_of(t, e);
        if (MODERATED) loading = loading + curved_slope(t, r, e);
        score_slope = score_slope -
                      shift_slope(t, r, ITEM_LIST(factor_loading, i)) * loading;
      }
      ROW(score_slope, r * k + a) = score_slope * ROW(weight, r);
    }
  }
  SYNC();
}

// Leaves the gradient of an item's loadings in their terms' rows, and that of
// its bounds in the first replicate's slopes.
INLINE void differentiate_item(Tile* t, int j) {
  const int k = t->shape.factors;
  const int p = t->form.items;
  const real precision = site_precision(t, j);
  const real site_term = ROW(site_term, j);
  const real first_lower = ROW(weight, 0) * LOWER_SLOPE(j);
  const real first_upper = ROW(weight, 0) * UPPER_SLOPE(j);
  real loaded_total = 0.0;
  const int end = ITEM_LIST(item_start, j + 1);
  FOR(int e = ITEM_LIST(item_start, j); e < end; ++e) {
    const int a = ITEM_LIST(loading_factor, e);
    loaded_total = loaded_total + loading_of(t, e) * ROW(total, a);
    real sum = precision * spread_loadings(t, e) + ROW(total, a) * site_term -
               ROW(score, a) * (first_lower + first_upper);
    FOR(int r = 1; r < t->shape.replicates; ++r) {
      sum = sum - ROW(weight, r) * ROW(score, r * k + a) * shift_slope(t, r, j);
    }
    LOADING_TERM(e) = sum;
  }
  const real through_midpoint = precision * loaded_total;
  const real through_lower = through_midpoint * lower_share(t, j);
  real lower = first_lower + through_lower;
  real upper = first_upper + (through_midpoint - through_lower);
  FOR(int r = 1; r < t->shape.replicates; ++r) {
    lower = lower + ROW(weight, r) * LOWER_SLOPE(r * p + j);
    upper = upper + ROW(weight, r) * UPPER_SLOPE(r * p + j);
  }
  LOWER_SLOPE(j) = lower;
  UPPER_SLOPE(j) = upper;
}

// The part of a precision's gradient that runs through P.
INLINE real precision_adjoint(const Tile* t, int i) {
  const bool diagonal =
      LIST(precision_place, 3 * i) == LIST(precision_place, 3 * i + 1);
  return ROW(adjoint, LIST(precision_place, 3 * i + 2)) *
         (diagonal ? 0.5 : 1.0);
}

INLINE real precision_gradient(const Tile* t, int i) {
  const int k = t->shape.factors;
  const int a = LIST(precision_place, 3 * i);
  const int b = LIST(precision_place, 3 * i + 1);
  real sum = ROW(adjoint, LIST(precision_place, 3 * i + 2)) -
             ROW(weight, 0) * ROW(score, a) * ROW(score, b);
  FOR(int r = 1; r < t->shape.replicates; ++r) {
    sum = sum - ROW(weight, r) * ROW(score, r * k + a) * ROW(score, r * k + b);
  }
  return sum * (a == b ? 0.5 : 1.0);
}

// Begins the slopes of an item's products with those through their remainders.
INLINE void differentiate_remainders(Tile* t, int j) {
  ALONG(p, PRODUCT_START, j) {
    real sum = 0.0;
    FOR(int r = 0; r < t->shape.replicates; ++r) {
      sum = sum - ROW(weight, r) * shift_slope(t, r, j) * remainder_of(t, r, p);
    }
    QUANTITY_SLOPE(first_product, p) = sum;
  }
}

// Completes the quantities' slopes, and adds the gradient of their terms.
STAGE void differentiate_quantities(Tile* t) {
  EACH(e, t->form.loadings) ROW(quantity_slope, e) = LOADING_TERM(e);
  EACH(j, t->form.items) {
    ALONG(p, PRODUCT_START, j) {
      real sum = shift_slope(t, 0, j) * anchor_product(t, p);
      for (int side = 0; side < 2; ++side) {
        sum =
            sum + LOADING_TERM(MODERATION_LIST(product_loading, 2 * p + side)) *
                      anchor(t, product_factor(t, p, 1 - side));
      }
      QUANTITY_SLOPE(first_product, p) = QUANTITY_SLOPE(first_product, p) + sum;
    }
    QUANTITY_SLOPE(first_item, j) =
        weighted_rows(t, t->shape.rows.sharpness_slope, t->form.items, j);
  }
  EACH(a, t->shape.factors) {
    real sum = total_weight(t);
    const int end = 2 * LIST(neighbour_start, a + 1);
    FOR(int i = 2 * LIST(neighbour_start, a); i < end; i += 2) {
      const int at = LIST(neighbour, i + 1);
      sum = sum + precision_gradient(t, at) * precision_of(t, at) *
                      (LIST(neighbour, i) == a ? 2.0 : 1.0);
    }
    QUANTITY_SLOPE(first_factor, a) = sum;
  }
  SYNC();
  SUM_EACH(
      i, t->shape.moderation.terms, moderation,
      ROW(quantity_slope, MODERATION_LIST(term_quantity, i)) * moderator(t, i));
}

// Adds the gradient of the log weights, each times its rows.weight. It uses up
// rows.site_term.
STAGE void differentiate(Tile* t) {
  gather_score_slopes(t);
  run_routine(t, t->shape.routines.find_adjoints);
  EACH(j, t->form.items) {
    if (MODERATED) differentiate_remainders(t, j);
    differentiate_item(t, j);
  }
  SYNC();
  sum_bound_gradients(t);
  SUM_EACH_ITEM(e, t->form.loadings, loading, LOADING_TERM(e));
  if (ANY_FAMILY) {
    SUM_EACH_ITEM(i, t->form.owns, own,
                  weighted_rows(t, t->shape.rows.own_slope, t->form.owns, i));
  }
  if (MODERATED) differentiate_quantities(t);
  SUM_EACH(i, t->shape.precisions, precision,
           precision_gradient(t, i) * precision_factor(t, i));
  SUM_EACH(i, 1, normalizer, total_weight(t));
}
