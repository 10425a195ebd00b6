// The "scores" estimator, for items that are independent given the factors:
// importance sampling of eta = m + inverse(L') z from the approximation of
// sites.h. The gradient runs through m and L, which is what frees the
// parameters from z.

INLINE void prepare(Tile* t) { approximate_scores(t); }

// Turns uniforms into z = s x (1 - 3 c + c x^2), with x normal, c the person's
// tail weight for that factor, and s the task's spread.
STAGE void shape_auxiliaries(Tile* t) {
  const int k = t->shape.factors;
  const double s = 1.0 + t->task.widening;
  EACH(r, t->shape.replicates) {
    LogProduct inverse_density;
    begin_product(&inverse_density, 0.0);
    for (int a = 0; a < k; ++a) {
      const real c = load_row(t, t->sites, 2 * t->shape.items + a);
      const real x = normal_quantile(ROW(auxiliary, r * (k + 1) + a));
      const real square = x * x;
      ROW(auxiliary, r * (k + 1) + a) = s * x * (square * c + (1.0 - 3.0 * c));
      multiply(&inverse_density, s * (square * (3.0 * c) + (1.0 - 3.0 * c)),
               0.5 * square);
    }
    ROW(auxiliary, r * (k + 1) + k) = log_of(&inverse_density);
  }
  SYNC();
}

// Sets the terms of each replicate's log weight, its slopes, and the prior's
// part of its score slope.
STAGE void weigh(Tile* t, bool with_slopes) {
  const int k = t->shape.factors;
  const int p = t->shape.items;
  for (int r = 0; r < t->shape.replicates; ++r) {
    EACH(a, k) {
      ROW(score, r * k + a) =
          unwhiten(t, a, t->shape.rows.centre) +
          unwhiten(t, a, t->shape.rows.auxiliary + r * (k + 1));
    }
  }
  SYNC();
  for (int r = 0; r < t->shape.replicates; ++r) {
    // Two short loops overlap their iterations better than one long one, so
    // the slopes' rows first hold the bounds.
    EACH(j, p) {
      Bounds b;
      find_bounds(t, j, &b);
      const real mean = loaded(t, j, t->shape.rows.score + r * k);
      ROW(lower_slope, r * p + j) = b.lower - mean;
      ROW(upper_slope, r * p + j) = b.upper - mean;
    }
    LogProduct weight;
    begin_product(&weight, 0.0);
    EACH(j, p) {
      const int at = r * p + j;
      expect_row(t->sites, t->shape.site_rows, 2 * j);
      expect_row(t->sites, t->shape.site_rows, 2 * j + 1);
      Interval in;
      answer_term(t, j, ROW(lower_slope, at), ROW(upper_slope, at), &in);
      multiply(&weight, in.mass, in.log_scale);
      if (with_slopes) {
        ROW(lower_slope, at) = in.lower_slope;
        ROW(upper_slope, at) = in.upper_slope;
      }
    }
    EACH(a, k) {
      real score_slope = 0.0;
      for (int b = 0; b < k; ++b) {
        score_slope =
            score_slope -
            PARAMETER(precision, symmetric_entry(a, b)) * ROW(score, r * k + b);
      }
      ROW(score_slope, r * k + a) = score_slope;
      multiply(&weight, ROW(inverse, entry_of(a, a)),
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

// What replicate r settles of a latent response: the factors' part.
INLINE real settled_response(const Tile* t, int r, int item) {
  return loaded(t, item, t->shape.rows.score + r * t->shape.factors);
}

// The mean of the rest. That of a cut normal is minus its slope in a shift.
INLINE real expected_rest(const Tile* t, int r, int item) {
  return -shift_slope(t, r, item);
}

// The u quantile of the rest.
INLINE real drawn_rest(const Tile* t, int item, real settled, real u) {
  Bounds b;
  find_bounds(t, item, &b);
  Interval in;
  answer_term(t, item, b.lower - settled, b.upper - settled, &in);
  return answer_residual(t, item, &in, b.lower - settled, u);
}

// Completes and weights the score slopes, and whitens them.
STAGE void gather_score_slopes(Tile* t) {
  const int k = t->shape.factors;
  for (int r = 0; r < t->shape.replicates; ++r) {
    EACH(a, k) {
      real score_slope = ROW(score_slope, r * k + a);
      const int end = 2 * LIST(factor_start, a + 1);
      for (int i = 2 * LIST(factor_start, a); i < end; i += 2) {
        score_slope =
            score_slope - shift_slope(t, r, LIST(factor_loading, i)) *
                              PARAMETER(loading, LIST(factor_loading, i + 1));
      }
      ROW(score_slope, r * k + a) = score_slope * ROW(weight, r);
    }
  }
  SYNC();
  EACH(a, k) {
    real sum = 0.0;
    for (int r = 0; r < t->shape.replicates; ++r) {
      const real whitened = whiten(t, a, t->shape.rows.score_slope + r * k);
      ROW(whitened, r * k + a) = whitened;
      sum = sum + whitened;
    }
    ROW(mean_slope, a) = sum;
  }
  SYNC();
}

// Leaves the adjoints of P and of P m in rows.triangle and rows.total. With W
// the inverse of L, u the whitened score slope and y = L' m, that of P is
// W' S W for the symmetric S whose lower triangle is
// -(z u' + u y' + y u' + I) / 2.
STAGE void differentiate_approximation(Tile* t) {
  const int k = t->shape.factors;
  EACH(entry, t->shape.entries) {
    const int a = LIST(entry_row, entry);
    const int b = LIST(entry_column, entry);
    real sum = ROW(mean_slope, a) * ROW(centre, b) +
               ROW(mean_slope, b) * ROW(centre, a);
    for (int r = 0; r < t->shape.replicates; ++r) {
      sum = sum + ROW(auxiliary, r * (k + 1) + a) * ROW(whitened, r * k + b);
    }
    if (a == b) sum = sum + total_weight(t);
    ROW(triangle, entry) = -0.5 * sum;
  }
  EACH(a, k) {
    ROW(total, a) = unwhiten(t, a, t->shape.rows.mean_slope);
  }
  SYNC();
  EACH(entry, t->shape.entries) {
    const int a = LIST(entry_row, entry);
    const int c = LIST(entry_column, entry);
    real sum = 0.0;
    for (int b = c; b < k; ++b) {
      sum = sum +
            ROW(triangle, symmetric_entry(a, b)) * ROW(inverse, entry_of(b, c));
    }
    ROW(product, entry) = sum;
  }
  SYNC();
  EACH(entry, t->shape.entries) {
    const int a = LIST(entry_row, entry);
    const int c = LIST(entry_column, entry);
    real sum = 0.0;
    for (int b = a; b < k; ++b) {
      sum = sum + ROW(inverse, entry_of(b, a)) * ROW(product, entry_of(b, c));
    }
    ROW(triangle, entry) = sum;
  }
  SYNC();
}

INLINE real loading_gradient(const Tile* t, int e) {
  const int j = LIST(loading_item, e);
  const int a = LIST(loading_factor, e);
  real through_precision = 0.0;
  for (int f = LIST(item_start, j); f < LIST(item_start, j + 1); ++f) {
    through_precision =
        through_precision +
        ROW(triangle, symmetric_entry(a, LIST(loading_factor, f))) *
            (2.0 * PARAMETER(loading, f));
  }
  real sum = site_precision(t, j) * through_precision +
             ROW(total, a) * ROW(site_term, j);
  for (int r = 0; r < t->shape.replicates; ++r) {
    sum = sum - ROW(weight, r) * ROW(score, r * t->shape.factors + a) *
                    shift_slope(t, r, j);
  }
  return sum;
}

INLINE real precision_gradient(const Tile* t, int entry) {
  const int k = t->shape.factors;
  const int a = LIST(entry_row, entry);
  const int b = LIST(entry_column, entry);
  real sum = ROW(triangle, entry);
  for (int r = 0; r < t->shape.replicates; ++r) {
    sum = sum -
          0.5 * ROW(weight, r) * ROW(score, r * k + a) * ROW(score, r * k + b);
  }
  return sum * (a == b ? 1.0 : 2.0);
}

// Adds the gradient of the log weights, each times its rows.weight.
STAGE void differentiate(Tile* t) {
  const int p = t->shape.items;
  gather_score_slopes(t);
  differentiate_approximation(t);
  SUM_EACH(e, t->shape.loadings, loading, loading_gradient(t, e));
  SUM_EACH(e, t->shape.entries, precision, precision_gradient(t, e));
  SUM_EACH(i, 1, normalizer, total_weight(t));
  SYNC();
  EACH(j, p) {
    const real through_midpoint =
        site_precision(t, j) * loaded(t, j, t->shape.rows.total);
    real lower = through_midpoint * lower_share(t, j);
    real upper = through_midpoint - lower;
    for (int r = 0; r < t->shape.replicates; ++r) {
      lower = lower + ROW(weight, r) * ROW(lower_slope, r * p + j);
      upper = upper + ROW(weight, r) * ROW(upper_slope, r * p + j);
    }
    ROW(lower_slope, j) = lower;
    ROW(upper_slope, j) = upper;
  }
  SYNC();
  sum_bound_gradients(t);
}
