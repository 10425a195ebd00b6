#include "report/scoring.h"

#include <algorithm>
#include <cmath>

#include "report/description.h"
#include "support/share_out.h"

namespace ogive {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;

// So many persons and draws stay in a core's cache.
constexpr int kScoredAtOnce = 64;
constexpr int kDrawsAtOnce = 8;
// Persons go to a device in numbers that hold about this many values.
constexpr double kDeviceValues = 1 << 24;

int cuts_in(const Design& design) {
  int cuts = 0;
  for (const int count : design.categories) cuts += std::max(count - 1, 0);
  return cuts;
}

// What some persons of one group have gathered so far.
class Tally {
 public:
  Tally(const ScoringJob& job, const Design& design, const InstructionSet& set,
        const People& people, int first, int count)
      : job_(job),
        design_(design),
        set_(set),
        own_(job.groups[people.group[first]]),
        first_(first),
        count_(count),
        responses_(MatrixXd::Map(people.responses, people.size,
                                 design.items() + design.covariates)
                       .middleRows(first, count)),
        predictors_(count, 1 + design.covariates + design.items()) {
    predictors_.col(0).setOnes();
    predictors_.middleCols(1, design.covariates) =
        responses_.rightCols(design.covariates);
    if (job.kind == Scoring::kProbabilities) {
      const int padded = (count + kMostLanes - 1) / kMostLanes * kMostLanes;
      sums_ = tails_ = MatrixXd::Zero(padded, cuts_in(design));
      return;
    }
    sums_ = MatrixXd::Zero(count, job.predictions);
    if (job.kind == Scoring::kIntervals) {
      drawn_.resize(sums_.size(), static_cast<Index>(job.draws.size()));
    }
  }

  void add(Index draw, const Casewise::Results& results) {
    const int items = design_.items();
    const Index size = predictors_.cols() * job_.predictions;
    const auto weights = MatrixXd::Map(own_.weights + draw * size,
                                       predictors_.cols(), job_.predictions);
    if (job_.kind != Scoring::kProbabilities) {
      predictors_.rightCols(items) = results.block(first_, 1, count_, items);
      sums_.noalias() += predictors_ * weights;
      if (job_.kind == Scoring::kSums) return;
    }
    predictors_.rightCols(items) =
        results.block(first_, 1 + items, count_, items);
    if (job_.kind == Scoring::kProbabilities) {
      add_probabilities(draw, weights);
      return;
    }
    auto drawn = MatrixXd::Map(&drawn_(0, draw), count_, job_.predictions);
    drawn.noalias() = predictors_ * weights;
    drawn.rowwise() += Eigen::RowVectorXd::Map(
        own_.extras + draw * job_.predictions, job_.predictions);
  }

  void finish(Eigen::Ref<MatrixXd> result) const {
    auto rows = result.middleRows(first_, count_);
    if (job_.kind == Scoring::kProbabilities) {
      difference_cuts(rows);
      return;
    }
    const Index width = job_.predictions;
    rows.leftCols(width) = sums_;
    for (Index i = 0; i < drawn_.rows(); ++i) {
      const Eigen::ArrayXd values = drawn_.row(i);
      const Description found = describe(values, job_.level);
      rows(i % count_, i / count_ + width) = found.sd;
      rows(i % count_, i / count_ + 2 * width) = found.lower;
      rows(i % count_, i / count_ + 3 * width) = found.upper;
    }
  }

 private:
  void add_probabilities(Index draw,
                         const Eigen::Map<const MatrixXd>& weights) {
    const int ordinal = job_.predictions / 2;
    const double* sds = own_.extras + draw * (job_.predictions + sums_.cols());
    const double* cuts = sds + job_.predictions;
    const MatrixXd answered = predictors_ * weights.leftCols(ordinal);
    Eigen::VectorXd means = Eigen::VectorXd::Zero(sums_.rows());
    Eigen::VectorXd inverse_sds(sums_.rows());
    Eigen::VectorXd missing;
    for (int j = 0, cut = 0; j < ordinal; ++j) {
      const int item = design_.items() - ordinal + j;
      means.head(count_) = answered.col(j);
      inverse_sds.setConstant(1.0 / sds[j]);
      if (responses_.col(item).hasNaN()) {
        missing.noalias() = predictors_ * weights.col(ordinal + j);
        for (int i = 0; i < count_; ++i) {
          if (!std::isnan(responses_(i, item))) continue;
          means[i] = missing[i];
          inverse_sds[i] = 1.0 / sds[ordinal + j];
        }
      }
      for (int k = 0; k < design_.cuts_of(item); ++k, ++cut) {
        set_.add_below({count_, cuts[cut], means.data(), inverse_sds.data(),
                        &sums_(0, cut), &tails_(0, cut)});
      }
    }
  }

  void difference_cuts(Eigen::Ref<MatrixXd> rows) const {
    const auto draws = static_cast<double>(job_.draws.size());
    for (int i = 0; i < count_; ++i) {
      int cut = 0;
      int column = 0;
      for (int item = design_.continuous(); item < design_.items(); ++item) {
        double steps = 0.0;
        double tails = 0.0;
        for (int k = 0; k < design_.cuts_of(item); ++k, ++cut) {
          rows(i, column++) =
              std::max((sums_(i, cut) - steps) + (tails_(i, cut) - tails), 0.0);
          steps = sums_(i, cut);
          tails = tails_(i, cut);
        }
        rows(i, column++) = (draws - steps) - tails;
      }
    }
  }

  const ScoringJob& job_;
  const Design& design_;
  const InstructionSet& set_;
  const Predictions& own_;
  int first_;
  int count_;
  MatrixXd responses_;
  MatrixXd predictors_;
  MatrixXd sums_;  // for probabilities, the steps of BelowJob
  MatrixXd tails_;
  MatrixXd drawn_;  // persons and predictions by draws
};

// Runs all draws on some persons, on one thread and a back end.
void score_piece(const ScoringJob& job, const Design& design,
                 const People& piece, const InstructionSet& set,
                 Backend& backend, int batch, const Monitor& monitor,
                 Eigen::Ref<MatrixXd> result) {
  std::vector<Tally> tallies;
  for (int first = 0, end = 0; first < piece.size; first = end) {
    const int last = std::min(piece.size, first + kScoredAtOnce);
    while (end < last && piece.group[end] == piece.group[first]) ++end;
    tallies.emplace_back(job, design, set, piece, first, end - first);
  }
  const int draws = static_cast<int>(job.draws.size());
  Casewise casewise(design, piece, backend, job.settings, job.anchor,
                    std::min(batch, draws));
  bool is_finite = true;
  for (int first = 0; first < draws; first += casewise.batch_size()) {
    monitor.check();
    casewise.integrate(&job.draws[first],
                       std::min(casewise.batch_size(), draws - first),
                       [&](int place, const Casewise::Results& results) {
                         is_finite &= std::isfinite(results.sum());
                         for (Tally& tally : tallies) {
                           tally.add(first + place, results);
                         }
                       });
  }
  for (const Tally& tally : tallies) tally.finish(result);
  if (!is_finite) result.setConstant(NAN);
}

}  // namespace

int scoring_columns(Scoring kind, int predictions, const Design& design) {
  if (kind == Scoring::kProbabilities) return cuts_in(design) + predictions / 2;
  return kind == Scoring::kSums ? predictions : 4 * predictions;
}

// On the CPU each thread takes a few persons through all the draws, so their
// latent responses never leave its cache.
void score_persons(const ScoringJob& job, const Design& design,
                   const People& people, const HardwareChoice& hardware,
                   Monitor& monitor, double* result) {
  const int columns = scoring_columns(job.kind, job.predictions, design);
  const auto all = MatrixXd::Map(people.responses, people.size,
                                 design.items() + design.covariates);
  const int draws = static_cast<int>(job.draws.size());
  const bool on_cpu = hardware.device < 0;
  const double held =
      1.0 * columns * (job.kind == Scoring::kIntervals ? draws / 4 + 1 : 2);
  const int size =
      on_cpu ? kScoredAtOnce : static_cast<int>(kDeviceValues / held) + 1;
  HardwareChoice alone = hardware;
  alone.threads = 1;
  const int pieces = (people.size + size - 1) / size;
  share_out(pieces, on_cpu ? hardware.threads : 1, monitor, [&](int number) {
    const int first = number * size;
    const int count = std::min(size, people.size - first);
    const MatrixXd responses = all.middleRows(first, count);
    const auto groups = people.group.begin() + first;
    const People piece = {count,
                          responses.data(),
                          {groups, groups + count},
                          std::vector<double>(count, 1.0),
                          people.covariate_means,
                          people.lowest,
                          people.highest,
                          {}};
    Hardware used(alone, 1, monitor);
    score_piece(
        job, design, piece, find_instruction_set(hardware.instruction_set),
        *used.backend, on_cpu ? kDrawsAtOnce : draws, monitor,
        MatrixXd::Map(result, people.size, columns).middleRows(first, count));
  });
}

}  // namespace ogive
