// Sets up the process's heap for streams of batches. A library must leave this to its host.
#pragma once

#include <tbb/task_scheduler_observer.h>

namespace hint::cli {

void prepare_heap();

/// Each worker thread has a heap of its own. While this lives, they are prepared too.
class WorkerHeaps : tbb::task_scheduler_observer {
 public:
  WorkerHeaps();
  ~WorkerHeaps() override { observe(false); }

 private:
  void on_scheduler_entry(bool is_worker) override;
};

}  // namespace hint::cli
