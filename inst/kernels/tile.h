// A tile: LANES persons of one group, and the ways to reach their data.

typedef struct {
  Shape shape;
  Task task;
  GLOBAL const int* lists;
  GLOBAL const double* parameters;
  // Each of these has rows of LANES values.
  GLOBAL const unsigned char* codes;  // items, then their second codes
  GLOBAL const double* values;  // a person's count, continuous, covariates
  // items x (precision, shift), then the factors' tail weights
  GLOBAL double* sites;
  GLOBAL double* auxiliaries;  // as rows.auxiliary
  GLOBAL double* casewise;     // as integrate_task and respond_task say
  SCRATCH real* scratch;
  GLOBAL sum_type* sums;
  int first_person;
  int lane;
} Tile;

// The arrays of a whole data set, tile after tile.
typedef struct {
  GLOBAL const unsigned char* codes;
  GLOBAL const double* values;
  GLOBAL double* sites;
  GLOBAL double* auxiliaries;
  GLOBAL double* casewise;
} Persons;

#define LIST(name, i) (t->lists[t->shape.lists.name + (i)])
#define PARAMETER(name, i) (t->parameters[t->shape.slots.name + (i)])
#define ANY_ROW(row) (t->scratch[(row)*SCRATCH_STRIDE + LANE])
#define ROW(name, i) ANY_ROW(t->shape.rows.name + (i))

INLINE int auxiliary_rows(const Tile* t) {
  return t->shape.replicates * (t->shape.dimensions + 1);
}

// Points the tile at the i-th tile of a chunk.
INLINE void move_tile(Tile* t, Persons all, Chunk chunk, int i) {
  const size_t at = (size_t)(chunk.first_tile + i) * LANES;
  t->codes = all.codes + at * 2 * t->shape.items;
  t->values = all.values + at * (1 + t->shape.continuous + t->shape.covariates);
  t->sites = all.sites + at * t->shape.site_rows;
  t->auxiliaries = all.auxiliaries + at * auxiliary_rows(t);
  t->casewise = all.casewise + at * t->shape.casewise_rows;
  t->first_person = chunk.first_person + i * LANES;
}

INLINE real load_row(const Tile* t, GLOBAL const double* rows, int row) {
  return load_lanes(rows + (row * LANES + LANE));
}

INLINE void store_row(const Tile* t, GLOBAL double* rows, int row, real x) {
  store_lanes(rows + (row * LANES + LANE), x);
}

// Asks for a row of the next tile, in an array with `count` rows a tile, so
// that it arrives during this tile's arithmetic.
INLINE void expect_row(GLOBAL const double* rows, int count, int row) {
  prefetch_lanes(rows + (count + row) * LANES);
}

INLINE GLOBAL const unsigned char* codes_of(const Tile* t, int item) {
  return t->codes + (item * LANES + LANE);
}

INLINE truth has_code(const Tile* t, int item, int code) {
  return codes_equal(codes_of(t, item), code);
}

// How many persons a lane stands for; 0 in the padding of a group's last tile.
INLINE real person_count(const Tile* t) { return load_row(t, t->values, 0); }

INLINE real continuous_answer(const Tile* t, int item) {
  return load_row(t, t->values, 1 + item);
}

INLINE real covariate(const Tile* t, int q) {
  return load_row(t, t->values, 1 + t->shape.continuous + q);
}
