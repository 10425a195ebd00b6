#include "model/null_space.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "support/random.h"

namespace ogive {
namespace {

bool precedes(const Term& a, const Term& b) { return a.unknown < b.unknown; }

}  // namespace

NullSpace::NullSpace(int unknowns)
    : sums_(unknowns), users_(unknowns), scratch_(unknowns) {
  for (int i = 0; i < unknowns; ++i) sums_[i] = {{i, Residue(1)}};
}

std::vector<Term> NullSpace::in_open_unknowns(
    const std::vector<Term>& equation) {
  std::vector<int> touched;
  for (const Term& term : equation) {
    for (const Term& part : sums_[term.unknown]) {
      Residue& total = scratch_[part.unknown];
      if (total.is_zero()) touched.push_back(part.unknown);
      total = total + term.weight * part.weight;
    }
    work_ += 1 + sums_[term.unknown].size();
  }
  std::vector<Term> result;
  for (const int unknown : touched) {
    const Residue total = std::exchange(scratch_[unknown], Residue());
    if (!total.is_zero()) result.push_back({unknown, total});
  }
  std::sort(result.begin(), result.end(), precedes);
  return result;
}

bool NullSpace::add(const std::vector<Term>& equation) {
  std::vector<Term> sum = in_open_unknowns(equation);
  if (sum.empty()) return false;
  const auto pivot = std::min_element(
      sum.rbegin(), sum.rend(), [&](const Term& a, const Term& b) {
        return users_[a.unknown].size() < users_[b.unknown].size();
      });
  const int solved = pivot->unknown;
  const Residue scale = -pivot->weight.inverse();
  sum.erase(std::next(pivot).base());
  for (Term& term : sum) {
    term.weight = term.weight * scale;
    users_[term.unknown].push_back(solved);
  }
  size_ += sum.size();
  sums_[solved] = std::move(sum);
  for (const int user : std::exchange(users_[solved], {})) {
    substitute(solved, user);
  }
  return true;
}

void NullSpace::substitute(int solved, int user) {
  std::vector<Term>& old = sums_[user];
  const auto found =
      std::lower_bound(old.begin(), old.end(), Term{solved, {}}, precedes);
  if (found == old.end() || found->unknown != solved) return;
  const Residue multiple = found->weight;
  old.erase(found);

  std::vector<Term> merged;
  merged.reserve(old.size() + sums_[solved].size());
  auto next = old.begin();
  for (const Term& term : sums_[solved]) {
    while (next != old.end() && precedes(*next, term))
      merged.push_back(*next++);
    Residue weight = multiple * term.weight;
    if (next != old.end() && next->unknown == term.unknown) {
      weight = weight + (next++)->weight;
    } else {
      users_[term.unknown].push_back(user);
    }
    if (!weight.is_zero()) merged.push_back({term.unknown, weight});
  }
  merged.insert(merged.end(), next, old.end());
  work_ += 1 + old.size() + sums_[solved].size();
  size_ += merged.size();
  size_ -= 1 + old.size();
  old = std::move(merged);
}

Residue NullSpace::generic(int unknown) const {
  Residue total;
  for (const Term& term : sums_[unknown]) {
    total = total + term.weight * Residue(subkey(1, term.unknown));
  }
  work_ += 1 + sums_[unknown].size();
  return total;
}

std::vector<int> NullSpace::linked_sets() const {
  const int count = static_cast<int>(sums_.size());
  std::vector<int> parent(count);
  std::iota(parent.begin(), parent.end(), 0);
  const auto root = [&](int i) {
    while (parent[i] != i) i = parent[i] = parent[parent[i]];
    return i;
  };
  for (int i = 0; i < count; ++i) {
    for (const Term& term : sums_[i]) {
      const int a = root(i);
      const int b = root(term.unknown);
      parent[std::max(a, b)] = std::min(a, b);
    }
  }
  std::vector<int> sets(count);
  for (int i = 0; i < count; ++i) sets[i] = sums_[i].empty() ? -1 : root(i);
  return sets;
}

}  // namespace ogive
