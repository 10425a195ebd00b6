// Compiles only if src/device/api.h agrees with the headers of Khronos and
// CLBlast. `tools/lint api` does that.

#include "device/api.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl_ext.h>
#include <clblast_c.h>

#include <type_traits>

namespace ogive::api {

// An enum is passed as an integer of its size.
template <class Ours, class Theirs>
constexpr bool kSame = std::is_same_v<Ours, Theirs>;
template <class Theirs>
constexpr bool kSame<Uint, Theirs> = std::is_same_v<Theirs, Uint> ||
                                     (std::is_enum_v<Theirs> &&
                                      sizeof(Theirs) == sizeof(Uint));

template <class Result, class... Ours, class TheirResult, class... Theirs>
constexpr bool agree(Result (*)(Ours...), TheirResult (*)(Theirs...)) {
  return (std::is_same_v<Result, TheirResult> ||
          (std::is_enum_v<TheirResult> &&
           std::is_same_v<Result,
                          std::underlying_type_t<CLBlastStatusCode>>)) &&
         (kSame<Ours, Theirs> && ...);
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define CONSTANT(name, official, value) static_assert(name == official);
#define FUNCTION(name, Result, ...) \
  static_assert(agree(static_cast<Result (*)(__VA_ARGS__)>(nullptr), &::name));
// NOLINTEND(bugprone-macro-parentheses)

OGIVE_API_CONSTANTS(CONSTANT)
OGIVE_OPENCL_FUNCTIONS(FUNCTION)
OGIVE_CLBLAST_FUNCTIONS(FUNCTION)

}  // namespace ogive::api
