#include "support/system.h"

#include <cmath>

#ifdef _WIN32

#include <windows.h>

namespace ogive {

double physical_memory() {
  MEMORYSTATUSEX status = {};
  status.dwLength = sizeof status;
  return GlobalMemoryStatusEx(&status) != 0
             ? static_cast<double>(status.ullTotalPhys)
             : HUGE_VAL;
}

int process_id() { return static_cast<int>(GetCurrentProcessId()); }

// MinGW's sleep_for() rounds down to whole milliseconds, and so would spin.
void sleep_briefly() {
  constexpr DWORD kHighResolution = 2;  // from Windows 10, version 1803, on
  HANDLE timer = CreateWaitableTimerExW(nullptr, nullptr, kHighResolution,
                                        TIMER_ALL_ACCESS);
  if (timer == nullptr) return Sleep(1);
  LARGE_INTEGER due;
  due.QuadPart = -1000;  // from now, in units of 100 ns
  if (SetWaitableTimer(timer, &due, 0, nullptr, nullptr, FALSE) != 0) {
    WaitForSingleObject(timer, INFINITE);
  }
  CloseHandle(timer);
}

Library::Library(const std::string& name)
    : handle_(LoadLibraryA(name.c_str())) {}

Library::Address Library::address_of(const char* name) const {
  if (handle_ == nullptr) return nullptr;
  return reinterpret_cast<Address>(
      GetProcAddress(static_cast<HMODULE>(handle_), name));
}

}  // namespace ogive

#else

#include <dlfcn.h>
#include <unistd.h>

#include <chrono>
#include <thread>

namespace ogive {

double physical_memory() {
  const auto pages = static_cast<double>(sysconf(_SC_PHYS_PAGES));
  return pages > 0 ? pages * static_cast<double>(sysconf(_SC_PAGESIZE))
                   : HUGE_VAL;
}

int process_id() { return getpid(); }

void sleep_briefly() {
  std::this_thread::sleep_for(std::chrono::microseconds(100));
}

Library::Library(const std::string& name)
    : handle_(dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL)) {}

Library::Address Library::address_of(const char* name) const {
  if (handle_ == nullptr) return nullptr;
  return reinterpret_cast<Address>(dlsym(handle_, name));
}

}  // namespace ogive

#endif
