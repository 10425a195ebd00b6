// What varies between persons in a moderated model.
//
// The factors are then the variables' disturbances. A "quantity" is a weighted
// sum of a person's covariates: a loading, the coefficient of a product of two
// factors, or the log of the sharpness of an item or a factor, which is 1 over
// its SD. A product is split into its tangent at the person's anchor, which is
// fitted with the sites and joins the loadings, and a small remainder.

#define MODERATION_LIST(name, i) (t->lists[t->shape.moderation.name + (i)])
// The loadings are the first quantities.
#define QUANTITY(first, i) ROW(loading, t->shape.moderation.first + (i))
#define QUANTITY_SLOPE(first, i) \
  ROW(quantity_slope, t->shape.moderation.first + (i))
#define PRODUCT_START(j) MODERATION_LIST(product_start, j)
#define PARTNER_START(e) MODERATION_LIST(partner_start, e)
#define TERM_START(n) MODERATION_LIST(term_start, n)

INLINE real precision_of(const Tile* t, int i) {
  if (MODERATED) return ROW(precision, i);
  return PARAMETER(precision, i);
}

// What multiplies a precision.
INLINE real precision_factor(const Tile* t, int i) {
  if (!MODERATED) return 1.0;
  return QUANTITY(first_factor, LIST(precision_place, 3 * i)) *
         QUANTITY(first_factor, LIST(precision_place, 3 * i + 1));
}

// The anchors follow the tail weights among the sites.
INLINE int anchor_row(const Tile* t, int a) {
  return 2 * t->form.items + t->shape.factors + a;
}

INLINE real anchor(const Tile* t, int a) {
  return load_row(t, t->sites, anchor_row(t, a));
}

INLINE int product_factor(const Tile* t, int p, int side) {
  return ITEM_LIST(loading_factor,
                   MODERATION_LIST(product_loading, 2 * p + side));
}

INLINE real anchor_product(const Tile* t, int p) {
  return anchor(t, product_factor(t, p, 0)) *
         anchor(t, product_factor(t, p, 1));
}

INLINE real moderator(const Tile* t, int term) {
  const int q = MODERATION_LIST(term_covariate, term);
  return q < 0 ? 1.0 : covariate(t, q);
}

// Sets the quantities, the precisions, and the tangents' offsets.
STAGE void moderate(Tile* t) {
  EACH(n, t->shape.moderation.quantities) {
    real sum = n < t->form.loadings ? PARAMETER(loading, n) : 0.0;
    ALONG(i, TERM_START, n) {
      const int term = MODERATION_LIST(term, i);
      sum = sum + PARAMETER(moderation, term) * moderator(t, term);
    }
    if (n >= t->shape.moderation.first_item)
      sum = TERM_START(n) < TERM_START(n + 1) ? exponential(sum) : 1.0;
    ROW(loading, n) = sum;
  }
  SYNC();
  EACH(j, t->form.items) {
    real offset = 0.0;
    ALONG(p, PRODUCT_START, j) {
      const real weight = QUANTITY(first_product, p);
      offset = offset - weight * anchor_product(t, p);
      for (int side = 0; side < 2; ++side) {
        const int e = MODERATION_LIST(product_loading, 2 * p + side);
        ROW(loading, e) = ROW(loading, e) +
                          weight * anchor(t, product_factor(t, p, 1 - side));
      }
    }
    ROW(offset, j) = offset;
  }
  EACH(i, t->shape.precisions) {
    ROW(precision, i) = PARAMETER(precision, i) * precision_factor(t, i);
  }
  SYNC();
}

INLINE real departure(const Tile* t, int r, int a) {
  return ROW(score, r * t->shape.factors + a) - anchor(t, a);
}

INLINE real remainder_of(const Tile* t, int r, int p) {
  return departure(t, r, product_factor(t, p, 0)) *
         departure(t, r, product_factor(t, p, 1));
}

// What the remainders add to an item's mean in replicate r.
INLINE real curved_part(const Tile* t, int r, int item) {
  real sum = 0.0;
  ALONG(p, PRODUCT_START, item) {
    sum = sum + QUANTITY(first_product, p) * remainder_of(t, r, p);
  }
  return sum;
}

// Its slope in the factor of loading e.
INLINE real curved_slope(const Tile* t, int r, int e) {
  real sum = 0.0;
  ALONG(i, PARTNER_START, e) {
    sum = sum + QUANTITY(first_product, MODERATION_LIST(partner, 2 * i)) *
                    departure(t, r, MODERATION_LIST(partner, 2 * i + 1));
  }
  return sum;
}
