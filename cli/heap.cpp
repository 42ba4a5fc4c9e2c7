#include "cli/heap.h"

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>

namespace hint::cli {

void prepare_heap() {
#ifdef __GLIBC__
  constexpr int megabyte = 1 << 20;
  // Batches come and go, and would otherwise give their memory back only to fault it in again.
  mallopt(M_MMAP_THRESHOLD, 4 * megabyte);
  mallopt(M_TRIM_THRESHOLD, 64 * megabyte);
  // Page faults are a twentieth of a short run, so the heap grows once now, and that part gets huge pages.
  mallopt(M_TOP_PAD, 24 * megabyte);
  char* const before = static_cast<char*>(sbrk(0));
  void* volatile growth = std::malloc(megabyte);
  std::free(growth);
  char* const first = before - reinterpret_cast<uintptr_t>(before) % sysconf(_SC_PAGESIZE);
  madvise(first, static_cast<char*>(sbrk(0)) - first, MADV_HUGEPAGE);
#endif
}

}  // namespace hint::cli
