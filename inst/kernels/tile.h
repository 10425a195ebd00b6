// A tile: LANES persons of one group, and the ways to reach their data.
//
// SPARSE tells whether the pass skips missing answers. If so, the persons of a
// tile have answered different items, and each finds an item's parameters, and
// the sums for their gradient, through places of their own. CLUSTERED tells
// whether they belong to clusters, as effects.h describes; MODERATED, whether
// moderation.h applies; and ANY_FAMILY, whether families.h does, as it must
// then.

// The arrays of a whole data set, tile after tile.
typedef struct {
  GLOBAL const TileStart* starts;
  GLOBAL const Form* forms;
  GLOBAL const unsigned char* codes;
  GLOBAL const double* values;
  GLOBAL double* sites;
  GLOBAL double* auxiliaries;
  GLOBAL double* casewise;
} Persons;

typedef struct {
  Shape shape;
  Form form;
  Task task;
  GLOBAL const int* lists;
  GLOBAL const double* parameters;
  // Each of these has rows of LANES values.
  GLOBAL const unsigned char* codes;  // items, then their second codes
  // a person's count and number, continuous answers and covariates
  GLOBAL const double* values;
  GLOBAL const int* places;  // of all tiles; see place_of()
  // items x (precision, shift), then the factors' tail weights and anchors
  GLOBAL double* sites;
  GLOBAL double* auxiliaries;  // as rows.auxiliary
  GLOBAL double* casewise;     // as integrate_task and respond_task say
  GLOBAL double* kept;         // a copy of the first rows of the scratch
  SCRATCH real* scratch;
  GLOBAL sum_type* sums;  // from shape.first_common on
  GLOBAL double* terms;   // where ADD_TERM leaves the others
  size_t first_place;
  bool repeated;  // whether the tile has added to the gradient before
  int lane;
  // A panel of clusters.
  Persons all;
  int first_tile;
  int members;
  GLOBAL double* cluster_sites;  // tail weights
  GLOBAL double* cluster_auxiliaries;
  GLOBAL double* cluster_casewise;
} Tile;

#define LIST(name, i) (t->lists[t->shape.lists.name + (i)])
#define ITEM_LIST(name, i) (t->lists[t->form.lists.name + (i)])
#define PARAMETER(name, i) (t->parameters[t->shape.slots.name + (i)])
#define ANY_ROW(row) (t->scratch[(row)*SCRATCH_STRIDE + LANE])
#define ROW(name, i) ANY_ROW(t->shape.rows.name + (i))
#define LOWER_SLOPE(i) ROW(slope, 2 * (i))
#define UPPER_SLOPE(i) ROW(slope, 2 * (i) + 1)
#define LOADING_TERM(e) ROW(site_term, ITEM_LIST(term_row, e))

// A loop over bucket i of a list whose buckets begin at start(i).
// NOLINTBEGIN(bugprone-macro-parentheses)
#define ALONG(e, start, i) \
  for (int e = start(i), e##_end = start((i) + 1); e < e##_end; ++e)
// NOLINTEND(bugprone-macro-parentheses)

// PARAMETER and SUM_EACH for the parameters that belong to an item.
#define ITEM_PARAMETER(name, i) \
  item_parameter(t, t->shape.slots.name + (i), t->form.places.name + (i))
#define SUM_EACH_ITEM(i, count, slot, term)                                \
  if (SPARSE) {                                                            \
    EACH(i, count) ADD_TERM(place_of(t, t->form.places.slot + (i)), term); \
  } else {                                                                 \
    SUM_EACH(i, count, slot, term);                                        \
  }

INLINE int auxiliary_rows(const Tile* t) {
  return t->shape.replicates * (t->shape.dimensions + 1);
}

INLINE void move_tile(Tile* t, Persons all, int number) {
  const TileStart start = all.starts[number];
  if (SPARSE) t->form = all.forms[start.form];
  t->codes = all.codes + start.codes * LANES;
  t->values = all.values + start.values * LANES;
  t->sites = all.sites + start.sites * LANES;
  t->first_place = start.places * LANES;
  const size_t at = (size_t)number * LANES;
  t->auxiliaries = all.auxiliaries + at * auxiliary_rows(t);
  t->casewise = all.casewise + at * t->shape.casewise_rows;
  t->repeated = false;
}

// Moves to the next work of a task, and returns how many tiles that covers.
INLINE int begin_work(Tile* t, Persons all, int number) {
  move_tile(t, all, number);
  if (!CLUSTERED) return 1;
  const TileStart start = all.starts[number];
  const size_t columns = t->shape.between.columns;
  const size_t panels = start.panel * LANES;
  const size_t tiles = start.all_tiles * LANES;
  t->all = all;
  t->first_tile = number;
  t->members = (int)start.members;
  t->cluster_sites =
      all.sites + all.starts[start.all_tiles].sites * LANES + panels * columns;
  t->cluster_auxiliaries =
      all.auxiliaries + tiles * auxiliary_rows(t) + panels * (columns + 1);
  t->cluster_casewise =
      all.casewise + tiles * t->shape.casewise_rows + panels * columns;
  return t->members;
}

INLINE real load_row(const Tile* t, GLOBAL const double* rows, int row) {
  return load_lanes(rows + (row * LANES + LANE));
}

INLINE void store_row(const Tile* t, GLOBAL double* rows, int row, real x) {
  store_lanes(rows + (row * LANES + LANE), x);
}

// Asks for a row of the next tile, in an array with `count` rows in this one,
// so that it arrives during this tile's arithmetic.
INLINE void expect_row(GLOBAL const double* rows, int count, int row) {
  prefetch_lanes(rows + (count + row) * LANES);
}

// Where a row of this tile's places is among those of all tiles.
INLINE size_t place_of(const Tile* t, int row) {
  return t->first_place + (row * LANES + LANE);
}

INLINE real item_parameter(const Tile* t, int slot, int row) {
  if (SPARSE) return gather_lanes(t->parameters, t->places + place_of(t, row));
  return t->parameters[slot];
}

INLINE GLOBAL const unsigned char* codes_of(const Tile* t, int item) {
  return t->codes + (item * LANES + LANE);
}

INLINE truth has_code(const Tile* t, int item, int code) {
  return codes_equal(codes_of(t, item), code);
}

INLINE int family_of(const Tile* t, int item) {
  return ANY_FAMILY ? ITEM_LIST(family, item) : NORMAL_ITEM;
}

// How many persons a lane stands for; 0 in the padding of a group's last tile.
INLINE real person_count(const Tile* t) { return load_row(t, t->values, 0); }

// What keys a person's random numbers, wherever the person sits.
INLINE word person_number(const Tile* t) {
  return as_word(load_row(t, t->values, 1) + TWO_TO_52) << 12 >> 12;
}

INLINE real continuous_answer(const Tile* t, int item) {
  return load_row(t, t->values, 2 + item);
}

INLINE real covariate(const Tile* t, int q) {
  return load_row(t, t->values, 2 + t->form.continuous + q);
}
