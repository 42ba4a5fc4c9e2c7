// Arrays for the vector kernels: aligned to a cache line, and on huge pages when large, since weights are
// read in random order and would otherwise spend their time on page faults and TLB misses.
#pragma once

#include <cstddef>
#include <vector>

namespace hint {

void* allocate_aligned(size_t bytes);
void free_aligned(void* memory, size_t bytes);

template <class T>
struct AlignedAllocator {
  using value_type = T;
  AlignedAllocator() = default;
  template <class U>
  explicit AlignedAllocator(const AlignedAllocator<U>& /*other*/) {}
  T* allocate(size_t count) { return static_cast<T*>(allocate_aligned(count * sizeof(T))); }
  void deallocate(T* memory, size_t count) { free_aligned(memory, count * sizeof(T)); }
  bool operator==(const AlignedAllocator&) const = default;
};

template <class T>
using Aligned = std::vector<T, AlignedAllocator<T>>;
using Floats = Aligned<float>;

/// Makes a workspace at least `size` long. It never shrinks, so reuse neither allocates nor clears.
template <class Vector>
auto* room(Vector& workspace, size_t size) {
  if (workspace.size() < size) workspace.resize(size);
  return workspace.data();
}

}  // namespace hint
