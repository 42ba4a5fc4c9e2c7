#include "runtime/base/aligned.h"

#include <sys/mman.h>

#include <new>

namespace hint {
namespace {

constexpr size_t huge_page = size_t{2} << 20U;
constexpr std::align_val_t cache_line{64};

size_t whole_pages(size_t bytes) { return (bytes + huge_page - 1) / huge_page * huge_page; }

}  // namespace

void* allocate_aligned(size_t bytes) {
  if (bytes < huge_page) return ::operator new(bytes, cache_line);
  void* memory =
      mmap(nullptr, whole_pages(bytes), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
#ifdef MADV_HUGEPAGE
  madvise(memory, whole_pages(bytes), MADV_HUGEPAGE);
#endif
  return memory;
}

void free_aligned(void* memory, size_t bytes) {
  if (bytes < huge_page) {
    ::operator delete(memory, cache_line);
  } else {
    munmap(memory, whole_pages(bytes));
  }
}

}  // namespace hint
