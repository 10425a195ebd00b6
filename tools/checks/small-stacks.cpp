// When preloaded, gives new threads the 512 kB of stack that they have on
// macOS.

#include <pthread.h>

#include <cstddef>
#include <cstdlib>

namespace {

[[gnu::constructor]] void shrink_stacks() {
  pthread_attr_t attributes;
  if (pthread_attr_init(&attributes) != 0 ||
      pthread_attr_setstacksize(&attributes, std::size_t{512} * 1024) != 0 ||
      pthread_setattr_default_np(&attributes) != 0) {
    std::abort();
  }
}

}  // namespace
