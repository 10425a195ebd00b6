#include "model/stan_coordinates.h"

#include <cmath>

#include "model/arithmetic.h"

namespace ogive {
namespace {

// Each parameter depends on its own input and on earlier parameters, so the
// Jacobian is triangular.
class StanMapper {
 public:
  StanMapper(const Table& table, const std::vector<GroupRows>& groups,
             Graph& graph)
      : table_(table),
        groups_(groups),
        graph_(graph),
        parameters_(table.parameters) {}

  Mapping map(const StanOrder& order) {
    for (std::size_t i = 0; i < order.rows.size();) {
      const int side = order.block_sides[i];
      if (side == 0) {
        set_single(table_.rows[order.rows[i++]]);
      } else {
        set_block(&order.rows[i], side);
        i += entry(side - 1, 0);
      }
    }
    RowValues values;
    for (std::size_t i = 0; i < table_.rows.size(); ++i) {
      values.push_back(value(static_cast<int>(i)));
    }
    return {values, sum(log_slopes_), {}, {}};
  }

 private:
  Expr value(int row) const {
    const TableRow& r = table_.rows[row];
    return r.parameter < 0 ? Expr(r.value) : parameters_[r.parameter];
  }

  // exp(rate * a new input).
  Expr positive(double rate) {
    const Expr exponent = rate * graph_.input(0.0);
    log_slopes_.push_back(exponent + std::log(rate));
    return exp(exponent);
  }

  // tanh(rate * a new input / 2).
  Expr correlation(double rate) {
    const Expr odds = positive(rate);
    const Expr share = 1.0 / (1.0 + odds);
    log_slopes_.push_back(std::log(2.0) + 2.0 * log(share));
    return (odds - 1.0) * share;
  }

  // Sets a covariance from its correlation.
  void set_covariance(const TableRow& r, const Expr& correlation) {
    const std::vector<int>& variance = groups_[r.group].variance;
    const Expr sds = sqrt(value(variance[r.row]) * value(variance[r.column]));
    log_slopes_.push_back(log(sds));
    parameters_[r.parameter] = sds * correlation;
  }

  void set_single(const TableRow& r) {
    if (r.is_variance()) {
      parameters_[r.parameter] = positive(2.0);
    } else if (r.kind == RowKind::kCovariance) {
      set_covariance(r, correlation(1.0));
    } else if (r.kind == RowKind::kThreshold && r.column > 0) {
      const int below = groups_[r.group].thresholds[r.row][r.column - 1];
      parameters_[r.parameter] = value(below) + positive(1.0);
    } else {
      parameters_[r.parameter] = graph_.input(0.0);
    }
  }

  // Builds the correlations' Cholesky factor from partial correlations. Its
  // diagonal holds the SDs that the columns so far leave unexplained.
  void set_block(const int* rows, int side) {
    Triangle factor(entry(side, 0));
    for (int i = 0; i < side; ++i) factor[entry(i, i)] = 1.0;
    for (int j = 0; j < side; ++j) {
      for (int i = j + 1; i < side; ++i) {
        const Expr partial = correlation(2.0);
        Expr& unexplained = factor[entry(i, i)];
        log_slopes_.push_back(log(unexplained * factor[entry(j, j)]));
        factor[entry(i, j)] = unexplained * partial;
        unexplained = unexplained * sqrt(1.0 - partial * partial);
        Expr total;
        for (int k = 0; k <= j; ++k) {
          total = total + factor[entry(i, k)] * factor[entry(j, k)];
        }
        set_covariance(table_.rows[*rows++], total);
      }
    }
  }

  const Table& table_;
  const std::vector<GroupRows>& groups_;
  Graph& graph_;
  std::vector<Expr> parameters_;
  std::vector<Expr> log_slopes_;
};

}  // namespace

Mapping map_stan_coordinates(const StanOrder& order, const Table& table,
                             const std::vector<GroupRows>& groups,
                             Graph& graph) {
  return StanMapper(table, groups, graph).map(order);
}

}  // namespace ogive
