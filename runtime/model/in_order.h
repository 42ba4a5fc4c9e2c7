// Works on a stream of batches on all threads, and hands the results on in their order. Only a few batches
// are in flight at a time, so memory stays flat.
#pragma once

#include <tbb/global_control.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include <atomic>
#include <deque>
#include <functional>

namespace hint {

template <class Item>
class InOrder {
 public:
  /// `work` runs on any thread, and `deliver` on the caller's.
  InOrder(std::function<void(Item&)> work, std::function<void(Item&)> deliver)
      : work_(std::move(work)), deliver_(std::move(deliver)) {}
  InOrder(const InOrder&) = delete;
  /// Work is left only after a failure, and that came first, so its own failures are dropped.
  ~InOrder() {
    for (Job& job : jobs_) job.group.wait();
  }

  void push(Item item) {
    if (threads_ == 1) {
      work_(item);
      return deliver_(item);
    }
    Job& job = jobs_.emplace_back(std::move(item));
    job.group.run([this, &job] {
      try {
        work_(job.item);
      } catch (...) {
        job.failure = std::current_exception();
      }
      job.done = true;
    });
    while (!jobs_.empty() && (jobs_.size() > 2 * threads_ || jobs_.front().done)) deliver_oldest();
  }

  /// Call after the last push.
  void flush() {
    while (!jobs_.empty()) deliver_oldest();
  }

 private:
  struct Job {
    explicit Job(Item item) : item(std::move(item)) {}
    Item item;
    std::exception_ptr failure;
    std::atomic<bool> done = false;
    tbb::task_group group;
  };

  /// While it waits, the caller works on later items.
  void deliver_oldest() {
    Job& job = jobs_.front();
    job.group.wait();
    if (job.failure) std::rethrow_exception(job.failure);
    deliver_(job.item);
    jobs_.pop_front();
  }

  std::function<void(Item&)> work_, deliver_;
  size_t threads_ =
      std::min<size_t>(tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism),
                       tbb::this_task_arena::max_concurrency());
  std::deque<Job> jobs_;
};

}  // namespace hint
