// How a pass is divided among a device's work-items, within the device's
// limits.

#ifndef OGIVE_LIKELIHOOD_OPENCL_GEOMETRY_H
#define OGIVE_LIKELIHOOD_OPENCL_GEOMETRY_H

#include <algorithm>
#include <cstddef>
#include <string>

#include "device/devices.h"
#include "likelihood/layout.h"

namespace ogive {

struct Geometry {
  Geometry(const DeviceInfo& device, const Design& design, const Roster& roster,
           int persons, int replicates)
      : sparse(roster.sparse),
        clustered(design.is_clustered()),
        moderated(design.moderated),
        any_family(design.any_family()) {
    // On a CPU a work-group is one thread anyway, and PoCL 3.1 takes minutes
    // over these kernels' barriers, or miscompiles them.
    if (!device.is_gpu) lanes = slices = 1;
    while (team() > device.largest_group && slices > 1) slices /= 2;
    while (team() > device.largest_group) lanes /= 2;
    rows = Layout(design, roster, replicates, slices).shape.rows.count;
    // A driver keeps a little local memory for itself.
    const auto fits = [&] {
      return static_cast<double>(scratch_bytes()) + 1024 <= device.local_memory;
    };
    if (!fits() && lanes == 16) {
      lanes = 8;
      if (!fits()) lanes = 16;
    }
    local_scratch = fits();
    const int tiles = persons / lanes + 1;
    // Enough work-groups to fill the device, and few enough to add up quickly.
    tiles_per_chunk = tiles / (16 * device.compute_units) + 1;
  }

  int team() const { return lanes * slices; }
  int sums_at_once() const { return std::min(4, team()); }
  std::size_t scratch_bytes() const {
    return sizeof(double) * rows * (lanes + 1);
  }
  std::string options() const {
    return "-DLANES=" + std::to_string(lanes) +
           " -DSLICES=" + std::to_string(slices) +
           " -DSUMS_AT_ONCE=" + std::to_string(sums_at_once()) +
           " -DSPARSE=" + (sparse ? "1" : "0") +
           " -DCLUSTERED=" + (clustered ? "1" : "0") +
           " -DMODERATED=" + (moderated ? "1" : "0") +
           " -DANY_FAMILY=" + (any_family ? "1" : "0") +
           " -DLOCAL_SCRATCH=" + (local_scratch ? "1" : "0");
  }

  bool sparse;
  bool clustered;
  bool moderated;
  bool any_family;
  int lanes = Roster::kPanel;
  int slices = 8;
  int rows = 0;
  bool local_scratch = false;
  int tiles_per_chunk = 1;
};

}  // namespace ogive

#endif
