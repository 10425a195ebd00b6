#include "likelihood/casewise.h"

#include <algorithm>
#include <cmath>

#include "likelihood/elimination.h"
#include "likelihood/lattice.h"

namespace ogive {
namespace {

constexpr int kCasewiseReplicates = 4;
// Beside this many samples, fitting the sites at every draw costs little.
constexpr int kSamplesToRefit = 128;

// As many draws as fill a large device with persons, unless that takes too much
// memory or a launch too long to interrupt.
int fitting_batch(int persons, int items, int samples, int draws) {
  const double answers = 1.0 * persons * items * samples;
  const double wanted =
      std::min({32768.0 / persons, 1e8 / answers, 128.0, 1.0 * draws});
  return static_cast<int>(std::max(wanted, 1.0));
}

}  // namespace

std::optional<CasewiseDraw> draw_at(CompiledModel& model, const double* point,
                                    Key key) {
  if (!std::isfinite(model.move_to(point))) return std::nullopt;
  return CasewiseDraw{
      key, {model.pass_parameters(), model.free_parameters()}, model.units()};
}

Casewise::Casewise(Design design, const People& people, Backend& backend,
                   const CasewiseSettings& settings,
                   const std::optional<CasewiseDraw>& anchor, int draws)
    : people_(people),
      settings_(settings),
      items_(design.items()),
      widening_(widening(settings.samples, design.factors)),
      batch_size_(fitting_batch(people.size, items_, settings.samples, draws)) {
  const bool has_sites = design.estimator == Estimator::kScores;
  refitting_ = has_sites && (settings.samples >= kSamplesToRefit || !anchor);
  design.lattice_points = settings.samples;
  if (design.is_clustered()) {
    // A cluster's batches each start its members' sequence anew, and the
    // members' errors must not be alike.
    design.lattice_points = 0;
    widening_ = 0.0;
    settings_.common = false;
    clusters_ = Roster(design, people).clusters;
  }
  if (design.moderated && settings.responses) moderated_ = design;
  design.with_responses = settings.responses;
  design.own_sites = refitting_;
  pass_ = backend.make_pass(design, people, kCasewiseReplicates, batch_size_);
  if (has_sites && anchor && !refitting_) {
    pass_->run_batch(TaskKind::kFitSites, {{{}, anchor->parameters.data()}});
  }
}

void Casewise::integrate(const CasewiseDraw* batch, int count,
                         const Consumer& take) {
  Task task{};
  task.batches = settings_.samples / kCasewiseReplicates;
  task.common = settings_.common ? 1 : 0;
  task.widening = widening_;
  std::vector<ChainTask> tasks;
  for (int i = 0; i < count; ++i) {
    task.key = batch[i].key;
    tasks.push_back({task, batch[i].parameters.data()});
  }
  if (refitting_) pass_->run_batch(TaskKind::kFitSites, tasks);
  pass_->run_batch(
      settings_.responses ? TaskKind::kRespond : TaskKind::kIntegrate, tasks);

  std::vector<double> values = pass_->read(0, Store::kCasewise, count);
  const double log_batches = std::log(task.batches);
  const int rows = pass_->shape().casewise_rows;
  for (int i = 0; i < count; ++i) {
    double* value = values.data() + i * pass_->values_in(Store::kCasewise);
    const Results results(value, people_.size, rows);
    for (int person = 0; person < people_.size; ++person, ++value) {
      if (settings_.responses || people_.leads(person)) *value -= log_batches;
    }
    if (moderated_) {
      const Eigen::MatrixXd all = by_variable(*moderated_, batch[i], results);
      take(i, Results(all.data(), all.rows(), all.cols()));
      continue;
    }
    for (int row = 1; row < rows; ++row) {
      const double* sds = &batch[i].units[(row - 1) % items_];
      for (const std::ptrdiff_t group : people_.group) {
        *value++ *= sds[group * items_];
      }
    }
    if (clusters_.empty() || !settings_.responses) {
      take(i, results);
      continue;
    }
    const std::vector<double> all = with_clusters(batch[i], results.data());
    take(i, Results(all.data(), people_.size,
                    static_cast<Eigen::Index>(all.size()) / people_.size));
  }
}

// Turns a moderated pass's factors into the variables' disturbances.
Eigen::MatrixXd Casewise::by_variable(const Design& design,
                                      const CasewiseDraw& draw,
                                      const Results& results) const {
  const Elimination elimination(design);
  const int count = static_cast<int>(design.disturbances.size());
  const auto sds = Eigen::MatrixXd::Map(
      draw.units.data() + static_cast<std::ptrdiff_t>(design.groups) * items_,
      count, design.groups);
  Eigen::MatrixXd all =
      Eigen::MatrixXd::Zero(people_.size, 1 + 2 * design.variables);
  all.col(0) = results.col(0);
  for (int a = 0; a < 2 * count; ++a) {
    const int from =
        1 + a / count * design.factors + elimination.rank(a % count);
    const int to =
        1 + a / count * design.variables + design.disturbances[a % count];
    for (int i = 0; i < people_.size; ++i)
      all(i, to) = results(i, from) * sds(a % count, people_.group[i]);
  }
  return all;
}

// Gives each person further columns, from their cluster's draw of v.
std::vector<double> Casewise::with_clusters(const CasewiseDraw& draw,
                                            const double* values) const {
  using Eigen::MatrixXd;
  const auto groups = static_cast<Eigen::Index>(clusters_.size());
  const Eigen::Index columns = pass_->shape().between.columns;
  const Eigen::Index latent =
      (static_cast<Eigen::Index>(draw.units.size()) / groups - items_) /
      columns;
  const Eigen::Index own = people_.size * pass_->rows_of(Store::kCasewise);
  const Eigen::Index size = pass_->values_in(Store::kCasewise);
  const auto v = MatrixXd::Map(values + own, (size - own) / columns, columns);
  std::vector<double> all(values, values + own);
  all.resize(own + people_.size * latent);
  auto added = MatrixXd::Map(all.data() + own, people_.size, latent);
  Eigen::Index next = 0;
  for (Eigen::Index g = 0; g < groups; ++g) {
    const auto weights = MatrixXd::Map(
        draw.units.data() + groups * items_ + g * columns * latent, columns,
        latent);
    for (const std::vector<int>& cluster : clusters_[g]) {
      const Eigen::RowVectorXd departures = v.row(next++) * weights;
      for (const int person : cluster) added.row(person) = departures;
    }
  }
  return all;
}

}  // namespace ogive
