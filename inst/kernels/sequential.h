// The "sequential" estimator (Geweke, Hajivassiliou and Keane), for any model:
// item by item, take the probability of the answer given the innovations so
// far, then draw this item's innovation from within its bounds. An item's
// loadings are its row of the Cholesky factor of Sigma, over the diagonal.
//
// A "follower" is a weighted sum of earlier items, as the third comparison of a
// ranked triplet is. It has no innovation, and bounds that of its "leader", the
// last of those items, on which it loads 1 or -1.

// Rounding must not close the gap between two neighbours in a ranking.
#define LEAST_GAP 1e-10

INLINE void prepare(Tile* t) { (void)t; }

INLINE void fit_sites(Tile* t) { (void)t; }

INLINE void make_pair(real u, real* first, real* second) {
  *first = u;
  *second = 1.0 - u;
}

// The auxiliaries are the uniforms themselves, whose log density is 0.
STAGE void shape_auxiliaries(Tile* t) {
  const int p = t->form.items;
  EACH(r, t->shape.replicates) {
    ROW(auxiliary, r * (p + 1) + p) = 0.0;
  }
  SYNC();
}

INLINE double loading_on(const Tile* t, int item, int earlier) {
  return PARAMETER(loading, (item * (item - 1) >> 1) + earlier);
}

INLINE real uniform_of(const Tile* t, int r, int item) {
  return ROW(auxiliary, r * (t->form.items + 1) + item);
}

// Where the list of the items that bound an innovation starts. Its own item is
// the first, and a follower's list is empty.
INLINE int first_bounder(const Tile* t, int innovation) {
  return ITEM_LIST(factor_start, innovation);
}

// An item's mean given the first innovations. This sum and the next run in two
// strands, which halves the time that one addition waits for another.
INLINE real conditional_mean(const Tile* t, int r, int item, int given) {
  const int first = r * t->form.items;
  real sum = 0.0;
  real other = 0.0;
  int i = 0;
  for (; i + 1 < given; i += 2) {
    other = other + loading_on(t, item, i) * ROW(innovation, first + i);
    sum = sum + loading_on(t, item, i + 1) * ROW(innovation, first + i + 1);
  }
  if (i < given)
    other = other + loading_on(t, item, i) * ROW(innovation, first + i);
  return sum + other;
}

// The derivative of the log weight in an item's innovation, once rows.stretch
// holds the later items' total slopes.
INLINE real innovation_adjoint(const Tile* t, int r, int item) {
  const int first = r * t->form.items;
  real sum = 0.0;
  real other = 0.0;
  int i = t->form.items - 1;
  for (; i - 1 > item; i -= 2) {
    other = other - loading_on(t, i, item) * ROW(stretch, first + i);
    sum = sum - loading_on(t, i - 1, item) * ROW(stretch, first + i - 1);
  }
  if (i > item)
    other = other - loading_on(t, i, item) * ROW(stretch, first + i);
  return sum + other;
}

// Narrows the bounds of a leader's innovation by a follower's answer. Until
// sweep_back, the follower's slopes are 1 for a bound that it set and else 0.
INLINE void narrow(Tile* t, int r, int leader, int follower, Bounds* b) {
  const int at = r * t->form.items + follower;
  const real mean = conditional_mean(t, r, follower, leader);
  Bounds own;
  find_bounds(t, follower, &own);
  const bool reversed = loading_on(t, follower, leader) < 0.0;
  const real lower = reversed ? mean - own.upper : own.lower - mean;
  const real upper = reversed ? mean - own.lower : own.upper - mean;
  LOWER_SLOPE(at) = choose(lower > b->lower, 1.0, 0.0);
  UPPER_SLOPE(at) = choose(upper < b->upper, 1.0, 0.0);
  b->lower = choose(lower > b->lower, lower, b->lower);
  b->upper = choose(upper < b->upper, upper, b->upper);
  ROW(innovation, at) = 0.0;
  ROW(stretch, at) = 0.0;
}

// Hands a follower the slopes of the bounds that it set, and leaves the rest.
INLINE void hand_over(Tile* t, int r, int leader, int follower, real* lower,
                      real* upper) {
  const int at = r * t->form.items + follower;
  const real own_lower = LOWER_SLOPE(at) * *lower;
  const real own_upper = UPPER_SLOPE(at) * *upper;
  *lower = *lower - own_lower;
  *upper = *upper - own_upper;
  const bool reversed = loading_on(t, follower, leader) < 0.0;
  LOWER_SLOPE(at) = reversed ? -own_upper : own_lower;
  UPPER_SLOPE(at) = reversed ? -own_lower : own_upper;
  ROW(stretch, at) = LOWER_SLOPE(at) + UPPER_SLOPE(at);
}

// Sets each replicate's log weight, innovations and direct slopes.
STAGE void weigh(Tile* t, bool with_slopes) {
  const int p = t->form.items;
  EACH(r, t->shape.replicates) {
    LogProduct weight;
    begin_product(&weight, 0.0);
    FOR(int j = 0; j < p; ++j) {
      const int at = r * p + j;
      expect_row(t->auxiliaries, auxiliary_rows(t), at);
      const int own = first_bounder(t, j);
      const int end = first_bounder(t, j + 1);
      if (own == end) continue;
      const real mean = conditional_mean(t, r, j, j);
      Bounds b;
      find_bounds(t, j, &b);
      b.lower = b.lower - mean;
      b.upper = b.upper - mean;
      Interval in;
      if (own + 1 < end) {
        FOR(int i = own + 1; i < end; ++i) {
          narrow(t, r, j, ITEM_LIST(factor_loading, i), &b);
        }
        const real least = b.lower + LEAST_GAP;
        normal_interval(b.lower, choose(b.upper < least, least, b.upper), true,
                        &in);
      } else {
        answer_term(t, j, b.lower, b.upper, &in);
      }
      multiply(&weight, in.mass, in.log_scale);
      const real innovation =
          answer_residual(t, j, &in, b.lower, uniform_of(t, r, j));
      ROW(innovation, at) = innovation;
      if (with_slopes) {
        LOWER_SLOPE(at) = in.lower_slope;
        UPPER_SLOPE(at) = in.upper_slope;
        ROW(stretch, at) =
            ROOT_TWO_PI * in.mass *
            exponential(0.5 * innovation * innovation + in.log_scale);
      }
    }
    ROW(partial, r) = log_of(&weight);
  }
  SYNC();
}

INLINE real log_weight(const Tile* t, int r) { return ROW(partial, r); }

INLINE int response_count(const Tile* t) { return t->form.items; }

// A replicate settles the whole of a latent response, and leaves no rest.
INLINE real settled_response(const Tile* t, int r, int item) {
  return conditional_mean(t, r, item, item) +
         ROW(innovation, r * t->form.items + item);
}

INLINE real expected_rest(const Tile* t, int r, int item) {
  (void)t, (void)r, (void)item;
  return 0.0;
}

INLINE real drawn_rest(const Tile* t, int item, real settled, real u) {
  (void)t, (void)item, (void)settled, (void)u;
  return 0.0;
}

// Weights replicate r's slopes and adds what reaches each bound through later
// items. An innovation e at uniform u moves with its bounds a and b as
// phi(e) de = (1 - u) phi(a) da + u phi(b) db.
INLINE void sweep_back(Tile* t, int r) {
  const int p = t->form.items;
  const real weight = ROW(weight, r);
  FOR(int j = p - 1; j >= 0; --j) {
    const int at = r * p + j;
    const int own = first_bounder(t, j);
    const int end = first_bounder(t, j + 1);
    if (own == end) continue;
    const real adjoint = innovation_adjoint(t, r, j);
    real lower = LOWER_SLOPE(at);
    real upper = UPPER_SLOPE(at);
    if (j < t->form.continuous) {
      upper =
          weight * upper + choose(has_code(t, j, MISSING_CODE), 0.0, adjoint);
    } else {
      const real u = uniform_of(t, r, j);
      const real moved = adjoint * ROW(stretch, at);
      lower = lower * (weight - (1.0 - u) * moved);
      upper = upper * (weight + u * moved);
    }
    FOR(int i = end - 1; i > own; --i) {
      hand_over(t, r, j, ITEM_LIST(factor_loading, i), &lower, &upper);
    }
    LOWER_SLOPE(at) = lower;
    UPPER_SLOPE(at) = upper;
    // The stretch has served; its row now holds the sum of the two slopes.
    ROW(stretch, at) = lower + upper;
  }
}

INLINE real loading_gradient(const Tile* t, int e) {
  const int p = t->form.items;
  const int j = ITEM_LIST(loading_item, e);
  const int i = ITEM_LIST(loading_factor, e);
  real sum = -ROW(stretch, j) * ROW(innovation, i);
  FOR(int r = 1; r < t->shape.replicates; ++r) {
    sum = sum - ROW(stretch, r * p + j) * ROW(innovation, r * p + i);
  }
  return sum;
}

// Adds the gradient of the log weights, each times its rows.weight.
STAGE void differentiate(Tile* t) {
  const int p = t->form.items;
  EACH(r, t->shape.replicates) {
    sweep_back(t, r);
  }
  SYNC();
  SUM_EACH(e, t->form.loadings, loading, loading_gradient(t, e));
  EACH(j, p) {
    FOR(int r = 1; r < t->shape.replicates; ++r) {
      LOWER_SLOPE(j) = LOWER_SLOPE(j) + LOWER_SLOPE(r * p + j);
      UPPER_SLOPE(j) = UPPER_SLOPE(j) + UPPER_SLOPE(r * p + j);
    }
  }
  SYNC();
  sum_bound_gradients(t);
}
