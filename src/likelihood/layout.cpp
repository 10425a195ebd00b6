#include "likelihood/layout.h"

#include <algorithm>

#include "likelihood/lattice.h"
#include "model/arithmetic.h"

namespace ogive {
namespace {

// Hands out consecutive places.
class Counter {
 public:
  int take(int count) { return (next_ += count) - count; }
  int next() const { return next_; }

 private:
  int next_ = 0;
};

using List = std::vector<int>;

int append(List& lists, const List& list) {
  lists.insert(lists.end(), list.begin(), list.end());
  return static_cast<int>(lists.size() - list.size());
}

// Appends the buckets' contents, and where each bucket starts in records of
// `width` numbers.
void append_buckets(List& lists, const std::vector<List>& buckets, int width,
                    int& starts_at, int& contents_at) {
  List starts = {0};
  List contents;
  for (const List& bucket : buckets) {
    append(contents, bucket);
    starts.push_back(static_cast<int>(contents.size()) / width);
  }
  starts_at = append(lists, starts);
  contents_at = append(lists, contents);
}

int table_size(const Design& design, int item) {
  return FIRST_CODE + std::max(design.categories[item], 1) + 1;
}

void list_items(const Design& design, Layout& layout) {
  List table_start = {layout.shape.slots.normalizer + 1};
  List cut_item;
  List cut_code;
  for (int j = 0; j < design.items(); ++j) {
    table_start.push_back(table_start.back() + table_size(design, j));
    for (int k = 0; k < design.cuts_of(j); ++k) {
      cut_item.push_back(j);
      cut_code.push_back(FIRST_CODE + k);
    }
  }
  std::vector<List> factors_of(design.items());
  List loading_item;
  for (const Loading& loading : design.loadings) {
    factors_of[loading.item].push_back(loading.factor);
    loading_item.push_back(loading.item);
  }
  Lists& at = layout.shape.lists;
  at.table_start = append(layout.lists, table_start);
  at.cut_item = append(layout.lists, cut_item);
  at.cut_code = append(layout.lists, cut_code);
  at.loading_item = append(layout.lists, loading_item);
  append_buckets(layout.lists, factors_of, 1, at.item_start, at.loading_factor);
}

void list_factors(const Design& design, Layout& layout) {
  std::vector<List> loadings_of(design.factors);
  std::vector<List> pairs_of(layout.shape.entries);
  for (int e = 0; e < layout.shape.loadings; ++e) {
    const auto [item, factor] = design.loadings[e];
    append(loadings_of[factor], {item, e});
    for (int f = e; f >= 0 && design.loadings[f].item == item; --f) {
      append(pairs_of[entry(factor, design.loadings[f].factor)], {item, e, f});
    }
  }
  List entry_row;
  List entry_column;
  for (int a = 0; a < design.factors; ++a) {
    for (int b = 0; b <= a; ++b) {
      entry_row.push_back(a);
      entry_column.push_back(b);
    }
  }
  Lists& at = layout.shape.lists;
  at.entry_row = append(layout.lists, entry_row);
  at.entry_column = append(layout.lists, entry_column);
  append_buckets(layout.lists, loadings_of, 2, at.factor_start,
                 at.factor_loading);
  append_buckets(layout.lists, pairs_of, 3, at.entry_start, at.entry_pair);
}

Rows scratch_rows(const Shape& s, bool scores, int slices) {
  Rows rows{};
  Counter counter;
  rows.auxiliary = counter.take(s.replicates * (s.dimensions + 1));
  rows.lower_slope = counter.take(s.replicates * s.items);
  rows.upper_slope = counter.take(s.replicates * s.items);
  rows.partial = counter.take(s.replicates * (scores ? slices : 1));
  rows.weight = counter.take(s.replicates);
  for (int* row : {&rows.estimate, &rows.previous, &rows.accepted}) {
    *row = counter.take(1);
  }
  if (scores) {
    rows.site_term = counter.take(s.items);
    for (int* row : {&rows.triangle, &rows.inverse, &rows.product}) {
      *row = counter.take(s.entries);
    }
    for (int* row : {&rows.total, &rows.centre, &rows.mean_slope}) {
      *row = counter.take(s.factors);
    }
    for (int* row : {&rows.score, &rows.score_slope, &rows.whitened}) {
      *row = counter.take(s.replicates * s.factors);
    }
  } else {
    rows.innovation = counter.take(s.replicates * s.items);
    rows.stretch = counter.take(s.replicates * s.items);
  }
  rows.count = counter.next();
  return rows;
}

}  // namespace

int Design::continuous() const {
  return static_cast<int>(std::count(categories.begin(), categories.end(), 0));
}

Slots Design::slots() const {
  int cuts = 0;
  int tables = 0;
  for (int j = 0; j < items(); ++j) {
    cuts += cuts_of(j);
    tables += table_size(*this, j);
  }
  Slots slots{};
  Counter counter;
  slots.cut = counter.take(cuts);
  slots.scale = counter.take(continuous());
  slots.slope = counter.take(items() * covariates);
  slots.loading = counter.take(static_cast<int>(loadings.size()));
  slots.precision = counter.take(entry(factors, 0));
  slots.normalizer = counter.take(1);
  slots.parameters = counter.next() + tables + TABLE_PADDING;
  slots.log_likelihood = counter.take(1);
  slots.accepted = counter.take(1);
  slots.sums = counter.next();
  return slots;
}

double Design::scores_cost() const {
  return 100.0 * items() + 3.0 * factors * factors * factors;
}

Layout::Layout(const Design& design, int replicates, int slices) {
  const bool scores = design.estimator == Estimator::kScores;
  shape.slots = design.slots();
  shape.items = design.items();
  shape.continuous = design.continuous();
  shape.covariates = design.covariates;
  shape.cuts = shape.slots.scale - shape.slots.cut;
  shape.loadings = static_cast<int>(design.loadings.size());
  shape.factors = design.factors;
  shape.entries = entry(design.factors, 0);
  shape.dimensions = scores ? design.factors : design.items();
  shape.replicates = replicates;
  shape.site_rows = scores ? 2 * shape.items + shape.factors : 0;
  shape.casewise_rows = design.with_responses ? 1 + 2 * shape.items : 1;
  shape.rows = scratch_rows(shape, scores, slices);
  list_items(design, *this);
  if (scores) list_factors(design, *this);
  shape.lists.lattice =
      append(lists, design.lattice_points > 0
                        ? lattice_steps(shape.dimensions, design.lattice_points)
                        : kronecker_steps(shape.dimensions));
}

}  // namespace ogive
