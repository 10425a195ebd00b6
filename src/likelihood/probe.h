// A look inside the engine, for tests and benchmarks.

#ifndef OGIVE_LIKELIHOOD_PROBE_H
#define OGIVE_LIKELIHOOD_PROBE_H

#include <optional>
#include <vector>

#include "likelihood/hardware.h"
#include "model/coordinates.h"

namespace ogive {

struct ProbeSettings {
  std::optional<Estimator> estimator;
  Coordinates coordinates = Coordinates::kNatural;
  int replicates = 1;
  int chains = 1;
  int refreshes = 0;
  int passes = 0;  // to time
  Key seed = 0;
  std::vector<std::vector<double>> offsets;
};

struct Probe {
  std::vector<double> start;
  std::vector<double> log_density;
  std::vector<double> log_prior;
  std::vector<double> gradient;
  std::vector<double> parameters;
  std::vector<double> auxiliaries;
  std::vector<double> sites;
  double refreshed = 0.0;
  double seconds = 0.0;
  double refresh_seconds = 0.0;
  bool sparse = false;
  DeviceSeconds device_seconds;
};

// The sampler's density with its auxiliaries held still, at the start plus each
// of the offsets. The sites are fitted, and the auxiliaries drawn and
// refreshed, at the start.
Probe run_probe(const Table& table, const People& people,
                const HardwareChoice& choice, const ProbeSettings& settings,
                Monitor& monitor);

}  // namespace ogive

#endif
