#include "likelihood/propagation.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "support/share_out.h"

namespace ogive {
namespace {

using propagation::Answer;

// These persons share each tile of parameters while it is in the cache.
constexpr int kPersonsAtOnce = 16;
// The tiles of draws that are held at once take about 32 MB.
constexpr std::size_t kMostRows = 1 << 18;

// `category` counts from 1, and `first_cut` is a place among the parameters.
Answer ordinal_answer(int item, int category, int categories, int first_cut,
                      int lowest, int highest) {
  const int above = first_cut + category - 1;
  // An extreme answer's outer bound is open, or borders an empty category.
  double share = category <= lowest ? 0.0 : category >= highest ? 1.0 : 0.5;
  if (category == 1) share = 0.0;
  if (category == categories) share = 1.0;
  return {item,
          category > 1 ? above - 1 : -1,
          category < categories ? above : -1,
          share,
          0.0,
          0.5,
          0.0};
}

}  // namespace

bool suits_propagation(const Design& design) {
  return design.estimator == Estimator::kScores && design.factors > 0 &&
         !design.is_clustered() && !design.any_family() &&
         std::pow(design.factors, 3) < 1000.0 * design.items();
}

Propagation::Propagation(CompiledModel model, const People& people,
                         const HardwareChoice& hardware, const double* anchor,
                         Monitor& monitor)
    : model_(std::move(model)),
      people_(people),
      threads_(hardware.threads),
      monitor_(monitor),
      set_(find_instruction_set(hardware.instruction_set)),
      item_start_(model_.design().items() + 1, 0) {
  const Design& design = model_.design();
  for (const Loading& loading : design.loadings) {
    ++item_start_[loading.item + 1];
  }
  std::partial_sum(item_start_.begin(), item_start_.end(), item_start_.begin());
  structure_ = {
      design.continuous(),    design.covariates,
      design.factors,         static_cast<int>(design.precisions.size()),
      design.slots(),         item_start_.data(),
      design.loadings.data(), design.precisions.data()};
  list_answers();
  // Without sites from the anchor, each draw takes the sweeps that it needs.
  if (!std::isfinite(model_.move_to(anchor))) return;
  pack(anchor, 1);
  run_tiles(1, nullptr, 0);
}

void Propagation::list_answers() {
  const Design& design = model_.design();
  answers_.resize(people_.size);
  int cut = structure_.slots.cut;
  for (int j = 0; j < design.items(); cut += design.cuts_of(j++)) {
    for (int i = 0; i < people_.size; ++i) {
      const double value = people_.response(i, j);
      if (std::isnan(value)) continue;
      const int at = j * design.groups + people_.group[i];
      answers_[i].push_back(
          j < structure_.continuous
              ? Answer{j, cut, cut, 0.0, value, 1.0, 0.0}
              : ordinal_answer(j, static_cast<int>(value), design.categories[j],
                               cut, people_.lowest[at], people_.highest[at]));
    }
  }
  for (int i = 0; i < people_.size; ++i) {
    for (int q = 0; q < design.covariates; ++q) {
      covariates_.push_back(people_.response(i, design.items() + q) -
                            people_.covariate_means[q]);
    }
  }
}

// The last draw fills up its tile.
void Propagation::pack(const double* points, int draws) {
  const std::size_t groups = model_.design().groups;
  const int tiles = (draws + kMostLanes - 1) / kMostLanes;
  tiles_.resize(tiles * groups * group_rows());
  bool is_possible = false;
  for (int place = 0; place < tiles * kMostLanes; ++place) {
    monitor_.check();
    if (place < draws) {
      is_possible = std::isfinite(model_.move_to(points));
      points += model_.dimension();
    }
    Row* row = &tiles_[place / kMostLanes * groups * group_rows()];
    for (std::size_t g = 0; g < groups; ++g) {
      const double* own =
          model_.pass_parameters() + g * structure_.slots.parameters;
      for (std::size_t i = 0; i < group_rows(); ++i) {
        (row++)->draws[place % kMostLanes] =
            is_possible ? own[i] : std::numeric_limits<double>::quiet_NaN();
      }
    }
  }
}

// Persons' results are `stride` apart. Without a result it fits the sites.
void Propagation::run_tiles(int draws, double* result, std::size_t stride) {
  const std::size_t groups = model_.design().groups;
  const int k = structure_.factors;
  const int rows = propagation::kRowsPerAnswer * model_.design().items() +
                   propagation::kRowsPerEntry * k * (k + 1) / 2 +
                   propagation::kRowsPerFactor * k;
  const int pieces = (people_.size + kPersonsAtOnce - 1) / kPersonsAtOnce;
  share_out(pieces, threads_, monitor_, [&](int piece) {
    AlignedVector<Row> scratch(rows);
    Row found{};
    const std::size_t first = static_cast<std::size_t>(piece) * kPersonsAtOnce;
    const std::size_t end = std::min(answers_.size(), first + kPersonsAtOnce);
    for (int draw = 0; draw < draws; draw += kMostLanes) {
      monitor_.check();
      for (std::size_t i = first; i < end; ++i) {
        const std::size_t tile = draw / kMostLanes * groups + people_.group[i];
        set_.propagate({&structure_, &tiles_[tile * group_rows()],
                        answers_[i].data(),
                        static_cast<int>(answers_[i].size()),
                        covariates_.data() + i * structure_.covariates,
                        scratch.data(), result != nullptr ? &found : nullptr});
        if (result == nullptr) continue;
        std::copy_n(found.draws, std::min(kMostLanes, draws - draw),
                    result + i * stride + draw);
      }
    }
  });
}

void Propagation::log_likelihoods(const double* points, int draws,
                                  double* result) {
  const std::size_t tiles = kMostRows / (model_.design().groups * group_rows());
  const int most = kMostLanes * std::max(static_cast<int>(tiles), 1);
  for (int first = 0; first < draws; first += most) {
    const int count = std::min(most, draws - first);
    pack(points + static_cast<std::size_t>(first) * model_.dimension(), count);
    run_tiles(count, result + first, draws);
  }
}

}  // namespace ogive
