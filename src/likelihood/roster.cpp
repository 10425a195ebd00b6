#include "likelihood/roster.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <numeric>
#include <optional>
#include <tuple>

namespace ogive {
namespace {

using List = std::vector<int>;

// What a blank costs, against an item of a dense pass.
constexpr double kBlankCost = 1.5;

List find_kinds(const Design& design) {
  std::vector<List> signatures;
  signatures.reserve(design.items());
  for (int j = 0; j < design.items(); ++j) {
    signatures.push_back(
        {design.blank_categories(j), static_cast<int>(design.families[j])});
  }
  for (const auto& [item, factor] : design.loadings) {
    signatures[item].push_back(factor);
  }
  std::map<List, int> first;
  List kinds(design.items());
  for (int j = 0; j < design.items(); ++j) {
    kinds[j] = first.emplace(signatures[j], j).first->second;
  }
  return kinds;
}

std::vector<List> find_answered(const People& people, const List& kinds) {
  List items(kinds.size());
  std::iota(items.begin(), items.end(), 0);
  std::stable_sort(items.begin(), items.end(),
                   [&](int a, int b) { return kinds[a] < kinds[b]; });
  std::vector<List> answered(people.size);
  for (const int j : items) {
    for (int i = 0; i < people.size; ++i) {
      if (!std::isnan(people.response(i, j))) answered[i].push_back(j);
    }
  }
  return answered;
}

bool has_few_answers(const Design& design, const People& people) {
  const double* end =
      people.responses + static_cast<std::size_t>(people.size) * design.items();
  const auto answers = std::count_if(people.responses, end,
                                     [](double x) { return !std::isnan(x); });
  return kBlankCost * answers < end - people.responses;
}

// Empty unless it is cheaper than the dense roster.
std::optional<Roster> skip_missing(const Roster& dense, const Design& design,
                                   const People& people) {
  Roster sparse = dense;
  sparse.sparse = true;
  sparse.kinds = find_kinds(design);
  sparse.answered = find_answered(people, sparse.kinds);
  sparse.forms.clear();
  std::vector<List> needs = sparse.answered;
  for (List& need : needs) {
    for (int& item : need) item = sparse.kinds[item];
  }
  std::map<List, int> numbers;
  double panels = 0.0;
  double blanks = 0.0;
  for (int g = 0; g < design.groups; ++g) {
    List& seats = sparse.seats[g];
    // Neighbours with the same booklet also read the same parameters.
    std::stable_sort(seats.begin(), seats.end(), [&](int a, int b) {
      return std::tie(needs[a], sparse.answered[a]) <
             std::tie(needs[b], sparse.answered[b]);
    });
    auto seat = seats.begin();
    for (int& number : sparse.panels[g]) {
      List form;
      for (int i = 0; i < Roster::kPanel && seat != seats.end(); ++i, ++seat) {
        List wider;
        std::set_union(form.begin(), form.end(), needs[*seat].begin(),
                       needs[*seat].end(), std::back_inserter(wider));
        form.swap(wider);
      }
      const auto [found, is_new] = numbers.emplace(form, numbers.size());
      if (is_new) sparse.forms.push_back(form);
      number = found->second;
      ++panels;
      blanks += form.size();
    }
  }
  if (kBlankCost * blanks >= panels * design.items()) return std::nullopt;
  sparse.mean_items = static_cast<int>(blanks / panels) + 1;
  return sparse;
}

std::vector<List> sort_clusters(const List& persons, const People& people) {
  std::map<int, List> members;
  for (const int i : persons) members[people.leader.at(i)].push_back(i);
  std::vector<List> clusters;
  clusters.reserve(members.size());
  for (auto& cluster : members) clusters.push_back(std::move(cluster.second));
  std::stable_sort(
      clusters.begin(), clusters.end(),
      [](const List& a, const List& b) { return a.size() > b.size(); });
  return clusters;
}

}  // namespace

Roster::Roster(const Design& design, const People& people)
    : mean_items(design.items()), seats(design.groups), kinds(design.items()) {
  for (int i = 0; i < people.size; ++i) seats[people.group[i]].push_back(i);
  std::iota(kinds.begin(), kinds.end(), 0);
  forms = {kinds};
  for (const List& group : seats) {
    panels.emplace_back((group.size() + kPanel - 1) / kPanel, 0);
  }
  if (design.is_clustered()) {
    for (const List& group : seats)
      clusters.push_back(sort_clusters(group, people));
    return;
  }
  // Under "sequential" a missing answer has an innovation like any other, and
  // responses are wanted for every item.
  if (design.estimator == Estimator::kScores && !design.with_responses &&
      !design.moderated && has_few_answers(design, people)) {
    if (auto found = skip_missing(*this, design, people))
      *this = std::move(*found);
  }
}

}  // namespace ogive
