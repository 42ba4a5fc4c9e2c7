#include "cli/heap.h"

#include <llvm/Support/Compiler.h>
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <utility>

namespace hint::cli {

namespace {

constexpr int megabyte = 1 << 20;
constexpr int growth = 24 * megabyte;

/// Page faults are a twentieth of a short run, so this thread's heap grows now, and that part gets huge
/// pages.
void take_huge_pages() {
  char* volatile const block = static_cast<char*>(std::malloc(megabyte));
  madvise(block - reinterpret_cast<uintptr_t>(block) % sysconf(_SC_PAGESIZE), growth, MADV_HUGEPAGE);
  std::free(block);
}

}  // namespace

void prepare_heap() {
#ifdef __GLIBC__
  // Batches come and go, and would otherwise give their memory back only to fault it in again.
  mallopt(M_MMAP_THRESHOLD, 4 * megabyte);
  mallopt(M_TRIM_THRESHOLD, 64 * megabyte);
  mallopt(M_TOP_PAD, growth);
#endif
  take_huge_pages();
}

// AddressSanitizer brings another heap, and would take TBB's record of the observer for a leak.
WorkerHeaps::WorkerHeaps() { observe(LLVM_ADDRESS_SANITIZER_BUILD == 0); }

void WorkerHeaps::on_scheduler_entry(bool is_worker) {
  thread_local bool prepared = false;
  if (is_worker && !std::exchange(prepared, true)) take_huge_pages();
}

}  // namespace hint::cli
