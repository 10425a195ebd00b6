#include "model/known_variances.h"

namespace ogive {

GroupRows::Links random_sources(const GroupRows& rows, int v) {
  GroupRows::Links sources;
  for (const auto& path : rows.paths[v]) {
    if (rows.variance[path.first] >= 0) sources.insert(path);
  }
  return sources;
}

KnownVariances::KnownVariances(const GroupRows& rows, const Assignment& values)
    : rows_(rows),
      values_(values),
      is_source_(rows.paths.size(), false),
      variances_(rows.paths.size()) {
  for (const GroupRows::Links& links : rows.paths) {
    for (const auto& path : links) is_source_[path.first] = true;
  }
}

std::optional<Expr> KnownVariances::of_source(int v) const {
  const GroupRows::Links sources = random_sources(rows_, v);
  if (sources.size() != 1) return std::nullopt;
  for (const auto& link : rows_.covariances[v]) {
    if (is_source_[link.first]) return std::nullopt;
  }
  return variances_[sources.begin()->first];
}

std::optional<Expr> KnownVariances::explained(int v) const {
  const GroupRows::Links sources = random_sources(rows_, v);
  if (sources.empty()) return 0.0;
  const std::optional<Expr> variance = of_source(v);
  const int row = sources.begin()->second;
  if (!variance || !values_.is_final(row)) return std::nullopt;
  return values_[row] * values_[row] * *variance;
}

}  // namespace ogive
