#include "likelihood/elimination.h"

#include <algorithm>
#include <set>
#include <utility>

namespace ogive {
namespace {

using Products = std::vector<std::pair<int, int>>;

// Takes a routine's steps in an order that is valid one at a time, and sorts
// them into levels. A step may overwrite only a row that no other has read.
class StepWriter {
 public:
  explicit StepWriter(int rows) : ready_(rows, 0) {}

  // Takes target = (start - the sum of the products) * unit, in scratch rows.
  void add(int target, int start, Products products, int unit) {
    const auto ready = [&](const std::pair<int, int>& product) {
      return std::max(ready_[product.first], ready_[product.second]);
    };
    // A processor can then begin the sum before its last terms are known.
    std::stable_sort(
        products.begin(), products.end(),
        [&](const auto& a, const auto& b) { return ready(a) < ready(b); });
    int level = std::max(ready_[start], unit == PIVOT ? 0 : ready_[unit]);
    if (!products.empty()) level = std::max(level, ready(products.back()));
    if (level == static_cast<int>(levels_.size())) levels_.emplace_back();
    levels_[level].push_back({target, start, unit, std::move(products)});
    ready_[target] = level + 1;
  }

  Routine end_routine() {
    const int first = static_cast<int>(lists_.level_start.size());
    for (const std::vector<Step>& level : std::exchange(levels_, {})) {
      begin_level();
      for (const Step& step : level) append(step);
    }
    std::fill(ready_.begin(), ready_.end(), 0);
    return {first, static_cast<int>(lists_.level_start.size())};
  }

  // One more level and step mark the ends of the last.
  StepLists finish() {
    begin_level();
    append({});
    return std::move(lists_);
  }

 private:
  struct Step {
    int target;
    int start;
    int unit;
    Products products;
  };

  void begin_level() {
    lists_.level_start.push_back(static_cast<int>(lists_.step.size()) /
                                 STEP_SIZE);
  }

  void append(const Step& step) {
    lists_.step.insert(lists_.step.end(),
                       {step.target, step.start, step.unit,
                        static_cast<int>(lists_.product.size()) / 2});
    for (const auto& [a, b] : step.products) {
      lists_.product.insert(lists_.product.end(), {a, b});
    }
  }

  std::vector<int> ready_;  // for each row, the first level that may read it
  std::vector<std::vector<Step>> levels_;
  StepLists lists_;
};

// The algebra of L, on vectors that are given by their first scratch rows.
class Algebra {
 public:
  Algebra(const Elimination& pattern, const Rows& rows, StepWriter& steps)
      : pattern_(pattern),
        rows_(rows),
        steps_(steps),
        before_(pattern.factors()) {
    for (int c = 0; c < pattern.factors(); ++c) {
      for (const int a : pattern.below(c)) before_[a].push_back(c);
    }
  }

  int l(int a, int b) const { return rows_.triangle + pattern_.entry(a, b); }
  // The row of 1 / L[c, c].
  int unit(int c) const { return l(c, c); }

  // Replaces P with L.
  void factorize() {
    for (int c = 0; c < pattern_.factors(); ++c) {
      steps_.add(unit(c), unit(c), overlap(c, c), PIVOT);
      for (const int a : pattern_.below(c)) {
        steps_.add(l(a, c), l(a, c), overlap(a, c), unit(c));
      }
    }
  }

  // Solves L x = b.
  void solve(int x, int b) {
    for (int c = 0; c < pattern_.factors(); ++c) {
      Products products;
      for (const int m : before_[c]) products.emplace_back(l(c, m), x + m);
      steps_.add(x + c, b + c, products, unit(c));
    }
  }

  // Solves L' x = the sum of these vectors.
  void solve_transposed(int x, const std::vector<int>& vectors) {
    for (int c = pattern_.factors() - 1; c >= 0; --c) {
      Products products;
      for (std::size_t i = 1; i < vectors.size(); ++i) {
        products.emplace_back(rows_.minus_one, vectors[i] + c);
      }
      for (const int a : pattern_.below(c))
        products.emplace_back(l(a, c), x + a);
      steps_.add(x + c, vectors[0] + c, products, unit(c));
    }
  }

  // Sets rows.adjoint to the symmetric Y for which Y L + B is 0 in the entries
  // of L, where B[a, c] is the sum of products(a, c). Those entries of Y need
  // no others (Takahashi's recurrence).
  template <class Terms>
  void solve_symmetric(Terms products_of) {
    const auto y = [&](int a, int b) {
      return rows_.adjoint + pattern_.entry(a, b);
    };
    for (int c = pattern_.factors() - 1; c >= 0; --c) {
      std::vector<int> column = pattern_.below(c);
      column.push_back(c);
      for (const int a : column) {
        Products products = products_of(a, c);
        for (const int b : pattern_.below(c))
          products.emplace_back(y(a, b), l(b, c));
        steps_.add(y(a, c), rows_.zero, products, unit(c));
      }
    }
  }

 private:
  // The terms of (L L')[a, c] from the columns before c.
  Products overlap(int a, int c) const {
    Products products;
    for (const int m : before_[c]) {
      if (std::binary_search(before_[a].begin(), before_[a].end(), m))
        products.emplace_back(l(a, m), l(c, m));
    }
    return products;
  }

  const Elimination& pattern_;
  const Rows& rows_;
  StepWriter& steps_;
  std::vector<std::vector<int>> before_;  // each row's columns off the diagonal
};

Routines write_level(const Elimination& elimination, const Rows& rows,
                     int replicates, StepWriter& steps) {
  const int k = elimination.factors();
  Routines routines{};
  Algebra algebra(elimination, rows, steps);

  // L from P, and the centre y = L' m from P m.
  algebra.factorize();
  algebra.solve(rows.centre, rows.total);
  routines.factorize = steps.end_routine();

  // Each replicate's scores, from L' eta = y + z.
  for (int r = 0; r < replicates; ++r) {
    algebra.solve_transposed(rows.score + r * k,
                             {rows.centre, rows.auxiliary + r * (k + 1)});
  }
  routines.find_scores = steps.end_routine();

  // Each weighted score slope g becomes u, with L u = g. The adjoint of P m is
  // v, with L' v = sum(u). That of L is -(sum(eta u') + v y'), less the weights
  // over its diagonal, and it equals L times twice the adjoint of P.
  std::vector<int> whitened;
  for (int r = 0; r < replicates; ++r) {
    whitened.push_back(rows.score_slope + r * k);
    algebra.solve(whitened[r], whitened[r]);
  }
  algebra.solve_transposed(rows.total, whitened);
  algebra.solve_symmetric([&](int a, int c) {
    Products products = {{rows.total + a, rows.centre + c}};
    for (int r = 0; r < replicates; ++r) {
      products.emplace_back(rows.score + r * k + a, whitened[r] + c);
      if (a == c) products.emplace_back(rows.weight + r, algebra.unit(c));
    }
    return products;
  });
  routines.find_adjoints = steps.end_routine();

  // The mean m in rows.score, and the inverse of P in rows.adjoint.
  algebra.solve_transposed(rows.score, {rows.centre});
  algebra.solve_symmetric([&](int a, int c) {
    return a == c ? Products{{rows.minus_one, algebra.unit(c)}} : Products{};
  });
  routines.find_moments = steps.end_routine();
  return routines;
}

}  // namespace

Elimination::Elimination(int side)
    : residual_factors_(0), below_(side), column_start_({side}) {
  for (int c = 0; c < side; ++c) {
    for (int a = c + 1; a < side; ++a) below_[c].push_back(a);
    column_start_.push_back(entries() + side - c - 1);
  }
}

Elimination::Elimination(const Design& design)
    : residual_factors_(design.residual_factors),
      below_(design.factors),
      column_start_({design.factors}) {
  if (design.factors == 0) return;
  std::vector<std::set<int>> columns(design.factors);
  const auto link = [&](int a, int b) {
    if (a != b) columns[std::min(a, b)].insert(std::max(a, b));
  };
  for (const auto& [a, b] : design.precisions) link(rank(a), rank(b));
  const std::vector<Loading>& loadings = design.loadings;
  for (auto e = loadings.begin(); e != loadings.end(); ++e) {
    for (auto f = e; f != loadings.end() && f->item == e->item; ++f) {
      link(rank(e->factor), rank(f->factor));
    }
  }
  for (int c = 0; c < design.factors; ++c) {
    below_[c].assign(columns[c].begin(), columns[c].end());
    // Eliminating c links all its rows. The first hands that on to the rest.
    for (const int a : below_[c]) link(below_[c][0], a);
    column_start_.push_back(entries() + static_cast<int>(below_[c].size()));
  }
}

int Elimination::entry(int a, int b) const {
  if (a == b) return a;
  const std::vector<int>& rows = below_[std::min(a, b)];
  const auto found = std::lower_bound(rows.begin(), rows.end(), std::max(a, b));
  return column_start_[std::min(a, b)] + static_cast<int>(found - rows.begin());
}

StepLists write_routines(const Elimination& elimination, Shape& shape) {
  StepWriter steps(shape.rows.count);
  shape.routines =
      write_level(elimination, shape.rows, shape.replicates, steps);
  Between& between = shape.between;
  between.routines =
      write_level(Elimination(between.columns), between.rows, 1, steps);
  return steps.finish();
}

}  // namespace ogive
