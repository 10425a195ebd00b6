#include "likelihood/design.h"

#include "likelihood/elimination.h"

namespace ogive {

int Design::continuous() const {
  return static_cast<int>(std::count(categories.begin(), categories.end(), 0));
}

bool Design::any_family() const {
  return moderated || std::count(families.begin(), families.end(),
                                 Family::kNormal) < items();
}

int Design::owns_of(int item) const {
  const Family family = families[item];
  if (family == Family::kNormal)
    return categories[item] > 0 && any_family() ? 1 : 0;
  if (!is_divided(family)) return family == Family::kAsymptotic ? 4 : 1;
  return 1 + (categories[item] - 1) * (family == Family::kNominal ? 2 : 1);
}

int Design::covariate_for(const std::vector<int>& multiplied) const {
  if (multiplied.size() < 2) return multiplied.empty() ? -1 : multiplied[0];
  const auto found = std::find(products.begin(), products.end(), multiplied);
  return covariates - static_cast<int>(products.end() - found);
}

Slots Design::slots() const {
  int cuts = 0;
  int owns = 0;
  int tables = 0;
  for (int j = 0; j < items(); ++j) {
    cuts += cuts_of(j);
    owns += owns_of(j);
    tables += table_size(j);
  }
  Slots slots{};
  Counter counter;
  slots.cut = counter.take(cuts);
  slots.scale = counter.take(continuous());
  slots.slope = counter.take(items() * covariates);
  slots.loading = counter.take(static_cast<int>(loadings.size()));
  slots.own = counter.take(owns);
  slots.precision = counter.take(static_cast<int>(precisions.size()));
  slots.moderation = counter.take(static_cast<int>(moderators.size()));
  slots.between = counter.next();
  for (const Effect& effect : effects)
    counter.take(static_cast<int>(effect.on.size()));
  slots.normalizer = counter.take(1);
  slots.parameters = counter.next() + tables + TABLE_PADDING;
  slots.log_likelihood = counter.take(1);
  slots.accepted = counter.take(1);
  slots.sums = counter.next();
  return slots;
}

// A dense P takes about 3 k^3.
double Design::scores_cost() const {
  const Elimination elimination(*this);
  double cost = 100.0 * items();
  for (int c = 0; c < factors; ++c) {
    const double height = 1.0 + elimination.below(c).size();
    cost += 9.0 * height * height;
  }
  return cost;
}

}  // namespace ogive
