#include "likelihood/probe.h"

#include <cmath>

#include "likelihood/choice.h"
#include "likelihood/posterior.h"

namespace ogive {
namespace {

void visit(Target& target, CompiledModel& model,
           const std::vector<double>& offset, Probe& probe) {
  std::vector<double> x = model.start();
  for (std::size_t j = 0; j < x.size(); ++j) x[j] += offset[j];
  std::vector<double> gradient(x.size(), NAN);
  probe.log_density.push_back(target.evaluate(x.data(), gradient.data()));
  probe.log_prior.push_back(model.move_to(x.data()));
  probe.gradient.insert(probe.gradient.end(), gradient.begin(), gradient.end());
  probe.parameters.insert(probe.parameters.end(), model.free_parameters(),
                          model.free_parameters() + model.parameters());
}

// The mean time of a density with its gradient, after a refresh or not, while
// all chains are at work.
double time_passes(Posterior& posterior, Workers& workers, int passes,
                   bool refreshing) {
  const std::vector<double> x = posterior.start();
  const auto run = [&](int count) {
    workers.for_chains([&](int chain) {
      std::vector<double> gradient(x.size());
      Target& target = posterior.target(chain);
      for (int i = 0; i < count; ++i) {
        if (refreshing) {
          target.refresh(subkey(chain, i), x.data(), gradient.data());
        } else {
          target.evaluate(x.data(), gradient.data());
        }
      }
    });
  };
  run(1 + passes / 10);
  Stopwatch stopwatch;
  run(passes);
  return stopwatch.lap() / passes;
}

}  // namespace

Probe run_probe(const Table& table, const People& people,
                const HardwareChoice& choice, const ProbeSettings& settings,
                Monitor& monitor) {
  CompiledModel model =
      compile_for(settings.estimator, table, settings.coordinates, people.size);
  Hardware used(choice, settings.chains, monitor);
  Probe probe;
  probe.start = model.start();
  Posterior posterior(model, people, used.backend.get(), monitor,
                      settings.chains, settings.replicates);
  posterior.tune(probe.start.data());
  for (int chain = 0; chain < settings.chains; ++chain)
    posterior.target(chain).redraw(settings.seed);
  Target& target = posterior.target(0);
  std::vector<double> gradient(probe.start.size());
  for (int i = 0; i < settings.refreshes; ++i) {
    target.refresh(subkey(settings.seed, i), probe.start.data(),
                   gradient.data());
    probe.refreshed += target.refreshed_share() / settings.refreshes;
  }
  for (const auto& offset : settings.offsets)
    visit(target, model, offset, probe);
  probe.sparse = posterior.pass()->is_sparse();
  if (settings.passes > 0) {
    probe.seconds =
        time_passes(posterior, used.workers, settings.passes, false);
    if (settings.refreshes > 0) {
      probe.refresh_seconds =
          time_passes(posterior, used.workers, settings.passes, true);
    }
  } else {
    probe.auxiliaries = posterior.pass()->read(0, Store::kAuxiliaries);
    probe.sites = posterior.pass()->read(0, Store::kSites);
  }
  probe.device_seconds = used.backend->seconds();
  return probe;
}

}  // namespace ogive
