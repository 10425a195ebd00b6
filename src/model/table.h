// A model as lavaan's parameter table describes it, in the form in which every
// variable is a weighted sum of others plus an intercept and a disturbance.

#ifndef OGIVE_MODEL_TABLE_H
#define OGIVE_MODEL_TABLE_H

#include <map>
#include <string>
#include <vector>

#include "model/family.h"
#include "model/op.h"

namespace ogive {

// A scale is 1 over the SD of an ordinal item's latent response, given the
// covariates. Only the delta parameterization has such rows.
//
// A product is a path from two variables multiplied, and a spread is the slope
// of the log of a disturbance's SD on a covariate. An item's asymptotes are its
// lower and its upper one, and a nominal item has a score for each category
// after the first.
enum class RowKind {
  kPath,
  kCovariance,
  kIntercept,
  kThreshold,
  kScale,
  kProduct,
  kSpread,
  kAsymptote,
  kScore
};

struct Prior {
  std::string family;  // empty for a fixed, tied or derived row
  double a = 0.0;
  double b = 0.0;
  double c = 0.0;
  double power = 1.0;  // a variance's density is on its SD to this power
  int anchor = -1;     // the row that the density is centred on, if any
  int block = -1;      // rows that share one LKJ density
  int bundle = -1;     // rows that share a density of exploratory_priors.h
  int pivot = 0;       // the density has this power of the row's size too
  int pool = -1;       // rows that share a scale of shrinkage.h

  bool is_positive() const {
    return family == "lognormal" || family == "half_normal";
  }
  bool is_neutral() const { return family == "neutral"; }
};

struct TableRow {
  RowKind kind = RowKind::kPath;
  int group = 0;
  int row = 0;         // a variable
  int column = 0;      // a path's source, a second variable or a threshold
  int parameter = -1;  // shared by tied rows; -1 if fixed
  double value = 0.0;  // the fixed value, or a valid start
  Prior prior;
  bool shrunk = false;  // a loading or covariance that is expected to be near 0
  int by = -1;          // a product's second source

  // Whether its column counts an item's own parameters.
  bool is_own() const {
    return kind == RowKind::kThreshold || kind == RowKind::kAsymptote ||
           kind == RowKind::kScore;
  }
  bool is_variance() const {
    return kind == RowKind::kCovariance && row == column;
  }
  bool is_absent() const { return parameter < 0 && value == 0.0; }
};

// A step of arithmetic in postfix order. kInput stands for a row's value.
struct Token {
  Op op = Op::kConstant;
  int row = -1;
  double value = 0.0;
};
using Formula = std::vector<Token>;

// A free row that follows from others.
struct Equation {
  int row = 0;
  Formula formula;
};

struct LinearForm {
  std::map<int, double> weights;  // by row
  double constant = 0.0;
};

// A latent variable of level 2 that is an item's own part there, or a cluster's
// departure from the mean slope of a path of level 1.
struct RandomPart {
  int variable = 0;
  int target = 0;
  int source = -1;  // the path's covariate

  bool is_slope() const { return source >= 0; }
};

// Variables are numbered: items (continuous before ordinal), covariates, then
// latent variables.
struct Table {
  int groups = 1;
  int variables = 0;
  int parameters = 0;
  std::vector<int> categories;   // for each item; 0 if it is continuous
  std::vector<Family> families;  // for each item
  std::vector<double> covariate_means;
  std::vector<double> covariate_sds;
  std::vector<double> covariate_correlations;  // a whole matrix
  std::vector<double> item_sds;                // the units of neutral priors
  std::vector<double> group_sizes;             // persons with an answer
  // Two levels. No row joins them: the parts do.
  std::vector<bool> between;  // by variable, covariates aside
  std::vector<RandomPart> parts;
  std::vector<double> cluster_counts;  // by group
  std::vector<TableRow> rows;
  bool delta = false;
  // Formulas and forms read only the first row of each tie.
  std::vector<Equation> equations;    // each reads no later one's row
  std::vector<Formula> inequalities;  // each is positive
  // The linear ones again, on rows that no equation sets.
  std::vector<LinearForm> bounds;

  int items() const { return static_cast<int>(categories.size()); }
  int covariates() const { return static_cast<int>(covariate_means.size()); }
  bool is_item(int v) const { return v < items(); }
  bool is_ordinal(int v) const { return is_item(v) && categories[v] > 0; }
  bool is_covariate(int v) const { return !is_item(v) && !is_latent(v); }
  bool is_latent(int v) const { return v >= items() + covariates(); }
  // Continuous items and covariates have a unit whatever the model says.
  // Random parts take their target's.
  bool has_unit(int v) const {
    return is_latent(v) ? part_of(v) != nullptr : !is_ordinal(v);
  }
  bool has_levels() const { return !between.empty(); }
  bool is_between(int v) const { return has_levels() && between[v]; }
  const RandomPart* part_of(int variable) const;
  // The item of which a variable is the part at level 2, or else itself.
  int whole_of(int v) const {
    const RandomPart* part = part_of(v);
    return part != nullptr && !part->is_slope() ? part->target : v;
  }
  // The unit of neutral priors.
  double sample_sd(int v) const {
    return is_item(whole_of(v)) ? item_sds[whole_of(v)] : 1.0;
  }

  // Whether a row's prior is on the gap to the threshold below it.
  bool follows_threshold(const TableRow& r) const {
    return r.kind == RowKind::kThreshold && r.column > 0 &&
           !is_divided(families[r.row]);
  }

  bool any_family() const;
  bool is_moderated() const;
  bool has_neutral_prior() const;
  std::vector<std::vector<int>> rows_by_parameter() const;
};

// Where one group's rows are in the table, by variable.
struct GroupRows {
  using Links = std::map<int, int>;  // from another variable to a row

  GroupRows(const Table& table, const std::vector<int>& own_rows);

  std::vector<Links> paths;        // from each of a variable's sources
  std::vector<Links> covariances;  // both ways, without variances
  std::vector<int> variance;       // -1 for a covariate
  std::vector<int> intercept;      // -1 if there is none
  std::vector<int> scale;          // -1 if there is none
  std::vector<std::vector<int>> thresholds;
  std::vector<Links> asymptotes;  // by item, from 0 for the lower
  std::vector<Links> scores;      // by item, from 0 for the second category
  std::vector<Links> spreads;     // from covariates
  std::map<int, std::vector<int>> products;  // by the variables that have any
  // The variables of each LKJ block.
  std::vector<std::vector<int>> blocks;
  // All variables, each after its sources unless they form a loop.
  std::vector<int> order;
};

std::vector<GroupRows> group_rows(const Table& table);

// The sets of two or more variables that the links connect.
std::vector<std::vector<int>> connected_sets(
    const std::vector<GroupRows::Links>& links);

}  // namespace ogive

#endif
