// One chain's place, and what every transition does with it.

#ifndef OGIVE_SAMPLER_WALKER_H
#define OGIVE_SAMPLER_WALKER_H

#include <cmath>

#include "sampler/metric.h"
#include "sampler/target.h"

namespace ogive {

// A point in the metric's whitened variables.
struct Point {
  double log_density() const { return parts.sum(); }

  Vector position;
  Vector gradient;
  Vector parts;  // as Target::parts()
};

struct Phase {
  double energy() const {
    return 0.5 * momentum.squaredNorm() - point.log_density();
  }

  Point point;
  Vector momentum;
};

// What one trajectory did.
struct Transition {
  Vector acceptance;  // for each part that is accepted on its own
  double energy = 0.0;
  int depth = 0;
  int steps = 0;
  bool divergent = false;
  bool refreshed = false;  // whether a refresh followed
};

// Whether a trajectory whose energy has risen by this much has diverged.
inline bool diverges(double error) {
  return !std::isfinite(error) || error > 1000.0;
}

class Walker {
 public:
  Walker(const Metric& metric, Target& target)
      : metric_(metric), target_(target) {}

  // Moves to x and refreshes there. False if the point is rejected.
  bool place(const Vector& x, Key key);
  // Goes back to an earlier point, leaving the auxiliaries alone. False if the
  // target's density and gradient there are not what they were.
  bool return_to(const Point& point);

  // Its point, with a new momentum.
  Phase launch(RandomStream& random) const;
  // Fills in the density and the gradient at a point's position.
  void evaluate(Point& point);
  // Takes the point that a trajectory has selected. One of the next two must
  // follow.
  void arrive(const Point& point) { point_ = point; }
  void refresh(Key key);
  void keep_auxiliaries();

  const Point& point() const { return point_; }
  // The places of each part, once it has been placed or has returned.
  const std::vector<Range>& ranges() const { return ranges_; }
  // Where it last arrived or was placed, until the next trajectory.
  const Vector& x() const { return x_; }
  // What the last refresh added to the whitened gradient.
  const Vector& refresh_kick() const { return kick_; }

 private:
  void begin();
  void read_target(Point& point) const;

  const Metric& metric_;
  Target& target_;
  Point point_;
  std::vector<Range> ranges_;
  Vector x_;
  Vector raw_gradient_;
  Vector kick_;
};

}  // namespace ogive

#endif
