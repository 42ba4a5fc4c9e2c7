// Works on a stream of batches on all threads, and hands the results on in their order. Only a few batches
// are in flight at a time, so memory stays flat.
#pragma once

#include <tbb/concurrent_queue.h>
#include <tbb/global_control.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include <chrono>
#include <deque>
#include <functional>
#include <future>

namespace hint {

template <class Item>
class InOrder {
 public:
  /// `work` runs on any thread, and `deliver` on the caller's.
  InOrder(std::function<void(Item&)> work, std::function<void(Item&)> deliver)
      : work_(std::move(work)), deliver_(std::move(deliver)) {}
  InOrder(const InOrder&) = delete;
  /// Work is left only after a failure, and that came first, so its own failures are dropped.
  ~InOrder() { helpers_.wait(); }

  void push(Item item) {
    if (threads_ == 1) {
      work_(item);
      return deliver_(item);
    }
    Job& job = jobs_.emplace_back(Job{std::move(item)});
    std::packaged_task<void()> task([this, &job] { work_(job.item); });
    job.outcome = task.get_future();
    waiting_.push(std::move(task));
    helpers_.run([this] { work_on_next(); });
    while (!jobs_.empty() && (jobs_.size() > 3 * threads_ || jobs_.front().done())) deliver_oldest();
  }

  /// Call after the last push.
  void flush() {
    while (!jobs_.empty()) deliver_oldest();
  }

 private:
  struct Job {
    Item item;
    std::future<void> outcome;
    bool done() const { return outcome.wait_for(std::chrono::seconds(0)) == std::future_status::ready; }
  };

  bool work_on_next() {
    std::packaged_task<void()> task;
    if (!waiting_.try_pop(task)) return false;
    task();
    return true;
  }

  /// The caller helps, oldest first. Waiting on TBB would start with the newest, and so run out of items.
  void deliver_oldest() {
    Job& job = jobs_.front();
    while (!job.done() && work_on_next()) continue;
    job.outcome.get();
    deliver_(job.item);
    jobs_.pop_front();
  }

  std::function<void(Item&)> work_, deliver_;
  size_t threads_ =
      std::min<size_t>(tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism),
                       tbb::this_task_arena::max_concurrency());
  std::deque<Job> jobs_;
  tbb::concurrent_queue<std::packaged_task<void()>> waiting_;
  tbb::task_group helpers_;
};

}  // namespace hint
