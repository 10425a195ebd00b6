#include "likelihood/compiled_model.h"

#include <algorithm>
#include <cmath>

#include "likelihood/packing.h"
#include "model/priors.h"
#include "model/symmetric_scales.h"

namespace ogive {
namespace {

// A tie can be measured from other rows, so a coordinate may reach beyond the
// group of its own.
std::vector<Role> find_roles(const Table& table, const Mapping& mapping,
                             const Program& program, int slots) {
  std::vector<int> groups = {Program::kNoLabel};
  for (int g = 0; g < table.groups; ++g) groups.insert(groups.end(), slots, g);
  const std::vector<int> reached = program.labels_reached(groups);
  std::vector<ScaleInput> inputs = mapping.scales;
  for (const int row : mapping.rows) inputs.push_back({row, false});
  std::vector<Role> roles;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const TableRow& row = table.rows[inputs[i].row];
    const int group = reached[i] == Program::kNoLabel ? row.group : reached[i];
    roles.push_back(
        {group == Program::kSeveralLabels ? -1 : group,
         table.is_item(row.row) && !inputs[i].shared ? row.row : -1});
  }
  return roles;
}

// The log prior's terms by group, or none unless the groups are independent.
std::vector<Program::Term> find_prior_terms(const std::vector<Role>& roles,
                                            const Program& program) {
  std::vector<int> groups;
  for (const Role& role : roles) {
    if (role.group < 0) return {};
    groups.push_back(role.group);
  }
  return program.terms_of(0, groups).value_or(std::vector<Program::Term>());
}

bool are_within_bounds(const double* numbers, int count) {
  return std::all_of(numbers, numbers + count,
                     [](double x) { return std::abs(x) <= OPEN_BOUND; });
}

}  // namespace

std::optional<CompiledModel> CompiledModel::compile(const Table& table,
                                                    Coordinates coordinates,
                                                    Estimator estimator) {
  const SymmetricScales sampled(table, coordinates);
  const std::vector<GroupRows> rows = group_rows(table);
  Graph graph;
  const Mapping inner =
      map_coordinates(coordinates, sampled.table(), rows, graph);
  const std::vector<Moments> groups = group_moments(table, rows, inner.values);
  const std::optional<Packing> packing = pack(estimator, table, groups);
  if (!packing) return std::nullopt;

  const Mapping mapping = sampled.carry_back(inner);
  const Expr prior = sampled.changes_anything()
                         ? log_prior(table, mapping.values,
                                     group_moments(table, rows, mapping.values))
                         : log_prior(table, mapping.values, groups);
  std::vector<Expr> outputs = {prior + mapping.log_jacobian};
  outputs.insert(outputs.end(), packing->parameters.begin(),
                 packing->parameters.end());
  const std::size_t first_free = outputs.size();
  outputs.resize(first_free + table.parameters);
  for (std::size_t i = 0; i < table.rows.size(); ++i) {
    const int parameter = table.rows[i].parameter;
    if (parameter >= 0) outputs[first_free + parameter] = mapping.values[i];
  }
  outputs.insert(outputs.end(), packing->units.begin(), packing->units.end());

  CompiledModel model;
  model.design_ = packing->design;
  model.slots_ = packing->design.slots();
  model.parameters_ = table.parameters;
  model.program_ = Program(graph, outputs);
  model.roles_ =
      find_roles(table, inner, model.program_, model.slots_.parameters);
  model.prior_terms_ = find_prior_terms(model.roles_, model.program_);
  // The auxiliaries of "scores" suit one side of a factor only.
  if (coordinates == Coordinates::kStandardized &&
      estimator == Estimator::kSequential) {
    model.sign_flips_ = find_sign_flips(sampled.table(), rows, inner);
  }
  model.weights_.assign(first_free, 0.0);
  model.weights_[0] = 1.0;
  return model;
}

std::vector<double> CompiledModel::locate(
    const Table& table, Coordinates coordinates,
    const std::vector<double>& parameters) {
  Table moved = table;
  for (TableRow& row : moved.rows) {
    if (row.parameter >= 0) row.value = parameters[row.parameter];
  }
  return coordinates_of(coordinates,
                        SymmetricScales(table, coordinates).table(),
                        SymmetricScales(moved, coordinates).table());
}

double CompiledModel::move_to(const double* coordinates) {
  program_.evaluate(coordinates);
  return are_within_bounds(pass_parameters(), packed_count()) ? outputs()[0]
                                                              : NAN;
}

void CompiledModel::divide(const std::vector<double>* sums,
                           std::vector<double>& shares) const {
  for (int g = 0; g < design_.groups; ++g) {
    const double* own = pass_parameters() + g * slots_.parameters;
    shares[g] = sums ? (*sums)[g * slots_.sums + slots_.log_likelihood] : 0.0;
    if (!sums && !are_within_bounds(own, slots_.parameters)) shares[g] = NAN;
  }
  for (const Program::Term& term : prior_terms_) {
    shares[std::max(term.label, 0)] += program_.value_of(term);
  }
}

double CompiledModel::log_likelihood(const std::vector<double>& sums) const {
  double total = 0.0;
  for (int g = 0; g < design_.groups; ++g) {
    total += sums[g * slots_.sums + slots_.log_likelihood];
  }
  return total;
}

void CompiledModel::gradient(const std::vector<double>& sums,
                             double* gradient) {
  for (std::size_t g = 0; g < static_cast<std::size_t>(design_.groups); ++g) {
    std::copy_n(&sums[g * slots_.sums], slots_.normalizer + 1,
                &weights_[1 + g * slots_.parameters]);
  }
  program_.differentiate(weights_, gradient);
}

std::vector<double> CompiledModel::empty_sums() const {
  return std::vector<double>(
      static_cast<std::size_t>(design_.groups) * slots_.sums, 0.0);
}

}  // namespace ogive
