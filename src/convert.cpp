#include "convert.h"

#include <map>

namespace ogive {
namespace {

std::vector<double> doubles(SEXP numbers) {
  return Rcpp::as<std::vector<double>>(numbers);
}

std::vector<Prior> as_priors(const Rcpp::List& table) {
  const auto family = Rcpp::as<std::vector<std::string>>(table["family"]);
  const auto a = doubles(table["prior_a"]);
  const auto b = doubles(table["prior_b"]);
  const auto c = doubles(table["prior_c"]);
  const auto power = doubles(table["power"]);
  const auto anchor = from_zero(table["anchor"]);
  const auto block = from_zero(table["block"]);
  std::vector<Prior> priors;
  priors.reserve(family.size());
  for (std::size_t i = 0; i < family.size(); ++i) {
    priors.push_back(
        {family[i], a[i], b[i], c[i], power[i], anchor[i], block[i]});
  }
  if (table.containsElementNamed("pool")) {
    const auto pool = from_zero(table["pool"]);
    for (std::size_t i = 0; i < priors.size(); ++i) priors[i].pool = pool.at(i);
  }
  if (!table.containsElementNamed("bundle")) return priors;
  const auto bundle = from_zero(table["bundle"]);
  const auto pivot = Rcpp::as<std::vector<int>>(table["pivot"]);
  for (std::size_t i = 0; i < priors.size(); ++i) {
    priors[i].bundle = bundle.at(i);
    priors[i].pivot = pivot.at(i);
  }
  return priors;
}

Formula as_formula(const Rcpp::List& steps) {
  static const std::map<std::string, Op> kOps = {
      {"row", Op::kInput},  {"number", Op::kConstant}, {"+", Op::kAdd},
      {"-", Op::kSubtract}, {"*", Op::kMultiply},      {"/", Op::kDivide},
      {"max", Op::kMax},    {"exp", Op::kExp},         {"log", Op::kLog},
      {"sqrt", Op::kSqrt},  {"pnorm", Op::kNormalCdf}};
  const auto names = Rcpp::as<std::vector<std::string>>(steps["op"]);
  const auto values = doubles(steps["value"]);
  Formula formula;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const Op op = kOps.at(names[i]);
    const double value = values.at(i);
    formula.push_back(
        {op, op == Op::kInput ? static_cast<int>(value) - 1 : -1, value});
  }
  return formula;
}

void add_constraints(const Rcpp::List& constraints, Table& table) {
  for (const Rcpp::List equation : Rcpp::List(constraints["equations"])) {
    table.equations.push_back(
        {Rcpp::as<int>(equation["row"]) - 1, as_formula(equation["formula"])});
  }
  for (const Rcpp::List formula : Rcpp::List(constraints["inequalities"])) {
    table.inequalities.push_back(as_formula(formula));
  }
  for (const Rcpp::List bound : Rcpp::List(constraints["bounds"])) {
    const auto rows = from_zero(bound["rows"]);
    const auto weights = doubles(bound["weights"]);
    LinearForm& form = table.bounds.emplace_back();
    form.constant = Rcpp::as<double>(bound["constant"]);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      form.weights[rows[i]] = weights.at(i);
    }
  }
}

void add_levels(const Rcpp::List& levels, Table& table) {
  table.between = Rcpp::as<std::vector<bool>>(levels["between"]);
  table.cluster_counts = doubles(levels["clusters"]);
  const auto variable = from_zero(levels["variable"]);
  const auto target = from_zero(levels["target"]);
  const auto source = from_zero(levels["source"]);
  for (std::size_t i = 0; i < variable.size(); ++i) {
    table.parts.push_back({variable[i], target.at(i), source.at(i)});
  }
}

}  // namespace

std::vector<int> from_zero(SEXP numbers) {
  auto result = Rcpp::as<std::vector<int>>(numbers);
  for (int& number : result) --number;
  return result;
}

Table as_structure(const Rcpp::List& input) {
  static const std::map<std::string, RowKind> kKinds = {
      {"path", RowKind::kPath},           {"covariance", RowKind::kCovariance},
      {"intercept", RowKind::kIntercept}, {"threshold", RowKind::kThreshold},
      {"scale", RowKind::kScale},         {"product", RowKind::kProduct},
      {"spread", RowKind::kSpread},       {"asymptote", RowKind::kAsymptote},
      {"score", RowKind::kScore}};
  static const std::map<std::string, Family> kFamilies = {
      {"normal", Family::kNormal},
      {"probit", Family::kNormal},
      {"graded", Family::kGraded},
      {"asymptotic", Family::kAsymptotic},
      {"partial credit", Family::kPartialCredit},
      {"nominal", Family::kNominal}};
  Table table;
  table.groups = Rcpp::as<int>(input["groups"]);
  table.variables = Rcpp::as<int>(input["variables"]);
  table.categories = Rcpp::as<std::vector<int>>(input["categories"]);
  for (const auto& name : Rcpp::as<std::vector<std::string>>(input["families"]))
    table.families.push_back(kFamilies.at(name));
  table.covariate_means = doubles(input["covariate_means"]);
  table.covariate_sds = doubles(input["covariate_sds"]);
  table.covariate_correlations = doubles(input["covariate_correlations"]);
  const Rcpp::List rows = input["table"];
  const auto kind = Rcpp::as<std::vector<std::string>>(rows["kind"]);
  const auto group = from_zero(rows["group"]);
  const auto row = from_zero(rows["row"]);
  const auto column = from_zero(rows["col"]);
  const auto parameter = from_zero(rows["parameter"]);
  const auto value = doubles(rows["value"]);
  for (std::size_t i = 0; i < kind.size(); ++i) {
    table.rows.push_back({kKinds.at(kind[i]),
                          group[i],
                          row[i],
                          column[i],
                          parameter[i],
                          value[i],
                          {}});
    table.parameters = std::max(table.parameters, parameter[i] + 1);
    table.delta = table.delta || kind[i] == "scale";
  }
  if (input.containsElementNamed("levels")) add_levels(input["levels"], table);
  if (rows.containsElementNamed("by")) {
    const auto by = from_zero(rows["by"]);
    for (std::size_t i = 0; i < kind.size(); ++i) table.rows[i].by = by.at(i);
  }
  if (rows.containsElementNamed("shrunk")) {
    const auto shrunk = Rcpp::as<std::vector<bool>>(rows["shrunk"]);
    for (std::size_t i = 0; i < kind.size(); ++i)
      table.rows[i].shrunk = shrunk.at(i);
  }
  return table;
}

Table as_table(const Rcpp::List& input) {
  Table table = as_structure(input);
  table.item_sds = doubles(input["item_sds"]);
  const auto priors = as_priors(input["table"]);
  for (std::size_t i = 0; i < priors.size(); ++i)
    table.rows[i].prior = priors[i];
  if (!Rf_isNull(input["constraints"]))
    add_constraints(input["constraints"], table);
  table.group_sizes.resize(table.groups);
  if (!input.containsElementNamed("count")) return table;
  const auto group = from_zero(input["group"]);
  const auto count = doubles(input["count"]);
  for (std::size_t i = 0; i < group.size(); ++i)
    table.group_sizes[group[i]] += count[i];
  return table;
}

People as_people(const Rcpp::List& input) {
  People people;
  people.responses = REAL(input["responses"]);
  people.group = from_zero(input["group"]);
  people.size = static_cast<int>(people.group.size());
  people.count = doubles(input["count"]);
  people.covariate_means = doubles(input["covariate_means"]);
  people.lowest = Rcpp::as<std::vector<int>>(input["lowest"]);
  people.highest = Rcpp::as<std::vector<int>>(input["highest"]);
  if (input.containsElementNamed("leader"))
    people.leader = from_zero(input["leader"]);
  return people;
}

HardwareChoice as_hardware(const Rcpp::List& hardware) {
  return {Rcpp::as<int>(hardware["opencl"]) - 1,
          Rcpp::as<std::string>(hardware["vectors"]),
          Rcpp::as<int>(hardware["threads"]),
          Rcpp::as<std::string>(hardware["kernels"])};
}

std::optional<Estimator> as_estimator(const std::string& method) {
  if (method == "auto") return std::nullopt;
  return method == "scores" ? Estimator::kScores : Estimator::kSequential;
}

Coordinates as_coordinates(const std::string& name) {
  if (name == "natural") return Coordinates::kNatural;
  return name == "standardized" ? Coordinates::kStandardized
                                : Coordinates::kUnconstrained;
}

std::string name_of(Estimator estimator) {
  return estimator == Estimator::kScores ? "scores" : "sequential";
}

Rcpp::NumericVector as_seconds(const DeviceSeconds& seconds) {
  return Rcpp::NumericVector::create(
      Rcpp::Named("compilation") = seconds.compilation,
      Rcpp::Named("transfer") = seconds.transfer,
      Rcpp::Named("kernels") = seconds.kernels);
}

std::vector<std::vector<double>> as_columns(const Rcpp::NumericMatrix& matrix) {
  std::vector<std::vector<double>> columns;
  columns.reserve(matrix.ncol());
  for (int j = 0; j < matrix.ncol(); ++j) {
    columns.emplace_back(matrix.column(j).begin(), matrix.column(j).end());
  }
  return columns;
}

Key as_key(int seed) { return subkey(0, static_cast<Key>(seed)); }

}  // namespace ogive
