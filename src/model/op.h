// The operations of a graph.

#ifndef OGIVE_MODEL_OP_H
#define OGIVE_MODEL_OP_H

#include <cstdint>

namespace ogive {

enum class Op : std::uint8_t {
  kInput,
  kConstant,
  kAdd,
  kSubtract,
  kMultiply,
  kMax,
  kDivide,
  kExp,
  kLog,
  kSqrt,
  kNormalCdf,
  kSoftplus,
  kGuard,
  kCholesky
};

}  // namespace ogive

#endif
