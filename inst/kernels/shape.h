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
// An item with a single location reads [-open, open, cut, cut, ...]: a
// continuous, partial credit or nominal one.
#define MISSING_CODE 0
#define FIRST_CODE 2
// Each answer has a second code, which tells whether it is in the lowest or the
// highest category that anyone of its group chose.
#define INNER_ANSWER 0
#define LOWEST_ANSWER 1
#define HIGHEST_ANSWER 2
// Zeros after the last table, so that any table can be loaded as whole vectors.
#define TABLE_PADDING 16

// Items' families, in the order of ogive::Family.
#define NORMAL_ITEM 0  // continuous or probit
#define GRADED_ITEM 1
#define ASYMPTOTIC_ITEM 2
#define PARTIAL_CREDIT_ITEM 3
#define NOMINAL_ITEM 4

// Where each list of a form starts in the array of structure indices. Factors
// are numbered in the order of their elimination, and an "entry" is a place in
// the lower triangle of P that its Cholesky factor fills. Entry a is (a, a).
typedef struct {
  int table_start;     // items + 1: an item's table among the parameters
  int family;          // items
  int own_start;       // items + 1: the first of its family's parameters
  int cut_item;        // cuts
  int cut_code;        // cuts: the code just below the cut
  int item_start;      // items + 1: loadings are sorted by item
  int loading_item;    // loadings
  int loading_factor;  // loadings
  int factor_start;    // factors + 1: into the next; see also sequential.h
  int factor_loading;  // (item, loading) for each loading, sorted by factor
  int entry_start;     // entries + 1: into entry_pair
  int entry_pair;      // (item, loading, loading) for each term of an entry
  int fellow_start;    // loadings + 1: into fellow
  int fellow;          // (loading, entry) for each loading of the same item
  int term_row;        // loadings: a row of rows.site_term for its gradient
} ItemLists;

// The lists that all forms share. A "precision" is an element of the factors'
// inverse correlation matrix that the model does not hold at 0.
typedef struct {
  int entry_precision;  // entries: its precision, or -1
  int precision_place;  // (factor, factor, entry) for each precision
  int neighbour_start;  // factors + 1: into neighbour
  int neighbour;        // (factor, precision) along a row of that matrix
  int level_start;      // levels + 1: into step
  int step;             // STEP_SIZE numbers for each, as steps.h says
  int product;          // (row, row) for each product in a step
  int lattice;          // dimensions: steps of the integration sequence
} Lists;

#define STEP_SIZE 4
#define PIVOT (-1)

// A run of levels, which does one job of linear algebra.
typedef struct {
  int first_level;
  int end_level;
} Routine;

// elimination.cpp says what each does.
typedef struct {
  Routine factorize;
  Routine find_scores;
  Routine find_adjoints;
  Routine find_moments;
} Routines;

// Where each kind of an item's parameters starts in a sparse tile's places,
// after one row for each item's lower bound.
typedef struct {
  int cut;
  int scale;
  int slope;
  int loading;
  int own;
  int count;  // how many rows there are
} Places;

// The items of a tile. In a dense pass they are the model's own. In a sparse
// one each is a blank, which every person fills with an answer to some item of
// its kind, and which has at most the two cuts beside that answer.
typedef struct {
  int items;
  int continuous;  // these items come first
  int cuts;
  int loadings;
  int owns;
  ItemLists lists;
  Places places;
} Form;

// Where each kind starts in one group's parameters, and in its sums. The sums
// hold the parameters' gradient in the same places, then two totals.
typedef struct {
  int cut;
  int scale;       // continuous items: 1 / SD
  int slope;       // items x covariates
  int loading;     // under "sequential", on the innovations of earlier items
  int own;         // see families.h
  int precision;   // precisions
  int moderation;  // the terms of moderation.h
  int between;     // the elements of R; see effects.h
  int normalizer;  // added to each person's log weight
  int log_likelihood;
  int accepted;
  int sums;        // how many sums there are
  int parameters;  // how many parameters there are, tables included
} Slots;

// Where each quantity starts in a tile's scratch, which has one value a person
// in each row. "R" is the number of replicates. The rows up to the end of the
// slopes are all that a weighing leaves for the gradient.
typedef struct {
  int auxiliary;        // R x (dimensions + 1), the last being -log density
  int weight;           // R: each replicate's share in the gradient
  int score;            // "scores"; R x factors
  int score_slope;      // R x factors: d log weight / d score, then whitened
  int innovation;       // "sequential"; R x items
  int stretch;          // R x items: mass / density at the innovation
  int own_slope;        // R x owns
  int sharpness_slope;  // R x items, if moderated
  int slope;            // R x items x 2: d log weight / d each bound
  int partial;          // R x slices: terms of the log weight
  int estimate;         // log of the mean weight
  int previous;         // an earlier estimate
  int accepted;         // 1 or 0
  int zero;             // "scores"; constants for the steps
  int minus_one;
  int loading;         // loadings in a sparse pass, and quantities if moderated
  int quantity_slope;  // quantities
  int precision;       // precisions, if moderated
  int offset;          // items: what a cluster or a tangent adds to the mean
  int site_term;  // items: a site's precision times its centre; then spares
  int triangle;   // entries: P, then L with its diagonal inverted
  int adjoint;    // entries: twice the adjoint of P, or else its inverse
  int total;      // factors: P m, then its adjoint
  int centre;     // factors: L' m
  int count;      // how many rows there are
} Rows;

// The lists of effects.h. The effects are sorted by item, and the elements of R
// that are not 0 by effect.
typedef struct {
  int effect_start;      // items + 1: an item's first effect
  int effect_item;       // effects
  int effect_covariate;  // effects: -1 for an intercept
  int row_start;         // effects + 1: an effect's first element
  int row_column;        // elements
  int element_row;       // elements
  int column_start;      // columns + 1: into column_element
  int column_element;    // (effect, element) down each column
  int lattice;           // columns
} BetweenLists;

// Its rows in the scratch.
typedef struct {
  int multiplier;    // effects: x
  int effect;        // effects: u
  int slope;         // effects: d log estimate / d u
  int total;         // effects: h, then its adjoint
  int square;        // effects x effects: H, then what stands in for it
  int halfway;       // effects x columns
  int gain;          // factors x effects
  int carried_gain;  // factors x effects
  int kept;          // columns + 1: a cluster's auxiliaries
} EffectRows;

// The clusters' level. Without one there are no columns.
typedef struct {
  int effects;
  int columns;  // of R
  int elements;
  BetweenLists lists;
  Routines routines;
  Rows rows;  // a cluster's v has those of a person's scores
  EffectRows effect_rows;
} Between;

// The sizes of moderation.h, where each kind of quantity starts, and its lists.
typedef struct {
  int terms;
  int quantities;
  int first_product;
  int first_item;
  int first_factor;
  int term_start;       // quantities + 1: into term
  int term;             // terms, sorted by quantity
  int term_quantity;    // terms
  int term_covariate;   // terms: -1 for a constant
  int product_start;    // items + 1: products are sorted by item
  int product_loading;  // (loading, loading) for each product
  int partner_start;    // loadings + 1: into partner
  int partner;          // (product, other factor) for each product of a loading
} Moderation;

typedef struct {
  int covariates;
  int factors;
  int factor_sites;  // the rows of the sites that follow the items'
  int any_family;    // whether it is moderated, or some item is not normal
  int entries;
  int precisions;
  int dimensions;  // auxiliaries in one replicate
  int replicates;
  int casewise_rows;
  int kept_rows;     // the most that a weighing leaves
  int first_common;  // the sums before this one are reached through places
  Form form;         // of the first tile, and in a dense pass of all
  Lists lists;
  Routines routines;
  Slots slots;
  Rows rows;
  Between between;
  Moderation moderation;
} Shape;

// A tile's form, and its first row in each array whose rows follow the form.
typedef struct {
  key_type form;
  key_type codes;
  key_type values;
  key_type places;
  key_type sites;
  // The first tile of a panel of clusters has its number and size. Each store
  // holds the rows of `all_tiles`, and after them the panels'.
  key_type panel;
  key_type members;
  key_type all_tiles;
} TileStart;

// Consecutive tiles of one group, whose sums one thread or work-group forms.
typedef struct {
  int group;
  int first_tile;
  int tiles;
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
