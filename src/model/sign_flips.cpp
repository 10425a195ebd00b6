#include "model/sign_flips.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace ogive {
namespace {

// What one variable's outgoing paths are.
struct Outgoing {
  std::vector<int> markers;   // rows
  std::vector<int> loadings;  // coordinates
  bool suits = true;
};

std::vector<Outgoing> outgoing_paths(const Table& table, const GroupRows& rows,
                                     const std::vector<int>& coordinate_of) {
  std::vector<Outgoing> result(table.variables);
  for (int v = 0; v < table.variables; ++v) {
    const auto factors = std::count_if(
        rows.paths[v].begin(), rows.paths[v].end(),
        [&](const auto& path) { return table.is_latent(path.first); });
    for (const auto& [source, row] : rows.paths[v]) {
      const TableRow& r = table.rows[row];
      Outgoing& own = result[source];
      own.suits = own.suits && table.is_item(v) && factors > 1 &&
                  !r.prior.is_positive() && r.prior.anchor < 0;
      if (r.parameter < 0) own.markers.push_back(row);
      if (coordinate_of[row] >= 0) own.loadings.push_back(coordinate_of[row]);
    }
  }
  return result;
}

}  // namespace

std::vector<SignFlip> find_sign_flips(const Table& table,
                                      const std::vector<GroupRows>& groups,
                                      const Mapping& mapping) {
  std::vector<int> coordinate_of(table.rows.size(), -1);
  int next = static_cast<int>(mapping.scales.size());
  for (const int row : mapping.rows) coordinate_of[row] = next++;
  std::vector<SignFlip> flips;
  for (int g = 0; g < table.groups; ++g) {
    const GroupRows& group = groups[g];
    const auto outgoing = outgoing_paths(table, group, coordinate_of);
    for (int v = table.items() + table.covariates(); v < table.variables; ++v) {
      const Outgoing& own = outgoing[v];
      const int log_sd = coordinate_of[group.variance[v]];
      if (!own.suits || own.markers.size() != 1 || own.loadings.empty() ||
          log_sd < 0 || !group.paths[v].empty() ||
          !group.covariances[v].empty()) {
        continue;
      }
      // The marker's effect is then some ten standard errors from 0.
      const TableRow& marker = table.rows[own.markers[0]];
      const double residual = table.rows[group.variance[marker.row]].value;
      const double highest =
          10.0 * std::sqrt(residual / (1.0 + table.group_sizes[g]));
      flips.push_back(
          {log_sd, std::log(highest / std::abs(marker.value)), own.loadings});
    }
  }
  return flips;
}

Sides::Sides(std::vector<SignFlip> flips, int dimension)
    : flips_(std::move(flips)),
      signs_(flips_.size(), 1.0),
      turned_(flips_.empty() ? 0 : dimension) {}

const double* Sides::turn(const double* x) {
  if (flips_.empty()) return x;
  std::copy_n(x, turned_.size(), turned_.begin());
  turn_gradient(turned_.data());
  return turned_.data();
}

void Sides::turn_gradient(double* gradient) const {
  for (std::size_t k = 0; k < flips_.size(); ++k) {
    for (const int i : flips_[k].loadings) gradient[i] *= signs_[k];
  }
}

int Sides::choose(const double* x, double uniform) const {
  std::vector<int> open;
  for (int k = 0; k < static_cast<int>(flips_.size()); ++k) {
    if (x[flips_[k].log_sd] < flips_[k].highest) open.push_back(k);
  }
  const auto place =
      static_cast<std::size_t>(uniform * static_cast<double>(open.size()));
  return place < open.size() ? open[place] : -1;
}

bool Sides::set_signs(const std::vector<double>& signs) {
  const auto is_sign = [](double x) { return std::abs(x) == 1.0; };
  if (signs.size() != signs_.size() ||
      !std::all_of(signs.begin(), signs.end(), is_sign)) {
    return false;
  }
  signs_ = signs;
  return true;
}

}  // namespace ogive
