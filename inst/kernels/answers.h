// What both estimators do with one answer: its bounds, its term in the weight,
// and the gradient that flows back through the bounds.

// An answer's bounds in units of its conditional SD, less the covariates' part
// and the offset. An answer to an item with a single location has equal bounds,
// of which only the upper gets a slope.
typedef struct {
  real lower;
  real upper;
} Bounds;

INLINE int table_size(const Tile* t, int item) {
  return ITEM_LIST(table_start, item + 1) - ITEM_LIST(table_start, item);
}

// Whether an answer can have a cut on both sides.
INLINE bool is_bounded(const Tile* t, int item) {
  return table_size(t, item) > FIRST_CODE + 3;
}

INLINE void find_bounds(const Tile* t, int item, Bounds* b) {
  if (SPARSE) {
    GLOBAL const int* places = t->places + place_of(t, item);
    b->lower = gather_lanes(t->parameters, places);
    b->upper = gather_lanes(t->parameters + 1, places);
  } else {
    look_up(t->parameters + ITEM_LIST(table_start, item), table_size(t, item),
            codes_of(t, item), &b->lower, &b->upper);
  }
  if (CLUSTERED || MODERATED || item < t->form.continuous ||
      t->shape.covariates > 0) {
    real shift = 0.0;
    if (item < t->form.continuous) {
      shift = continuous_answer(t, item) * ITEM_PARAMETER(scale, item);
    }
    FOR(int q = 0; q < t->shape.covariates; ++q) {
      shift = shift - covariate(t, q) *
                          ITEM_PARAMETER(slope, item * t->shape.covariates + q);
    }
    if (CLUSTERED || MODERATED) shift = shift - ROW(offset, item);
    b->lower = b->lower + shift;
    b->upper = b->upper + shift;
  }
}

// The probability, or for a continuous item the density, of a normal answer
// whose bounds are these, measured from its conditional mean.
INLINE void answer_term(const Tile* t, int item, real lower, real upper,
                        Interval* in) {
  if (item >= t->form.continuous) {
    normal_interval(lower, upper, is_bounded(t, item), in);
    return;
  }
  const truth missing = has_code(t, item, MISSING_CODE);
  in->mass = choose(missing, 1.0, NORMAL_PEAK * ITEM_PARAMETER(scale, item));
  in->inverse_mass = 1.0 / in->mass;
  in->upper_slope = choose(missing, 0.0, -upper);
  in->log_scale = 0.5 * upper * in->upper_slope;
  in->lower_slope = 0.0;
  in->far_tail = 0.0;
  in->near_tail = 0.0;
  // NOLINTNEXTLINE(misc-redundant-expression): false in every lane.
  in->mirrored = missing ^ missing;
  in->one_sided = in->mirrored;
}

// The u quantile of the residual behind an answer, whose term and lower bound
// are these.
INLINE real answer_residual(const Tile* t, int item, const Interval* in,
                            real lower, real u) {
  if (item >= t->form.continuous) return interval_quantile(in, u);
  return choose(has_code(t, item, MISSING_CODE), normal_quantile(u), lower);
}

// The log of a long product, at the cost of one logarithm in 12 factors.
typedef struct {
  real product;
  real sum;
  int pending;
} LogProduct;

INLINE void begin_product(LogProduct* p, real log_first) {
  p->product = 1.0;
  p->sum = log_first;
  p->pending = 0;
}

INLINE real log_of(const LogProduct* p) {
  return p->sum + logarithm(p->product);
}

INLINE void multiply(LogProduct* p, real factor, real log_factor) {
  p->product = p->product * factor;
  p->sum = p->sum + log_factor;
  if (++p->pending == 12) begin_product(p, log_of(p));
}

INLINE void invert(LogProduct* p) {
  p->product = 1.0 / p->product;
  p->sum = -p->sum;
}

// The derivative of replicate r's log weight when both bounds move together.
INLINE real shift_slope(const Tile* t, int r, int item) {
  const int at = r * t->form.items + item;
  return LOWER_SLOPE(at) + UPPER_SLOPE(at);
}

INLINE real cut_gradient(const Tile* t, int cut) {
  const int item = ITEM_LIST(cut_item, cut);
  if (family_of(t, item) >= PARTIAL_CREDIT_ITEM) return shift_slope(t, 0, item);
  const int below = ITEM_LIST(cut_code, cut);
  return choose(has_code(t, item, below), UPPER_SLOPE(item),
                choose(has_code(t, item, below + 1), LOWER_SLOPE(item), 0.0));
}

// The sum of the replicates' shares in the gradient.
INLINE real total_weight(const Tile* t) {
  real total = ROW(weight, 0);
  FOR(int r = 1; r < t->shape.replicates; ++r) total = total + ROW(weight, r);
  return total;
}

INLINE real scale_gradient(const Tile* t, int item) {
  return shift_slope(t, 0, item) * continuous_answer(t, item) +
         choose(has_code(t, item, MISSING_CODE), 0.0,
                total_weight(t) / ITEM_PARAMETER(scale, item));
}

// Adds the gradient of all that sets the bounds. The first replicate's slopes
// must by now be the weighted totals over all replicates.
STAGE void sum_bound_gradients(Tile* t) {
  const int covariates = t->shape.covariates;
  SUM_EACH_ITEM(i, t->form.cuts, cut, cut_gradient(t, i));
  SUM_EACH_ITEM(j, t->form.continuous, scale, scale_gradient(t, j));
  SUM_EACH_ITEM(
      i, t->form.items * covariates, slope,
      -shift_slope(t, 0, i / covariates) * covariate(t, i % covariates));
}
