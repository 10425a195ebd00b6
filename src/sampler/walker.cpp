#include "sampler/walker.h"

namespace ogive {

void Walker::refresh(Key key) {
  metric_.to_point(point_.position, x_);
  point_.log_density = target_.refresh(key, x_.data(), raw_gradient_.data());
  kick_ = -point_.gradient;
  metric_.whiten_gradient(raw_gradient_, point_.gradient);
  kick_ += point_.gradient;
}

void Walker::keep_auxiliaries() {
  metric_.to_point(point_.position, x_);
  target_.visit(x_.data());
}

bool Walker::place(const Vector& x, Key key) {
  point_.position = metric_.to_whitened(x);
  point_.gradient.setZero(x.size());
  raw_gradient_.setZero(x.size());
  refresh(key);
  return std::isfinite(point_.log_density) && point_.gradient.allFinite();
}

// Another device or vector width rounds differently, and nothing more.
bool Walker::return_to(const Point& point) {
  point_ = point;
  raw_gradient_.setZero(point.position.size());
  Point found = point;
  evaluate(found);
  return std::abs(found.log_density - point.log_density) <
             1e-8 * (1.0 + std::abs(found.log_density)) &&
         (found.gradient - point.gradient).norm() <
             1e-4 * (1.0 + found.gradient.norm());
}

Phase Walker::launch(RandomStream& random) const {
  Phase phase = {point_, Vector(point_.position.size())};
  for (Eigen::Index i = 0; i < phase.momentum.size(); ++i) {
    phase.momentum[i] = random.normal();
  }
  return phase;
}

void Walker::evaluate(Point& point) {
  metric_.to_point(point.position, x_);
  point.log_density = target_.evaluate(x_.data(), raw_gradient_.data());
  metric_.whiten_gradient(raw_gradient_, point.gradient);
}

}  // namespace ogive
