// What the host can ask of a tile. The estimator that precedes this file
// supplies fit_sites, prepare, make_pair, shape_auxiliaries, weigh, log_weight,
// differentiate, response_count, settled_response, expected_rest and
// drawn_rest.

INLINE word person_key(const Tile* t) {
  if (t->task.common) return t->task.key;
  return random_bits(t->task.key, person_number(t));
}

// Replicates come in antithetic pairs.
INLINE void set_pair(Tile* t, int r, int d, real u) {
  const int width = t->shape.dimensions + 1;
  real first;
  real second;
  make_pair(u, &first, &second);
  ROW(auxiliary, r * width + d) = first;
  if (r + 1 < t->shape.replicates) ROW(auxiliary, (r + 1) * width + d) = second;
}

// Fills the scratch with independent auxiliaries. Number 0 of a person's stream
// is kept for the decision to accept them.
STAGE void draw_auxiliaries(Tile* t) {
  const word key = person_key(t);
  FOR(int r = 0; r < t->shape.replicates; r += 2) {
    EACH(d, t->shape.dimensions) {
      const key_type number = 1 + r * t->shape.dimensions + d;
      set_pair(t, r, d, to_uniform(random_bits(key, number)));
    }
  }
  SYNC();
  shape_auxiliaries(t);
}

// Fills the scratch with one batch of a quasi-random sequence, shifted at
// random for each person and folded like a tent. Each point is uniform, and
// together they cover the cube far more evenly than independent ones.
STAGE void lay_out_auxiliaries(Tile* t, int batch) {
  const word key = person_key(t);
  EACH(d, t->shape.dimensions) {
    const word shift = random_bits(key, (key_type)d);
    const key_type step = (key_type)(unsigned int)LIST(lattice, d) << 32;
    FOR(int r = 0; r < t->shape.replicates; r += 2) {
      const key_type point = ((key_type)batch * t->shape.replicates + r) / 2;
      const real u = to_uniform(shift + step * point);
      set_pair(t, r, d, magnitude(u + u - 1.0));
    }
  }
  SYNC();
  shape_auxiliaries(t);
}

INLINE void average_replicates(Tile* t) {
  const int replicates = t->shape.replicates;
  real largest = -(double)INFINITY;
  FOR(int r = 0; r < replicates; ++r) {
    const real x = log_weight(t, r);
    ROW(weight, r) = x;
    largest = choose(x > largest, x, largest);
  }
  real sum = 0.0;
  FOR(int r = 0; r < replicates; ++r) {
    ROW(weight, r) = exponential(ROW(weight, r) - largest);
    sum = sum + ROW(weight, r);
  }
  ROW(estimate, 0) = largest + logarithm(sum * (1.0 / replicates));
  const real unit = person_count(t) / sum;
  FOR(int r = 0; r < replicates; ++r) ROW(weight, r) = ROW(weight, r) * unit;
}

// Sets rows.estimate to the log of the replicates' mean weight, and rows.weight
// to their shares of it, times the person's count.
STAGE void estimate(Tile* t, bool with_slopes) {
  weigh(t, with_slopes);
  ONCE() {
    if (t->shape.replicates > 1) {
      average_replicates(t);
    } else {
      ROW(estimate, 0) = log_weight(t, 0);
      ROW(weight, 0) = person_count(t);
    }
  }
  SYNC();
}

INLINE void store_auxiliaries(Tile* t) {
  EACH(i, auxiliary_rows(t)) {
    store_row(t, t->auxiliaries, i, ROW(auxiliary, i));
  }
}

INLINE void load_auxiliaries(Tile* t) {
  EACH(i, auxiliary_rows(t)) {
    ROW(auxiliary, i) = load_row(t, t->auxiliaries, i);
  }
}

// Replaces the stored auxiliaries with fresh ones, or with a batch of points.
STAGE void redraw_task(Tile* t) {
  if (t->task.batches > 0) {
    lay_out_auxiliaries(t, 0);
  } else {
    draw_auxiliaries(t);
  }
  store_auxiliaries(t);
}

// How many rows, from the first on, a weighing leaves for the gradient.
INLINE int weighed_rows(const Tile* t) {
  return t->shape.rows.slope + 2 * t->shape.replicates * t->form.items;
}

// Puts aside the stored auxiliaries' weighing.
STAGE void keep_weighing(Tile* t) {
  const int rows = weighed_rows(t);
  EACH(i, rows) store_row(t, t->kept, i, ANY_ROW(i));
  ONCE() {
    ROW(previous, 0) = ROW(estimate, 0);
  }
  SYNC();
}

// The Metropolis step between the kept auxiliaries and those in the scratch.
// The scratch ends with the chosen ones' weighing, and the store with them.
STAGE void accept_auxiliaries(Tile* t) {
  ONCE() {
    const real u = to_uniform(random_bits(person_key(t), (key_type)0));
    const truth accept = logarithm(u) < ROW(estimate, 0) - ROW(previous, 0);
    ROW(accepted, 0) = choose(accept, 1.0, 0.0);
    ROW(estimate, 0) = choose(accept, ROW(estimate, 0), ROW(previous, 0));
  }
  SYNC();
  const truth accepted = ROW(accepted, 0) > 0.5;
  const int rows = weighed_rows(t);
  EACH(i, rows) {
    ANY_ROW(i) = choose(accepted, ANY_ROW(i), load_row(t, t->kept, i));
  }
  store_auxiliaries(t);
  SYNC();
  SUM_EACH(i, 1, accepted, person_count(t) * ROW(accepted, 0));
}

// Sums the log estimate and its gradient, after a refresh if one is asked for.
// The refresh forms both of its estimates here, so both belong to these
// parameters. They share one loop because a device's compiler inlines every
// call, and takes seconds over each copy.
STAGE void sample_task(Tile* t) {
  load_auxiliaries(t);
  prepare(t);
  SYNC();
  FOR(int proposed = 0; proposed <= t->task.refresh; ++proposed) {
    if (proposed) {
      keep_weighing(t);
      draw_auxiliaries(t);
    }
    estimate(t, true);
  }
  if (t->task.refresh) accept_auxiliaries(t);
  SUM_EACH(i, 1, log_likelihood, person_count(t) * ROW(estimate, 0));
  differentiate(t);
}

// A sum of numbers that are given by their logarithms.
typedef struct {
  real largest;  // logarithm
  real sum;      // in units of the largest
} LogSum;

INLINE void begin_sum(LogSum* s) {
  s->largest = -(double)INFINITY;
  s->sum = 0.0;
}

// Returns the new number's share of the sum.
INLINE real add_term(LogSum* s, real x) {
  const truth larger = x > s->largest;
  const real ratio = exponential(-magnitude(x - s->largest));
  s->sum = choose(larger, s->sum * ratio + 1.0, s->sum + ratio);
  s->largest = choose(larger, x, s->largest);
  return choose(larger, 1.0, ratio) / s->sum;
}

STAGE void store_sum(Tile* t, const LogSum* s) {
  ONCE() {
    store_row(t, t->casewise, 0, s->largest + logarithm(s->sum));
  }
}

// Adds this share of the gradient of the log estimate.
INLINE void share_gradient(Tile* t, real share) {
  EACH(r, t->shape.replicates) {
    ROW(weight, r) = ROW(weight, r) * share;
  }
  SYNC();
  differentiate(t);
}

// Stores the log of the sum of the batches' estimates as the casewise value.
// With the gradient, that value must instead hold the log of a larger sum, and
// the task adds up these batches' part in its gradient.
STAGE void integrate_task(Tile* t) {
  LogSum total;
  begin_sum(&total);
  FOR(int i = 0; i < t->task.batches; ++i) {
    // A gradient uses up some of what was prepared.
    if (i == 0 || t->task.with_gradient) prepare(t);
    lay_out_auxiliaries(t, t->task.first_batch + i);
    estimate(t, t->task.with_gradient);
    const real x = ROW(estimate, 0);
    add_term(&total, x);
    if (!t->task.with_gradient) continue;
    share_gradient(t, exponential(x - load_row(t, t->casewise, 0)));
    t->repeated = true;
    SYNC();
  }
  if (!t->task.with_gradient) store_sum(t, &total);
}

// Stores the same casewise value, and after it each latent response's weighted
// mean and one draw of each, in the units of the bounds. The draw comes from
// one replicate, which each batch replaces with the probability of its share.
// The pass must be dense.
STAGE void respond_task(Tile* t) {
  const int p = response_count(t);
  const word key = person_key(t);
  const key_type first_number = t->shape.dimensions;
  prepare(t);
  EACH(j, p) {
    store_row(t, t->casewise, 1 + j, 0.0);
    store_row(t, t->casewise, 1 + p + j, 0.0);
  }
  LogSum total;
  begin_sum(&total);
  FOR(int i = 0; i < t->task.batches; ++i) {
    lay_out_auxiliaries(t, i);
    estimate(t, true);
    const real share = add_term(&total, ROW(estimate, 0));
    const real u = to_uniform(random_bits(key, first_number + p + i));
    EACH(j, p) {
      real mean = (1.0 - share) * load_row(t, t->casewise, 1 + j);
      real chosen = load_row(t, t->casewise, 1 + p + j);
      real remaining = share;
      FOR(int r = 0; r < t->shape.replicates; ++r) {
        const real settled = settled_response(t, r, j);
        const real weight = share * ROW(weight, r);
        mean = mean + weight * (settled + expected_rest(t, r, j));
        chosen = choose(u < remaining, settled, chosen);
        remaining = remaining - weight;
      }
      store_row(t, t->casewise, 1 + j, mean);
      store_row(t, t->casewise, 1 + p + j, chosen);
    }
  }
  store_sum(t, &total);
  EACH(j, p) {
    const real settled = load_row(t, t->casewise, 1 + p + j);
    const real u = to_uniform(random_bits(key, first_number + j));
    store_row(t, t->casewise, 1 + p + j,
              settled + drawn_rest(t, j, settled, u));
  }
}
