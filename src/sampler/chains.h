// The chains of one fit, which share a metric, a transition and a step size.

#ifndef OGIVE_SAMPLER_CHAINS_H
#define OGIVE_SAMPLER_CHAINS_H

#include <vector>

#include "sampler/nuts.h"
#include "sampler/split.h"
#include "support/workers.h"

namespace ogive {

enum class TransitionKind { kNuts, kSplit };

struct Chains {
  Chains(Ensemble& targets, Workers& threads, Monitor& watcher, Key seed,
         int deepest)
      : ensemble(targets),
        workers(threads),
        monitor(watcher),
        key(seed),
        max_depth(deepest),
        trees(targets.chains(), Nuts(deepest)),
        uses(targets.chains(), 0) {
    for (int chain = 0; chain < size(); ++chain) {
      walkers.emplace_back(metric, ensemble.target(chain));
    }
  }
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
    Walker& walker = walkers[chain];
    const Key own = next_key(chain);
    Transition transition =
        kind == TransitionKind::kSplit
            ? split_transition(walker, step, long_share, max_depth,
                               subkey(own, 0))
            : trees[chain].iterate(walker, step, subkey(own, 0));
    // By the count alone: a choice that followed the trajectory would bias.
    transition.refreshed = uses[chain] % refresh_interval == 0;
    if (transition.refreshed) {
      walker.refresh(subkey(own, 1));
    } else {
      walker.keep_auxiliaries();
    }
    monitor.advance();
    return transition;
  }

  Ensemble& ensemble;
  Workers& workers;
  Monitor& monitor;
  Key key;
  int max_depth;
  Metric metric;
  TransitionKind kind = TransitionKind::kNuts;
  double step_size = 0.0;
  double long_share = 0.0;   // of split trajectories
  int refresh_interval = 1;  // in iterations
  std::vector<Walker> walkers;
  std::vector<Nuts> trees;
  std::vector<Key> uses;
};

}  // namespace ogive

#endif
