#include "device/api.h"

#include <cstdlib>
#include <optional>

#include "support/system.h"

namespace ogive::api {
namespace {

#if defined(_WIN32)
constexpr const char* kLoaderFile = "OpenCL.dll";
constexpr const char* kClblastFile = "clblast.dll";
#elif defined(__APPLE__)
constexpr const char* kLoaderFile =
    "/System/Library/Frameworks/OpenCL.framework/OpenCL";
constexpr const char* kClblastFile = "libclblast.dylib";
#else
constexpr const char* kLoaderFile = "libOpenCL.so.1";
constexpr const char* kClblastFile = "libclblast.so.1";
#endif

// The library that an environment variable names, or else the usual one.
Library load(const char* variable, const char* usual) {
  const char* named = std::getenv(variable);
  return Library(named != nullptr && *named != '\0' ? named : usual);
}

#define OGIVE_FIND(name, ...) \
  if (!library.find(#name, found.name)) return std::nullopt;

std::optional<Opencl> find_opencl() {
  // On 32-bit Windows its functions are called in another way.
  if (sizeof(void*) < 8) return std::nullopt;
  const Library library = load("OGIVE_OPENCL_LIBRARY", kLoaderFile);
  Opencl found = {};
  OGIVE_OPENCL_FUNCTIONS(OGIVE_FIND)
  return found;
}

std::optional<Clblast> find_clblast() {
  const Library library = load("OGIVE_CLBLAST_LIBRARY", kClblastFile);
  Clblast found = {};
  OGIVE_CLBLAST_FUNCTIONS(OGIVE_FIND)
  return found;
}

#undef OGIVE_FIND

}  // namespace

const Opencl* opencl() {
  static const std::optional<Opencl> found = find_opencl();
  return found ? &*found : nullptr;
}

const Clblast* clblast() {
  static const std::optional<Clblast> found = find_clblast();
  return found ? &*found : nullptr;
}

}  // namespace ogive::api
