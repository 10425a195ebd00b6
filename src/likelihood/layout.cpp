#include "likelihood/layout.h"

#include <algorithm>
#include <map>

#include "likelihood/elimination.h"
#include "likelihood/lattice.h"

namespace ogive {
namespace {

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

// What the kernels need to know of one of a form's items.
struct Item {
  int table_size;
  int cuts;
  bool continuous;
  Family family;
  int owns;
  List factors;
};

// Under "sequential" the loadings are a whole triangle, after which each
// follower's loading on its leader comes again.
std::size_t first_repeat(const Design& design) {
  if (design.estimator == Estimator::kScores) return design.loadings.size();
  return static_cast<std::size_t>(design.items()) * (design.items() - 1) / 2;
}

// Lists the items whose answers bound each innovation.
void list_bounders(const Design& design, Form& form, List& lists) {
  std::vector<List> bounders(design.items());
  for (int j = 0; j < design.items(); ++j) bounders[j] = {j};
  for (auto e = first_repeat(design); e < design.loadings.size(); ++e) {
    const auto [follower, leader] = design.loadings[e];
    bounders[follower].clear();
    bounders[leader].push_back(follower);
  }
  append_buckets(lists, bounders, 1, form.lists.factor_start,
                 form.lists.factor_loading);
}

// The model's items, or for a sparse pass the blanks that they fit.
std::vector<Item> describe_items(Design design, const Elimination& elimination,
                                 bool sparse) {
  std::vector<Item> items;
  for (int j = 0; j < design.items(); ++j) {
    if (sparse) design.categories[j] = design.blank_categories(j);
    items.push_back({design.table_size(j),
                     design.cuts_of(j),
                     design.categories[j] == 0,
                     design.families[j],
                     design.owns_of(j),
                     {}});
  }
  const bool scores = design.estimator == Estimator::kScores;
  design.loadings.resize(first_repeat(design));
  for (const auto& [item, factor] : design.loadings) {
    items[item].factors.push_back(scores ? elimination.rank(factor) : factor);
  }
  return items;
}

Form list_items(const std::vector<Item>& items, const Shape& shape,
                List& lists) {
  Form form{};
  List table_start = {shape.slots.normalizer + 1};
  List family;
  List own_start = {0};
  List cut_item;
  List cut_code;
  List loading_item;
  std::vector<List> factors_of;
  for (const Item& item : items) {
    const int j = form.items++;
    if (item.continuous) ++form.continuous;
    table_start.push_back(table_start.back() + item.table_size);
    family.push_back(static_cast<int>(item.family));
    own_start.push_back(own_start.back() + item.owns);
    for (int k = 0; k < item.cuts; ++k) {
      cut_item.push_back(j);
      cut_code.push_back(FIRST_CODE + k);
    }
    loading_item.insert(loading_item.end(), item.factors.size(), j);
    factors_of.push_back(item.factors);
  }
  form.cuts = static_cast<int>(cut_item.size());
  form.loadings = static_cast<int>(loading_item.size());
  form.owns = own_start.back();
  ItemLists& at = form.lists;
  at.table_start = append(lists, table_start);
  at.family = append(lists, family);
  at.own_start = append(lists, own_start);
  at.cut_item = append(lists, cut_item);
  at.cut_code = append(lists, cut_code);
  at.loading_item = append(lists, loading_item);
  append_buckets(lists, factors_of, 1, at.item_start, at.loading_factor);
  return form;
}

// Returns how many rows the site terms and the loadings' terms need. An item's
// first loading takes over its site term's row.
int list_loadings(const std::vector<Item>& items,
                  const Elimination& elimination, Form& form, List& lists) {
  std::vector<List> loadings_of(elimination.factors());
  std::vector<List> pairs_of(elimination.entries());
  std::vector<List> fellows_of(form.loadings);
  List term_row;
  int term_rows = form.items;
  int first = 0;
  for (int j = 0; j < form.items; ++j) {
    const List& factors = items[j].factors;
    const int end = first + static_cast<int>(factors.size());
    for (int e = first; e < end; ++e) {
      const int factor = factors[e - first];
      append(loadings_of[factor], {j, e});
      term_row.push_back(e == first ? j : term_rows++);
      for (int f = first; f < end; ++f) {
        const int entry = elimination.entry(factor, factors[f - first]);
        append(fellows_of[e], {f, entry});
        if (f <= e) append(pairs_of[entry], {j, e, f});
      }
    }
    first = end;
  }
  ItemLists& at = form.lists;
  append_buckets(lists, loadings_of, 2, at.factor_start, at.factor_loading);
  append_buckets(lists, pairs_of, 3, at.entry_start, at.entry_pair);
  append_buckets(lists, fellows_of, 2, at.fellow_start, at.fellow);
  at.term_row = append(lists, term_row);
  return term_rows;
}

Places place_rows(const Form& form, int covariates) {
  Places places{};
  Counter counter;
  counter.take(form.items);
  places.cut = counter.take(form.cuts);
  places.scale = counter.take(form.continuous);
  places.slope = counter.take(form.items * covariates);
  places.loading = counter.take(form.loadings);
  places.own = counter.take(form.owns);
  places.count = counter.next();
  return places;
}

void list_factors(const Design& design, const Elimination& elimination,
                  Shape& shape, List& lists) {
  List entry_precision(shape.entries, -1);
  List precision_place;
  std::vector<List> neighbours_of(shape.factors);
  for (int i = 0; i < shape.precisions; ++i) {
    const int a = elimination.rank(design.precisions[i].first);
    const int b = elimination.rank(design.precisions[i].second);
    entry_precision[elimination.entry(a, b)] = i;
    append(precision_place, {a, b, elimination.entry(a, b)});
    append(neighbours_of[a], {b, i});
    if (a != b) append(neighbours_of[b], {a, i});
  }
  Lists& at = shape.lists;
  at.entry_precision = append(lists, entry_precision);
  at.precision_place = append(lists, precision_place);
  append_buckets(lists, neighbours_of, 2, at.neighbour_start, at.neighbour);
  const StepLists steps = write_routines(elimination, shape);
  at.level_start = append(lists, steps.level_start);
  at.step = append(lists, steps.step);
  at.product = append(lists, steps.product);
}

// Lists the quantities of a moderated design.
void list_moderators(const Design& design, const Elimination& elimination,
                     Moderation& at, List& lists) {
  std::map<std::pair<int, int>, int> loading_of;
  for (const auto& [item, factor] : design.loadings)
    loading_of.emplace(std::pair(item, factor), loading_of.size());
  std::map<std::pair<int, List>, int> product_of;
  std::vector<List> products(design.items());
  std::vector<List> partners(loading_of.size());
  for (const Moderator& m : design.moderators) {
    const int p = static_cast<int>(product_of.size());
    if (m.factors.size() < 2 ||
        !product_of.emplace(std::pair(m.item, m.factors), p).second)
      continue;
    for (const int side : {0, 1}) {
      const int e = loading_of.at({m.item, m.factors[side]});
      products[m.item].push_back(e);
      append(partners[e], {p, elimination.rank(m.factors[1 - side])});
    }
  }
  at.terms = static_cast<int>(design.moderators.size());
  at.first_product = static_cast<int>(loading_of.size());
  at.first_item = at.first_product + static_cast<int>(product_of.size());
  at.first_factor = at.first_item + design.items();
  at.quantities = at.first_factor + design.factors;
  const auto quantity_of = [&](const Moderator& m) {
    if (m.item < 0) return at.first_factor + elimination.rank(m.factors[0]);
    if (m.of_sharpness) return at.first_item + m.item;
    if (m.factors.size() == 1) return loading_of.at({m.item, m.factors[0]});
    return at.first_product + product_of.at({m.item, m.factors});
  };
  std::vector<List> terms(at.quantities);
  List quantities;
  List covariates;
  for (const Moderator& m : design.moderators) {
    terms[quantity_of(m)].push_back(static_cast<int>(quantities.size()));
    quantities.push_back(quantity_of(m));
    covariates.push_back(design.covariate_for(m.covariates));
  }
  append_buckets(lists, terms, 1, at.term_start, at.term);
  at.term_quantity = append(lists, quantities);
  at.term_covariate = append(lists, covariates);
  append_buckets(lists, products, 2, at.product_start, at.product_loading);
  append_buckets(lists, partners, 2, at.partner_start, at.partner);
}

// The most that any form needs in the scratch.
struct Room {
  int items = 0;
  int owns = 0;
  int terms = 0;
  int copied_loadings = 0;
};

Rows scratch_rows(const Shape& s, const Design& design, const Room& room,
                  int slices) {
  const bool scores = design.estimator == Estimator::kScores;
  const int moderated = design.moderated ? 1 : 0;
  Rows rows{};
  Counter counter;
  rows.auxiliary = counter.take(s.replicates * (s.dimensions + 1));
  rows.weight = counter.take(s.replicates);
  for (int* row : {&rows.score, &rows.score_slope}) {
    *row = counter.take(s.replicates * s.factors);
  }
  for (int* row : {&rows.innovation, &rows.stretch}) {
    *row = counter.take(scores ? 0 : s.replicates * room.items);
  }
  rows.own_slope = counter.take(s.replicates * room.owns);
  rows.sharpness_slope = counter.take(moderated * s.replicates * room.items);
  rows.slope = counter.take(2 * s.replicates * room.items);
  rows.partial = counter.take(s.replicates * (scores ? slices : 1));
  for (int* row : {&rows.estimate, &rows.previous, &rows.accepted}) {
    *row = counter.take(1);
  }
  if (scores) {
    rows.zero = counter.take(1);
    rows.minus_one = counter.take(1);
    rows.loading = counter.take(room.copied_loadings + s.moderation.quantities);
    rows.quantity_slope = counter.take(s.moderation.quantities);
    rows.precision = counter.take(moderated * s.precisions);
    rows.offset = counter.take(
        design.moderated || design.is_clustered() ? room.items : 0);
    rows.site_term = counter.take(room.terms);
    rows.triangle = counter.take(s.entries);
    rows.adjoint = counter.take(s.entries);
    rows.total = counter.take(s.factors);
    rows.centre = counter.take(s.factors);
  }
  rows.count = counter.next();
  return rows;
}

// Lists a two-level design's effects, and adds their rows to the scratch.
void lay_out_between(const Design& design, Shape& shape, List& lists) {
  Between& between = shape.between;
  const int d = between.effects = static_cast<int>(design.effects.size());
  const int q = between.columns = design.columns;
  std::vector<List> items_of(design.items());
  std::vector<List> rows;
  std::vector<List> columns(q);
  List covariates;
  List element_row;
  for (int n = 0; n < d; ++n) {
    const Effect& effect = design.effects[n];
    items_of[effect.item].push_back(effect.item);
    covariates.push_back(effect.covariate);
    rows.push_back(effect.on);
    for (const int a : effect.on) {
      append(columns[a], {n, between.elements++});
      element_row.push_back(n);
    }
  }
  BetweenLists& at = between.lists;
  append_buckets(lists, items_of, 1, at.effect_start, at.effect_item);
  append_buckets(lists, rows, 1, at.row_start, at.row_column);
  append_buckets(lists, columns, 2, at.column_start, at.column_element);
  at.effect_covariate = append(lists, covariates);
  at.element_row = append(lists, element_row);
  at.lattice = append(lists, kronecker_steps(q));

  Counter counter;
  counter.take(shape.rows.count);
  Rows& own = between.rows = shape.rows;
  EffectRows& more = between.effect_rows;
  for (int* row : {&own.weight, &own.estimate}) *row = counter.take(1);
  for (int* row : {&own.auxiliary, &more.kept}) *row = counter.take(q + 1);
  for (int* row : {&own.score, &own.score_slope, &own.total, &own.centre})
    *row = counter.take(q);
  for (int* row : {&own.triangle, &own.adjoint})
    *row = counter.take(q * (q + 1) / 2);
  for (int* row : {&more.multiplier, &more.effect, &more.slope, &more.total})
    *row = counter.take(d);
  for (int* row : {&more.gain, &more.carried_gain})
    *row = counter.take(shape.factors * d);
  more.square = counter.take(d * d);
  more.halfway = counter.take(d * q);
  shape.rows.count = counter.next();
}

}  // namespace

Layout::Layout(const Design& design, const Roster& roster, int replicates,
               int slices) {
  const bool scores = design.estimator == Estimator::kScores;
  const Elimination elimination(design);
  shape.slots = design.slots();
  shape.covariates = design.covariates;
  shape.factors = design.factors;
  shape.factor_sites = design.factors * (design.moderated ? 2 : 1);
  shape.any_family = design.any_family() ? 1 : 0;
  shape.entries = elimination.entries();
  shape.precisions = static_cast<int>(design.precisions.size());
  shape.dimensions = scores ? design.factors : design.items();
  shape.replicates = replicates;
  shape.casewise_rows = design.with_responses ? 1 + 2 * design.responses() : 1;
  shape.first_common = roster.sparse ? shape.slots.precision : 0;

  const std::vector<Item> all =
      describe_items(design, elimination, roster.sparse);
  Room room;
  for (const List& kinds : roster.forms) {
    std::vector<Item> items;
    items.reserve(kinds.size());
    for (const int kind : kinds) items.push_back(all[kind]);
    Form form = list_items(items, shape, lists);
    if (scores) {
      room.terms =
          std::max(room.terms, list_loadings(items, elimination, form, lists));
    } else {
      list_bounders(design, form, lists);
    }
    if (roster.sparse) {
      form.places = place_rows(form, design.covariates);
      room.copied_loadings = std::max(room.copied_loadings, form.loadings);
    }
    room.items = std::max(room.items, form.items);
    room.owns = std::max(room.owns, form.owns);
    forms.push_back(form);
  }
  shape.form = forms[0];
  if (design.moderated)
    list_moderators(design, elimination, shape.moderation, lists);
  shape.rows = scratch_rows(shape, design, room, slices);
  shape.kept_rows = shape.rows.partial;
  if (design.is_clustered()) lay_out_between(design, shape, lists);
  if (scores) list_factors(design, elimination, shape, lists);
  shape.lists.lattice =
      append(lists, design.lattice_points > 0
                        ? lattice_steps(shape.dimensions, design.lattice_points)
                        : kronecker_steps(shape.dimensions));
}

}  // namespace ogive
