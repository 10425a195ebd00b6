// Priors whose scale is learned from the parameters that share it.
//
// The scales are coordinates of the sampler, and not parameters of the model.
// So their density, and that of the parameters given them, count as part of the
// map from the coordinates.

#ifndef OGIVE_MODEL_SHRINKAGE_H
#define OGIVE_MODEL_SHRINKAGE_H

#include <map>
#include <vector>

#include "model/moments.h"

namespace ogive {

// What an input that is a prior's scale belongs to.
struct ScaleInput {
  int row = 0;
  bool shared = false;  // with the other rows of that one's pool
};

class Shrinkage {
 public:
  Shrinkage() = default;
  // Adds an input for each scale, recorded where it suits the table's values.
  Shrinkage(const Table& table, const std::vector<GroupRows>& groups,
            Graph& graph);

  const std::vector<ScaleInput>& inputs() const { return inputs_; }
  // A unit for a pooled parameter that follows its prior's SD where that is
  // below `error` units, which the data alone would leave, and is constant
  // above. In neither case is there a funnel.
  Expr narrowed(int parameter, const Expr& unit, double error) const;
  const Expr& sd(int parameter) const { return members_.at(parameter).sd; }
  Expr log_density(const RowValues& values) const;

 private:
  struct Member {
    int row = 0;
    std::vector<int> variances;  // which make a covariance a correlation
    Expr sd;

    Expr value(const RowValues& values) const;
  };

  void add_pool(const Prior& prior, const std::vector<Member*>& pool,
                const RowValues& start, Graph& graph);
  Expr half_cauchy(double start, Graph& graph);

  std::map<int, Member> members_;  // by parameter
  std::vector<ScaleInput> inputs_;
  std::vector<Expr> terms_;
};

}  // namespace ogive

#endif
