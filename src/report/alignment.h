// Alignment: the groups' factor scales, or origins, that make most of their
// item parameters nearly equal and leave the differences to a few.

#ifndef OGIVE_REPORT_ALIGNMENT_H
#define OGIVE_REPORT_ALIGNMENT_H

#include <Eigen/Core>
#include <vector>

#include "support/monitor.h"

namespace ogive {

// A cell is an item parameter, with a value in each group. The unknowns x are a
// matrix of factors by groups. An aligned cell is either
//   a loading:  slope * exp(-x), where x is the log of the factor's SD; or
//   a location: offset - the sum over its terms of slope * x, where x is the
//               factor's mean in its own SDs.
// The loss sums, over cells and pairs of groups, the two weights times
// (difference^2 + epsilon)^(power / 2).
struct AlignmentRule {
  struct Term {
    int cell = 0;
    int factor = 0;
  };

  bool loadings = false;
  int factors = 1;
  std::vector<Term> terms;
  Eigen::ArrayXXd weights;  // cells by groups; 0 where a group lacks the cell
  int origin = -1;  // the group whose x is 0, or -1 for their weighted mean
  double power = 0.5;
  double epsilon = 0.001;
};

struct Alignment {
  double loss = 0.0;
  Eigen::ArrayXXd x;  // 0 at the rule's origin
};

// The loss of one draw.
class AlignmentLoss {
 public:
  // `offsets` are cells by groups, and `slopes` terms by groups.
  AlignmentLoss(const AlignmentRule& rule, Eigen::ArrayXXd offsets,
                Eigen::ArrayXXd slopes);

  // A shift of a row of x changes nothing.
  double evaluate(const Eigen::ArrayXXd& x, double epsilon,
                  Eigen::ArrayXXd& gradient) const;

  // The minima reached from a smooth loss, and from taking each term's cell to
  // be invariant. The last is what `settle()` makes of the best of those.
  std::vector<Alignment> survey(Monitor& monitor) const;

  // The lowest minimum reached from a smooth loss and from the `starts`, and
  // then by moving single groups to where other cells agree.
  Alignment settle(const std::vector<Eigen::ArrayXXd>& starts) const;

 private:
  Eigen::ArrayXXd centred(const Eigen::ArrayXXd& x) const;
  Eigen::ArrayXd aligned(const Eigen::ArrayXXd& x, int group) const;
  Eigen::ArrayXXd aligned(const Eigen::ArrayXXd& x) const;
  double own_loss(const Eigen::ArrayXXd& values, int group,
                  const Eigen::ArrayXd& own) const;
  double matching_move(const Eigen::ArrayXXd& values, int term,
                       int group) const;
  Alignment descend(const Eigen::ArrayXXd& start, double epsilon,
                    double tolerance) const;
  Alignment anneal() const;
  bool hop(Eigen::ArrayXXd& x) const;

  const AlignmentRule& rule_;
  Eigen::ArrayXXd offsets_;
  Eigen::ArrayXXd slopes_;
  Eigen::ArrayXXd shares_;  // of each factor's weight: factors by groups
  Eigen::ArrayXXd origin_;  // the same, of the groups' part in the origin
  int groups_;
};

}  // namespace ogive

#endif
