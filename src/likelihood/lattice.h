// The steps of quasi-random sequences: point k is k times the step, modulo 1,
// in each dimension. A step is a fraction in 32 bits.

#ifndef OGIVE_LIKELIHOOD_LATTICE_H
#define OGIVE_LIKELIHOOD_LATTICE_H

#include <vector>

namespace ogive {

// Even after any number of points: the primes' square roots.
std::vector<int> kronecker_steps(int dimensions);

// More even still, but only after exactly this many points, a power of 2.
std::vector<int> lattice_steps(int dimensions, int points);

// The Task::widening that suits a lattice rule of this size.
double widening(int samples, int factors);

}  // namespace ogive

#endif
