// The split transition (Shahbaba and others 2014; Casas, Sanz-Serna and Shaw
// 2022). The whitened target is a standard normal times a remainder. Under the
// normal a trajectory is a rotation, which is exact however far it goes, so
// only the remainder needs gradients: a few kicks along a fixed angle.

#ifndef OGIVE_SAMPLER_SPLIT_H
#define OGIVE_SAMPLER_SPLIT_H

#include "sampler/walker.h"

namespace ogive {

// A right angle makes a normal's draws independent. A little more serves the
// directions that are wider than the metric says.
constexpr double kSplitAngle = 1.2 * 1.5707963267948966;
constexpr int kFewestSplitSteps = 2;

// A trajectory whose steps have about this angle. A share of them are long
// arcs, which cross a flat tail in far fewer iterations.
//
// Fixed steps would leave a chain stuck in a sharply curved tail. So a
// trajectory that does not keep its energy is run again with halved steps. To
// stay reversible, it counts only if the way back needs as many halvings. The
// result's depth is their number, and its acceptance that of the first try.
//
// A target's independent parts share the gradients, and nothing else: each is
// halved and accepted on its own, so more of them need no more steps.
Transition split_transition(Walker& walker, double step_size, double long_share,
                            int max_depth, Key key);

}  // namespace ogive

#endif
