// The coordinates of an item's own parameters: its thresholds, asymptotes and
// scores.

#ifndef OGIVE_MODEL_ITEM_COORDINATES_H
#define OGIVE_MODEL_ITEM_COORDINATES_H

#include "model/setter.h"

namespace ogive {

// The group's other parameters must be set.
void set_own_parameters(Setter& setter, const Moments& moments, int item);

}  // namespace ogive

#endif
