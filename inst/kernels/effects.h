// The Gaussian approximation to each cluster's random effects, for a tile whose
// lanes are clusters. Member i of each sits in the i-th tile of their panel.
//
// The effects are u = R v, for standard normal v. Effect n adds x[n] u[n] to
// its item's offset, where x[n] is 1 or a covariate. With the scores integrated
// out, a member's sites W and centres c give the offsets the precision
// M = W - W Lambda S Lambda' W, where S is the inverse of the member's P.
// Summed over members and carried to the effects, M and M c are H and h. Then v
// is about normal, with P = I + R' H R and P m = R' h.

#define EFFECTS (t->shape.between.effects)
#define COLUMNS (t->shape.between.columns)
#define BETWEEN_LIST(name, i) (t->lists[t->shape.between.lists.name + (i)])
#define EFFECT_ROW(name, i) ANY_ROW(t->shape.between.effect_rows.name + (i))
#define CLUSTER_ROW(name, i) ANY_ROW(t->shape.between.rows.name + (i))
#define SQUARE(n, m) EFFECT_ROW(square, (n)*EFFECTS + (m))
#define GAIN(a, n) EFFECT_ROW(gain, (a)*EFFECTS + (n))
#define CARRIED_GAIN(a, n) EFFECT_ROW(carried_gain, (a)*EFFECTS + (n))
#define HALFWAY(n, a) EFFECT_ROW(halfway, (n)*COLUMNS + (a))
// The places of a row's elements of R, and of an item's effects and loadings.
#define ROW_START(n) BETWEEN_LIST(row_start, n)
#define COLUMN_START(a) BETWEEN_LIST(column_start, a)
#define EFFECT_START(j) BETWEEN_LIST(effect_start, j)
#define LOADING_START(j) ITEM_LIST(item_start, j)

// The entry (a, b) of a symmetric matrix without zeros, as in elimination.h.
INLINE int dense_entry(int side, int a, int b) {
  const int c = a < b ? a : b;
  return a == b ? a : side * (c + 1) - c * (c + 3) / 2 + (a + b - c) - 1;
}

// Moves to a member, and sets the offsets: from the effects, or to 0.
STAGE void visit_member(Tile* t, int member, bool with_effects) {
  SYNC();
  move_tile(t, t->all, t->first_tile + member);
  EACH(j, t->form.items) {
    real offset = 0.0;
    ALONG(n, EFFECT_START, j) {
      const int q = BETWEEN_LIST(effect_covariate, n);
      const real x = q < 0 ? 1.0 : covariate(t, q);
      EFFECT_ROW(multiplier, n) = x;
      if (with_effects) offset = offset + x * EFFECT_ROW(effect, n);
    }
    ROW(offset, j) = offset;
  }
  SYNC();
}

// Sets the member's m and S, and the gains S Lambda' W by effect.
STAGE void find_gains(Tile* t) {
  const int k = t->shape.factors;
  prepare(t);
  run_routine(t, t->shape.routines.find_moments);
  EACH(n, EFFECTS) {
    const int j = BETWEEN_LIST(effect_item, n);
    const real weight = site_precision(t, j) * EFFECT_ROW(multiplier, n);
    FOR(int a = 0; a < k; ++a) {
      real sum = 0.0;
      ALONG(e, LOADING_START, j) {
        sum = sum +
              loading_of(t, e) *
                  ROW(adjoint, dense_entry(k, a, ITEM_LIST(loading_factor, e)));
      }
      GAIN(a, n) = weight * sum;
    }
  }
  SYNC();
}

// Adds the member's terms to the lower triangle of H, and to h.
STAGE void add_member(Tile* t) {
  EACH(n, EFFECTS) {
    const int j = BETWEEN_LIST(effect_item, n);
    const real x = EFFECT_ROW(multiplier, n);
    const real weight = site_precision(t, j) * x;
    EFFECT_ROW(total, n) = EFFECT_ROW(total, n) + x * ROW(site_term, j) -
                           weight * loaded(t, j, t->shape.rows.score);
    for (int m = EFFECT_START(j); m <= n; ++m) {
      SQUARE(n, m) = SQUARE(n, m) + weight * EFFECT_ROW(multiplier, m);
    }
    ALONG(e, LOADING_START, j) {
      const real pull = weight * loading_of(t, e);
      const int a = ITEM_LIST(loading_factor, e);
      for (int m = 0; m <= n; ++m)
        SQUARE(n, m) = SQUARE(n, m) - pull * GAIN(a, m);
    }
  }
}

// Element a of R' y, for a vector y whose rows are `stride` apart.
INLINE real column_times(const Tile* t, int a, int first, int stride) {
  real sum = 0.0;
  ALONG(i, COLUMN_START, a) {
    sum =
        sum + PARAMETER(between, BETWEEN_LIST(column_element, 2 * i + 1)) *
                  ANY_ROW(first + stride * BETWEEN_LIST(column_element, 2 * i));
  }
  return sum;
}

// Element n of R y.
INLINE real row_times(const Tile* t, int n, int first) {
  real sum = 0.0;
  ALONG(e, ROW_START, n) {
    sum = sum +
          PARAMETER(between, e) * ANY_ROW(first + BETWEEN_LIST(row_column, e));
  }
  return sum;
}

// Sets H and h, and the cluster's L and centre.
STAGE void approximate_effects(Tile* t) {
  const int square = t->shape.between.effect_rows.square;
  const int halfway = t->shape.between.effect_rows.halfway;
  SYNC();
  EACH(n, EFFECTS) {
    EFFECT_ROW(total, n) = 0.0;
    for (int m = 0; m <= n; ++m) SQUARE(n, m) = 0.0;
  }
  FOR(int member = 0; member < t->members; ++member) {
    visit_member(t, member, false);
    find_gains(t);
    add_member(t);
  }
  SYNC();
  EACH(n, EFFECTS) {
    for (int m = 0; m < n; ++m) SQUARE(m, n) = SQUARE(n, m);
  }
  SYNC();
  EACH(n, EFFECTS) {
    FOR(int a = 0; a < COLUMNS; ++a) {
      HALFWAY(n, a) = column_times(t, a, square + n * EFFECTS, 1);
    }
  }
  SYNC();
  EACH(a, COLUMNS) {
    CLUSTER_ROW(total, a) =
        column_times(t, a, t->shape.between.effect_rows.total, 1);
    FOR(int b = 0; b <= a; ++b) {
      CLUSTER_ROW(triangle, dense_entry(COLUMNS, a, b)) =
          column_times(t, b, halfway + a, COLUMNS) + (a == b ? 1.0 : 0.0);
    }
  }
  SYNC();
  run_routine(t, t->shape.between.routines.factorize);
}

// Sets the halfway rows to R A, for the A in the cluster's adjoint rows.
STAGE void carry_halfway(Tile* t) {
  EACH(n, EFFECTS) {
    FOR(int a = 0; a < COLUMNS; ++a) {
      real sum = 0.0;
      ALONG(e, ROW_START, n) {
        const int b = BETWEEN_LIST(row_column, e);
        sum = sum + PARAMETER(between, e) *
                        CLUSTER_ROW(adjoint, dense_entry(COLUMNS, a, b));
      }
      HALFWAY(n, a) = sum;
    }
  }
  SYNC();
}

// Replaces H with R A R', from the halfway rows.
STAGE void carry_to_effects(Tile* t) {
  EACH(n, EFFECTS) {
    const int first = t->shape.between.effect_rows.halfway + n * COLUMNS;
    FOR(int m = 0; m <= n; ++m) {
      SQUARE(m, n) = SQUARE(n, m) = row_times(t, m, first);
    }
  }
  SYNC();
}

// With that matrix A and the gains B, sets B A, and B A B' in place of the
// member's L.
STAGE void carry_to_factors(Tile* t) {
  const int k = t->shape.factors;
  EACH(n, EFFECTS) {
    FOR(int a = 0; a < k; ++a) {
      real sum = 0.0;
      for (int m = 0; m < EFFECTS; ++m) sum = sum + SQUARE(n, m) * GAIN(a, m);
      CARRIED_GAIN(a, n) = sum;
    }
  }
  SYNC();
  EACH(a, k) {
    FOR(int b = 0; b <= a; ++b) {
      real sum = 0.0;
      for (int n = 0; n < EFFECTS; ++n)
        sum = sum + GAIN(a, n) * CARRIED_GAIN(b, n);
      ROW(triangle, dense_entry(k, a, b)) = sum;
    }
  }
  SYNC();
}

// An item's share of row a of B A.
INLINE real carried_gain_of(const Tile* t, int item, int a) {
  real sum = 0.0;
  ALONG(n, EFFECT_START, item) {
    sum = sum + EFFECT_ROW(multiplier, n) * CARRIED_GAIN(a, n);
  }
  return sum;
}

// Adds the gradient that runs through the member's terms of H and h. Twice the
// adjoint of H has taken its place, and that of h has taken h's.
STAGE void differentiate_member(Tile* t) {
  const int k = t->shape.factors;
  carry_to_factors(t);
  EACH(a, k) {
    real sum = 0.0;
    for (int n = 0; n < EFFECTS; ++n)
      sum = sum - GAIN(a, n) * EFFECT_ROW(total, n);
    ROW(total, a) = sum;
  }
  EACH(r, t->shape.replicates) ROW(weight, r) = 0.0;
  SYNC();
  EACH(a, k) {
    FOR(int b = 0; b <= a; ++b) {
      const int at = dense_entry(k, a, b);
      ROW(adjoint, at) = ROW(triangle, at) - ROW(total, a) * ROW(score, b) -
                         ROW(total, b) * ROW(score, a);
    }
  }
  SYNC();
  EACH(j, t->form.items) {
    const real precision = site_precision(t, j);
    const real site_term = ROW(site_term, j);
    real slope = 0.0;
    ALONG(n, EFFECT_START, j) {
      slope = slope + EFFECT_ROW(multiplier, n) * EFFECT_ROW(total, n);
    }
    ALONG(e, LOADING_START, j) {
      const int a = ITEM_LIST(loading_factor, e);
      LOADING_TERM(e) =
          precision * (spread_loadings(t, e) - slope * ROW(score, a) -
                       carried_gain_of(t, j, a)) +
          ROW(total, a) * site_term;
    }
    slope = precision * (slope + loaded(t, j, t->shape.rows.total));
    LOWER_SLOPE(j) = slope * lower_share(t, j);
    UPPER_SLOPE(j) = slope - LOWER_SLOPE(j);
  }
  SYNC();
  sum_bound_gradients(t);
  SUM_EACH(e, t->form.loadings, loading, LOADING_TERM(e));
  SUM_EACH(i, t->shape.precisions, precision, precision_adjoint(t, i));
}

INLINE real between_gradient(const Tile* t, int e) {
  const int n = BETWEEN_LIST(element_row, e);
  const int a = BETWEEN_LIST(row_column, e);
  real sum = EFFECT_ROW(slope, n) * CLUSTER_ROW(score, a) +
             EFFECT_ROW(total, n) * CLUSTER_ROW(total, a);
  FOR(int m = 0; m < EFFECTS; ++m) sum = sum + SQUARE(n, m) * HALFWAY(m, a);
  return sum;
}

// Adds the gradient that runs through the effects, whose slopes are complete.
// It uses up H and h.
STAGE void differentiate_effects(Tile* t) {
  SYNC();
  EACH(a, COLUMNS) {
    CLUSTER_ROW(score_slope, a) =
        column_times(t, a, t->shape.between.effect_rows.slope, 1) -
        CLUSTER_ROW(weight, 0) * CLUSTER_ROW(score, a);
  }
  SYNC();
  run_routine(t, t->shape.between.routines.find_adjoints);
  carry_halfway(t);
  SUM_EACH(e, t->shape.between.elements, between, between_gradient(t, e));
  SYNC();
  EACH(n, EFFECTS) {
    EFFECT_ROW(total, n) = row_times(t, n, t->shape.between.rows.total);
  }
  carry_to_effects(t);
  FOR(int member = 0; member < t->members; ++member) {
    visit_member(t, member, false);
    find_gains(t);
    differentiate_member(t);
  }
}

// Sets u from the v in the cluster's score rows.
STAGE void set_effects(Tile* t) {
  EACH(n, EFFECTS) {
    EFFECT_ROW(effect, n) = row_times(t, n, t->shape.between.rows.score);
    EFFECT_ROW(slope, n) = 0.0;
  }
  SYNC();
}

// What the effects add to the variance of an item's linear predictor, after
// carry_to_factors() with their covariance matrix.
INLINE real variance_from_effects(const Tile* t, int item) {
  real sum = 0.0;
  ALONG(n, EFFECT_START, item) {
    ALONG(m, EFFECT_START, item) {
      sum = sum + EFFECT_ROW(multiplier, n) * EFFECT_ROW(multiplier, m) *
                      SQUARE(n, m);
    }
  }
  ALONG(e, LOADING_START, item) {
    const int a = ITEM_LIST(loading_factor, e);
    real inner = -2.0 * carried_gain_of(t, item, a);
    ALONG(f, LOADING_START, item) {
      const int b = ITEM_LIST(loading_factor, f);
      inner = inner + loading_of(t, f) *
                          ROW(triangle, dense_entry(t->shape.factors, a, b));
    }
    sum = sum + loading_of(t, e) * inner;
  }
  return sum;
}

// As tail_weight() is for a person's factors. Each effect's rows gather its
// sites' precision, and the answers that would hold it back on either side.
STAGE void fit_cluster_tails(Tile* t) {
  SYNC();
  EACH(n, EFFECTS) {
    EFFECT_ROW(total, n) = EFFECT_ROW(effect, n) = EFFECT_ROW(slope, n) = 0.0;
  }
  FOR(int member = 0; member < t->members; ++member) {
    visit_member(t, member, false);
    if (!ANY_FAMILY) fit_tails(t);
    EACH(n, EFFECTS) {
      const real x = EFFECT_ROW(multiplier, n);
      Holds holds = {EFFECT_ROW(total, n), EFFECT_ROW(effect, n),
                     EFFECT_ROW(slope, n)};
      add_holds(t, BETWEEN_LIST(effect_item, n), x, &holds);
      EFFECT_ROW(total, n) = holds.fitted;
      EFFECT_ROW(effect, n) = holds.above;
      EFFECT_ROW(slope, n) = holds.below;
    }
  }
  SYNC();
  EACH(a, COLUMNS) {
    Holds holds = {1e-100, 1e-100, 1e-100};
    ALONG(i, COLUMN_START, a) {
      const int n = BETWEEN_LIST(column_element, 2 * i);
      const double r =
          PARAMETER(between, BETWEEN_LIST(column_element, 2 * i + 1));
      const real up = EFFECT_ROW(effect, n);
      const real down = EFFECT_ROW(slope, n);
      holds.fitted = holds.fitted + r * r * EFFECT_ROW(total, n);
      holds.above = holds.above + r * r * (r > 0.0 ? up : down);
      holds.below = holds.below + r * r * (r > 0.0 ? down : up);
    }
    const real prior = CLUSTER_ROW(triangle, a) * CLUSTER_ROW(triangle, a);
    store_row(t, t->cluster_sites, a,
              tail_weight_for(prior + (1.0 - prior) * kept_share(&holds)));
  }
}

// Expectation propagation over both levels.
STAGE void fit_cluster_sites(Tile* t) {
  FOR(int member = 0; member < t->members; ++member) {
    visit_member(t, member, false);
    start_sites(t);
  }
  FOR(int sweep = 0; sweep < SITE_SWEEPS; ++sweep) {
    SYNC_GLOBAL();
    approximate_effects(t);
    run_routine(t, t->shape.between.routines.find_moments);
    set_effects(t);
    carry_halfway(t);
    carry_to_effects(t);
    FOR(int member = 0; member < t->members; ++member) {
      visit_member(t, member, true);
      find_gains(t);
      carry_to_factors(t);
      SYNC_GLOBAL();
      EACH(i, t->form.items - t->form.continuous) {
        const int j = t->form.continuous + i;
        update_site(t, j, variance_from_effects(t, j));
      }
      if (ANY_FAMILY && sweep == SITE_SWEEPS - 1) probe_tails(t);
    }
  }
  SYNC_GLOBAL();
  fit_cluster_tails(t);
}
