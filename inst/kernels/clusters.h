// What the host can ask of a panel of clusters: the tasks of tasks.h, one level
// up. A cluster's estimate is an importance weight for v = m + inverse(L') z
// from the approximation of effects.h, times its members' estimates given v.

// A cluster counts as its first member does, whose key also leads to its own.
typedef struct {
  word key;
  real count;
} Cluster;

INLINE Cluster find_cluster(Tile* t) {
  move_tile(t, t->all, t->first_tile);
  const Cluster cluster = {random_bits(person_key(t), ~(key_type)0 >> 1),
                           person_count(t)};
  return cluster;
}

// Turns the normals in the cluster's auxiliary rows into z, as
// shape_auxiliaries() does.
STAGE void shape_cluster(Tile* t) {
  SYNC();
  ONCE() {
    LogProduct inverse_density;
    begin_product(&inverse_density, 0.0);
    FOR(int a = 0; a < COLUMNS; ++a) {
      CLUSTER_ROW(auxiliary, a) =
          widen(CLUSTER_ROW(auxiliary, a), load_row(t, t->cluster_sites, a),
                1.0, &inverse_density);
    }
    CLUSTER_ROW(auxiliary, COLUMNS) = log_of(&inverse_density);
  }
  SYNC();
}

// Number 0 of a cluster's stream is kept for the decision to accept.
STAGE void draw_cluster(Tile* t, word key) {
  EACH(a, COLUMNS) {
    CLUSTER_ROW(auxiliary, a) =
        normal_quantile(to_uniform(random_bits(key, 1 + (key_type)a)));
  }
  shape_cluster(t);
}

// One point of a shifted quasi-random sequence, in antithetic pairs.
STAGE void lay_out_cluster(Tile* t, word key, int batch) {
  EACH(a, COLUMNS) {
    const key_type step = (key_type)(unsigned int)BETWEEN_LIST(lattice, a)
                          << 32;
    const real u = to_uniform(random_bits(key, 1 + (key_type)a) +
                              step * (key_type)(batch / 2));
    CLUSTER_ROW(auxiliary, a) =
        normal_quantile(magnitude(u + u - 1.0)) * (batch % 2 == 0 ? 1.0 : -1.0);
  }
  shape_cluster(t);
}

// Sets v and u from z, and begins the cluster's log estimate.
STAGE void place_cluster(Tile* t) {
  run_routine(t, t->shape.between.routines.find_scores);
  ONCE() {
    LogProduct weight;
    begin_product(&weight, CLUSTER_ROW(auxiliary, COLUMNS));
    FOR(int a = 0; a < COLUMNS; ++a) {
      const real v = CLUSTER_ROW(score, a);
      multiply(&weight, CLUSTER_ROW(triangle, a), -0.5 * v * v);
    }
    CLUSTER_ROW(estimate, 0) = log_of(&weight);
  }
  set_effects(t);
}

// The lanes of a panel's smaller clusters run out of members.
INLINE void add_estimate(Tile* t) {
  ONCE() {
    CLUSTER_ROW(estimate, 0) =
        CLUSTER_ROW(estimate, 0) +
        choose(person_count(t) > 0.0, ROW(estimate, 0), 0.0);
  }
}

// After differentiate(), which leaves each item's total in the first slopes.
INLINE void add_effect_slopes(Tile* t) {
  EACH(n, EFFECTS) {
    EFFECT_ROW(slope, n) = EFFECT_ROW(slope, n) -
                           EFFECT_ROW(multiplier, n) *
                               shift_slope(t, 0, BETWEEN_LIST(effect_item, n));
  }
}

INLINE void store_cluster(Tile* t) {
  EACH(i, COLUMNS + 1) {
    store_row(t, t->cluster_auxiliaries, i, CLUSTER_ROW(auxiliary, i));
  }
}

STAGE void redraw_clusters(Tile* t) {
  draw_cluster(t, find_cluster(t).key);
  store_cluster(t);
  FOR(int member = 0; member < t->members; ++member) {
    SYNC();
    move_tile(t, t->all, t->first_tile + member);
    redraw_task(t);
  }
}

// Keeps the cluster's z in the spare rows, where a condition holds.
INLINE void keep_cluster(Tile* t, truth keep) {
  EACH(i, COLUMNS + 1) {
    EFFECT_ROW(kept, i) =
        choose(keep, CLUSTER_ROW(auxiliary, i), EFFECT_ROW(kept, i));
  }
  SYNC();
}

INLINE void take_kept_cluster(Tile* t) {
  EACH(i, COLUMNS + 1) CLUSTER_ROW(auxiliary, i) = EFFECT_ROW(kept, i);
  SYNC();
}

// A Metropolis step to a fresh z. The members' auxiliaries are held, so their
// scores follow it.
STAGE void refresh_cluster(Tile* t, word key) {
  real previous = -(double)INFINITY;
  FOR(int proposed = 0; proposed < 2; ++proposed) {
    if (proposed) draw_cluster(t, key);
    place_cluster(t);
    FOR(int member = 0; member < t->members; ++member) {
      visit_member(t, member, true);
      load_auxiliaries(t);
      prepare(t);
      SYNC();
      estimate(t, false);
      add_estimate(t);
    }
    SYNC();
    const real u = to_uniform(random_bits(key, (key_type)0));
    const real now = CLUSTER_ROW(estimate, 0);
    keep_cluster(t, logarithm(u) < now - previous);
    previous = now;
  }
  take_kept_cluster(t);
  store_cluster(t);
}

STAGE void sample_clusters(Tile* t) {
  const Cluster cluster = find_cluster(t);
  EACH(i, COLUMNS + 1) {
    EFFECT_ROW(kept, i) = CLUSTER_ROW(auxiliary, i) =
        load_row(t, t->cluster_auxiliaries, i);
  }
  ONCE() {
    CLUSTER_ROW(weight, 0) = cluster.count;
  }
  approximate_effects(t);
  if (t->task.refresh) refresh_cluster(t, cluster.key);
  place_cluster(t);
  SUM_EACH(i, 1, log_likelihood,
           CLUSTER_ROW(weight, 0) * CLUSTER_ROW(estimate, 0));
  FOR(int member = 0; member < t->members; ++member) {
    visit_member(t, member, true);
    sample_task(t);
    add_effect_slopes(t);
  }
  differentiate_effects(t);
}

// Completes the cluster's log estimate for a batch, or else adds that batch's
// `share` of the gradient. Each batch shifts the members' points anew, or they
// would move in step with the cluster's.
STAGE void integrate_members(Tile* t, int batch, bool with_gradient,
                             real share) {
  const key_type key = t->task.key;
  t->task.key = key + 0xd1342543de82ef95UL * (1 + (key_type)batch);
  FOR(int member = 0; member < t->members; ++member) {
    visit_member(t, member, true);
    prepare(t);
    lay_out_auxiliaries(t, 0);
    estimate(t, with_gradient);
    if (with_gradient) {
      share_gradient(t, share);
      add_effect_slopes(t);
    } else {
      add_estimate(t);
    }
  }
  t->task.key = key;
  SYNC();
}

// As integrate_task(), with the cluster's value in its first member's place. It
// also keeps one batch's z, each with the probability of its share. With the
// gradient it sums the log estimate, as if these were all the batches.
STAGE void integrate_clusters(Tile* t) {
  const Cluster cluster = find_cluster(t);
  const real larger = t->task.with_gradient ? load_row(t, t->casewise, 0) : 0.0;
  LogSum total;
  begin_sum(&total);
  FOR(int i = 0; i < t->task.batches; ++i) {
    const int batch = t->task.first_batch + i;
    if (i == 0 || t->task.with_gradient) approximate_effects(t);
    lay_out_cluster(t, cluster.key, batch);
    place_cluster(t);
    real share = 0.0;
    FOR(int round = 0; round <= t->task.with_gradient; ++round) {
      integrate_members(t, batch, round > 0, share);
      share = exponential(CLUSTER_ROW(estimate, 0) - larger);
    }
    const real u = to_uniform(
        random_bits(cluster.key, 1 + (key_type)COLUMNS + (key_type)batch));
    keep_cluster(t, u < add_term(&total, CLUSTER_ROW(estimate, 0)));
    if (!t->task.with_gradient) continue;
    ONCE() {
      CLUSTER_ROW(weight, 0) = cluster.count * share;
    }
    differentiate_effects(t);
  }
  if (t->task.with_gradient) {
    SYNC();
    ONCE() {
      CLUSTER_ROW(estimate, 0) =
          cluster.count * (larger - logarithm((double)t->task.batches));
    }
    SYNC();
    SUM_EACH(i, 1, log_likelihood, CLUSTER_ROW(estimate, 0));
    return;
  }
  FOR(int member = t->members - 1; member >= 0; --member) {
    move_tile(t, t->all, t->first_tile + member);
    ONCE() {
      store_row(t, t->casewise, 0, 0.0);
    }
  }
  store_sum(t, &total);
}

// Stores a draw of v, and what respond_task() does for each member given it.
STAGE void respond_clusters(Tile* t) {
  integrate_clusters(t);
  take_kept_cluster(t);
  place_cluster(t);
  EACH(a, COLUMNS) store_row(t, t->cluster_casewise, a, CLUSTER_ROW(score, a));
  FOR(int member = 0; member < t->members; ++member) {
    visit_member(t, member, true);
    respond_task(t);
  }
}
