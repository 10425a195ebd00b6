#include "sampler/walker.h"

namespace ogive {

void Walker::begin() {
  ranges_ = metric_.partition.ranges_of(target_.parts().size());
  raw_gradient_.setZero(metric_.centre.size());
}

void Walker::read_target(Point& point) const {
  point.parts = Vector::Map(target_.parts().data(),
                            static_cast<Eigen::Index>(ranges_.size()));
  metric_.whiten_gradient(raw_gradient_, point.gradient);
}

bool Walker::place(const Vector& x, Key key) {
  begin();
  point_.position = metric_.to_whitened(x);
  point_.gradient = raw_gradient_;
  refresh(key);
  return point_.parts.allFinite() && point_.gradient.allFinite();
}

// Another device or vector width rounds differently, and nothing more.
bool Walker::return_to(const Point& point) {
  begin();
  point_ = point;
  Point found = point;
  evaluate(found);
  const auto agree = [](const Vector& a, const Vector& b, double tolerance) {
    return a.size() == b.size() && (a - b).norm() < tolerance * (1 + a.norm());
  };
  return agree(found.parts, point.parts, 1e-8) &&
         agree(found.gradient, point.gradient, 1e-4);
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
  target_.evaluate(x_.data(), raw_gradient_.data());
  read_target(point);
}

void Walker::refresh(Key key) {
  metric_.to_point(point_.position, x_);
  target_.refresh(key, x_.data(), raw_gradient_.data());
  kick_ = -point_.gradient;
  read_target(point_);
  kick_ += point_.gradient;
}

void Walker::keep_auxiliaries() {
  metric_.to_point(point_.position, x_);
  target_.visit(x_.data());
}

}  // namespace ogive
