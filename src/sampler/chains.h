// The chains of one fit, which share a metric and a step size.

#ifndef OGIVE_SAMPLER_CHAINS_H
#define OGIVE_SAMPLER_CHAINS_H

#include <vector>

#include "sampler/nuts.h"
#include "support/workers.h"

namespace ogive {

struct Chains {
  Chains(Ensemble& targets, Workers& threads, Monitor& watcher, Key seed,
         int max_depth)
      : ensemble(targets),
        workers(threads),
        monitor(watcher),
        key(seed),
        samplers(targets.chains(), Nuts(metric, max_depth)),
        uses(targets.chains(), 0) {}
  Chains(const Chains&) = delete;
  Chains& operator=(const Chains&) = delete;

  int size() const { return ensemble.chains(); }
  // The key of what all chains share.
  Key common_key() const { return subkey(key, 0); }
  // A chain's next key. Each iteration takes one.
  Key next_key(int chain) {
    return subkey(subkey(key, 1 + static_cast<Key>(chain)), uses[chain]++);
  }

  Transition iterate(int chain, double step) {
    const Transition transition =
        samplers[chain].iterate(ensemble.target(chain), step, next_key(chain));
    monitor.advance();
    return transition;
  }

  Ensemble& ensemble;
  Workers& workers;
  Monitor& monitor;
  Key key;
  Metric metric;
  double step_size = 0.0;
  std::vector<Nuts> samplers;
  std::vector<Key> uses;
};

}  // namespace ogive

#endif
