// Arrays of over-aligned types. C++17's aligned `new` is missing before macOS
// 10.14, so no such type may be put on the heap in any other way.

#ifndef OGIVE_SUPPORT_ALIGNED_H
#define OGIVE_SUPPORT_ALIGNED_H

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <vector>

namespace ogive {

// Keeps the address of the whole allocation after the last element.
template <class T>
struct AlignedAllocator {
  using value_type = T;

  AlignedAllocator() = default;
  template <class U>
  explicit AlignedAllocator(const AlignedAllocator<U>& /*other*/) {}

  std::size_t max_size() const { return PTRDIFF_MAX / 2 / sizeof(T); }

  T* allocate(std::size_t count) {
    const std::size_t bytes = count * sizeof(T) + sizeof(void*);
    std::size_t room = bytes + alignof(T);
    void* const whole = ::operator new(room);
    void* first = whole;
    std::align(alignof(T), bytes, first, room);
    std::memcpy(static_cast<char*>(first) + count * sizeof(T),
                static_cast<const void*>(&whole), sizeof(void*));
    return static_cast<T*>(first);
  }

  void deallocate(T* first, std::size_t count) {
    void* whole = nullptr;
    std::memcpy(static_cast<void*>(&whole), static_cast<void*>(first + count),
                sizeof(void*));
    ::operator delete(whole);
  }

  bool operator==(const AlignedAllocator& /*other*/) const { return true; }
  bool operator!=(const AlignedAllocator& /*other*/) const { return false; }
};

template <class T>
using AlignedVector = std::vector<T, AlignedAllocator<T>>;

}  // namespace ogive

#endif
