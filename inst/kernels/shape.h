// What the host tells the person pass: sizes, places and the task.
//
// The .h files of this folder are both C++ and OpenCL C. They are written
// against the few types and macros that dialect.cl describes, so that each
// formula exists once for every back end.

#ifndef OGIVE_KERNELS_SHAPE_H
#define OGIVE_KERNELS_SHAPE_H

// Stands for an infinite bound, so that no arithmetic meets an infinity.
#define OPEN_BOUND 1e8

// An answer's code indexes its item's table of bounds, which reads
// [-open, open, -open, cuts..., open]: code c lies between entries c and c + 1.
// A continuous item's table reads [-open, open, cut, cut].
#define MISSING_CODE 0
#define FIRST_CODE 2
// Each answer has a second code, which tells whether it is in the lowest or the
// highest category that anyone of its group chose.
#define INNER_ANSWER 0
#define LOWEST_ANSWER 1
#define HIGHEST_ANSWER 2
// Zeros after the last table, so that any table can be loaded as whole vectors.
#define TABLE_PADDING 16

// Where each list starts in the array of structure indices.
typedef struct {
  int table_start;     // items + 1: an item's table among the parameters
  int cut_item;        // cuts
  int cut_code;        // cuts: the code just below the cut
  int item_start;      // items + 1: loadings are sorted by item
  int loading_item;    // loadings
  int loading_factor;  // loadings
  int factor_start;    // factors + 1: into factor_loading
  int factor_loading;  // (item, loading) for each loading, sorted by factor
  int entry_row;       // entries of a lower triangle, row by row
  int entry_column;    // entries
  int entry_start;     // entries + 1: into entry_pair
  int entry_pair;      // (item, loading, loading) for each term of an entry
  int lattice;         // dimensions: steps of the integration sequence
} Lists;

// Where each kind starts in one group's parameters, and in its sums. The sums
// hold the parameters' gradient in the same places, then two totals.
typedef struct {
  int cut;
  int scale;       // continuous items: 1 / SD
  int slope;       // items x covariates
  int loading;     // under "sequential", on the innovations of earlier items
  int precision;   // entries of the factors' inverse correlation matrix
  int normalizer;  // added to each person's log weight
  int log_likelihood;
  int accepted;
  int sums;        // how many sums there are
  int parameters;  // how many parameters there are, tables included
} Slots;

// Where each quantity starts in a tile's scratch, which has one value a person
// in each row. "R" is the number of replicates.
typedef struct {
  int auxiliary;    // R x (dimensions + 1), the last being -log density
  int lower_slope;  // R x items: d log weight / d lower bound
  int upper_slope;  // R x items
  int partial;      // R x slices: terms of the log weight
  int weight;       // R: each replicate's share in the gradient
  int estimate;     // log of the mean weight
  int previous;     // an earlier estimate
  int accepted;
  int site_term;    // "scores"; items: a site's precision times its centre
  int triangle;     // entries: P, then L, then the adjoint of P
  int inverse;      // entries: inverse of L
  int product;      // entries
  int total;        // factors: P m, then its adjoint v
  int centre;       // factors: L' m
  int mean_slope;   // factors: adjoint of the centre
  int score;        // R x factors
  int score_slope;  // R x factors: d log weight / d score
  int whitened;     // R x factors: the score slope times the inverse of L
  int innovation;   // "sequential"; R x items
  int stretch;      // R x items: mass / density at the innovation
  int count;        // how many rows there are
} Rows;

typedef struct {
  int items;
  int continuous;  // these items come first
  int covariates;
  int cuts;
  int loadings;
  int factors;
  int entries;     // factors * (factors + 1) / 2
  int dimensions;  // auxiliaries in one replicate
  int replicates;
  int site_rows;
  int casewise_rows;
  Lists lists;
  Slots slots;
  Rows rows;
} Shape;

// Consecutive tiles of one group, whose sums one thread or work-group forms.
typedef struct {
  int group;
  int first_tile;
  int tiles;
  int first_person;
} Chunk;

typedef struct {
  key_type key;       // of the random numbers
  int refresh;        // sampling: whether to update the auxiliaries first
  int with_gradient;  // integration
  int first_batch;    // integration: a batch is R consecutive points
  int batches;
  key_type common;  // whether all persons get the same random numbers
  double widening;  // "scores": z is 1 + widening times as spread out
} Task;

// What a device is sent for each chain in a launch; the parameters follow it.
typedef struct {
  Task task;
  key_type chain;
} TaskHeader;

#endif
