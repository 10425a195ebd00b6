// All that ogive asks of the operating system itself.

#ifndef OGIVE_SUPPORT_SYSTEM_H
#define OGIVE_SUPPORT_SYSTEM_H

#include <string>

namespace ogive {

// In bytes, and infinite where the system does not say.
double physical_memory();

int process_id();

// Gives up the processor for about 100 microseconds, or as near as may be.
void sleep_briefly();

// A shared library, which stays loaded as long as the process lasts.
class Library {
 public:
  // `name` is a path, or a file in the system's own search path.
  explicit Library(const std::string& name);

  // Sets `function` to the one of that name, and tells whether there is one.
  template <class Function>
  bool find(const char* name, Function& function) const {
    function = reinterpret_cast<Function>(address_of(name));
    return function != nullptr;
  }

 private:
  using Address = void (*)();
  Address address_of(const char* name) const;

  void* handle_;  // null if it could not be loaded
};

}  // namespace ogive

#endif
