// An answer's term in the weight for every family of items, with its slopes in
// the bounds and in the item's own parameters. src/likelihood/own_parameters.h
// says what those are.

// The probability, or density, is exp(log_scale) / inverse_mass.
typedef struct {
  real inverse_mass;
  real log_scale;
  real lower_slope;
  real upper_slope;
  real sharpness_slope;  // see any_term()
} Term;

#define OWN_START(item) ITEM_LIST(own_start, item)

INLINE real moderated_sharpness(const Tile* t, int item) {
  if (MODERATED) return QUANTITY(first_item, item);
  return 1.0;
}

// What multiplies an item's bounds. An ordinal item's last own parameter is a
// part of it.
INLINE real sharpness_of(const Tile* t, int item) {
  if (!ANY_FAMILY || item < t->form.continuous)
    return moderated_sharpness(t, item);
  return moderated_sharpness(t, item) *
         ITEM_PARAMETER(own, OWN_START(item + 1) - 1);
}

// An interval of the logistic distribution, mirrored as in normal_interval().
// Returns exp(log_scale).
INLINE real logistic_term(real lower, real upper, bool bounded, Term* term) {
  const truth mirrored = lower + upper > 0.0;
  const real inner = choose(mirrored, -lower, upper);
  const truth one_sided = inner < 0.0;
  const real near = exponential(-magnitude(inner));
  const real scale = choose(one_sided, near, 1.0);
  term->log_scale = choose(one_sided, inner, 0.0);
  real far = 0.0;
  if (bounded)
    far = exponential(choose(mirrored, -upper, lower) - term->log_scale);
  const real near_bottom = 1.0 + near;
  const real far_bottom = 1.0 + far * scale;
  const real bottom = near_bottom * far_bottom;
  const real unit = 1.0 / ((far_bottom - far * near_bottom) * bottom);
  term->inverse_mass = bottom * bottom * unit;
  const real near_slope =
      choose(one_sided, 1.0, near) * far_bottom * far_bottom * unit;
  const real far_slope = far * near_bottom * near_bottom * unit;
  term->lower_slope = -choose(mirrored, near_slope, far_slope);
  term->upper_slope = choose(mirrored, far_slope, near_slope);
  return scale;
}

// Squeezes a binary answer's term, whose exp(log_scale) is `scale`, between the
// item's two asymptotes.
INLINE void add_asymptotes(Tile* t, int item, real scale, int own, Term* term) {
  const real guess = ITEM_PARAMETER(own, OWN_START(item));
  const real upper = ITEM_PARAMETER(own, OWN_START(item) + 1);
  const truth missing = has_code(t, item, MISSING_CODE);
  const truth wrong = has_code(t, item, FIRST_CODE);
  const real least = choose(wrong, 1.0 - upper, guess);
  const truth lifted = least > 0.0;
  const real mass = choose(lifted, scale, 1.0) / term->inverse_mass;
  const real rest = (upper - guess) * mass;
  const real inverse = choose(missing, 0.0, 1.0 / (least + rest));
  term->inverse_mass = choose(missing, 1.0, inverse);
  term->log_scale = choose(lifted, 0.0, term->log_scale);
  term->lower_slope = term->lower_slope * (rest * inverse);
  term->upper_slope = term->upper_slope * (rest * inverse);
  ANY_ROW(own) = (choose(wrong, 0.0, 1.0) - mass) * inverse;
  ANY_ROW(own + 1) = (mass - choose(wrong, 1.0, 0.0)) * inverse;
}

INLINE real category_score(const Tile* t, int item, int steps, int k) {
  if (family_of(t, item) == PARTIAL_CREDIT_ITEM) return k + 1.0;
  return ITEM_PARAMETER(own, OWN_START(item) + steps + k);
}

// Categories whose probabilities are their shares of a total. Against the
// first, each has the logit -sharpness * (score * bound + its own parameter).
INLINE void divided_term(Tile* t, int item, real bound, real sharpness, int own,
                         Term* term) {
  const int steps = table_size(t, item) - FIRST_CODE - 2;
  real least = 0.0;
  real chosen = 0.0;
  FOR(int k = 0; k < steps; ++k) {
    const real cost = category_score(t, item, steps, k) * bound +
                      ITEM_PARAMETER(own, OWN_START(item) + k);
    ANY_ROW(own + k) = cost;
    least = choose(cost < least, cost, least);
    chosen = choose(has_code(t, item, FIRST_CODE + 1 + k), cost, chosen);
  }
  real total = exponential(sharpness * least);
  real costs = 0.0;
  FOR(int k = 0; k < steps; ++k) {
    const real odds = exponential(sharpness * (least - ANY_ROW(own + k)));
    costs = costs + odds * ANY_ROW(own + k);
    total = total + odds;
    ANY_ROW(own + k) = odds;
  }
  const truth missing = has_code(t, item, MISSING_CODE);
  const real unit = choose(missing, 0.0, 1.0 / total);
  term->inverse_mass = choose(missing, 1.0, total);
  term->log_scale = choose(missing, 0.0, sharpness * (least - chosen));
  term->sharpness_slope = costs * unit - chosen;
  term->lower_slope = term->upper_slope = 0.0;
  FOR(int k = 0; k < steps; ++k) {
    const real excess =
        sharpness * (ANY_ROW(own + k) * unit -
                     choose(has_code(t, item, FIRST_CODE + 1 + k), 1.0, 0.0));
    ANY_ROW(own + k) = excess;
    if (family_of(t, item) == NOMINAL_ITEM)
      ANY_ROW(own + steps + k) = excess * bound;
    term->upper_slope =
        term->upper_slope + excess * category_score(t, item, steps, k);
  }
}

// An answer that lies between two bounds.
INLINE void interval_term(Tile* t, int item, real lower, real upper,
                          real sharpness, int own, Term* term) {
  const int family = family_of(t, item);
  if (family == ASYMPTOTIC_ITEM) {
    const real offset = ITEM_PARAMETER(own, OWN_START(item) + 2);
    lower = lower + offset;
    upper = upper + offset;
  }
  if (family == NORMAL_ITEM) {
    Interval in;
    answer_term(t, item, lower * sharpness, upper * sharpness, &in);
    term->inverse_mass = in.inverse_mass;
    term->log_scale = in.log_scale;
    term->lower_slope = in.lower_slope;
    term->upper_slope = in.upper_slope;
  } else {
    const real scale = logistic_term(lower * sharpness, upper * sharpness,
                                     is_bounded(t, item), term);
    if (family == ASYMPTOTIC_ITEM) add_asymptotes(t, item, scale, own, term);
  }
  term->sharpness_slope = lower * term->lower_slope + upper * term->upper_slope;
  term->lower_slope = term->lower_slope * sharpness;
  term->upper_slope = term->upper_slope * sharpness;
  if (family == ASYMPTOTIC_ITEM)
    ANY_ROW(own + 2) = term->lower_slope + term->upper_slope;
}

// As answer_term(), with the slope in the log of the item's sharpness. It
// leaves those of the item's own parameters in the rows of replicate r.
INLINE void any_term(Tile* t, int r, int item, real lower, real upper,
                     Term* term) {
  const int first = t->shape.rows.own_slope + r * t->form.owns;
  const int own = first + OWN_START(item);
  const real sharpness = sharpness_of(t, item);
  if (family_of(t, item) >= PARTIAL_CREDIT_ITEM) {
    divided_term(t, item, upper, sharpness, own, term);
  } else {
    interval_term(t, item, lower, upper, sharpness, own, term);
  }
  if (item >= t->form.continuous) {
    ANY_ROW(first + OWN_START(item + 1) - 1) =
        term->sharpness_slope * moderated_sharpness(t, item);
  }
  term->sharpness_slope = term->sharpness_slope * sharpness;
  if (MODERATED && item < t->form.continuous) {
    const truth missing = has_code(t, item, MISSING_CODE);
    term->inverse_mass = choose(missing, 1.0, term->inverse_mass / sharpness);
    term->sharpness_slope = term->sharpness_slope + choose(missing, 0.0, 1.0);
  }
}

// Row i of each replicate's `count`, weighted and summed.
INLINE real weighted_rows(const Tile* t, int first, int count, int i) {
  real sum = ROW(weight, 0) * ANY_ROW(first + i);
  FOR(int r = 1; r < t->shape.replicates; ++r) {
    sum = sum + ROW(weight, r) * ANY_ROW(first + r * count + i);
  }
  return sum;
}
