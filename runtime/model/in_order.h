// Works on a stream of batches on all threads, and hands the results on in their order. Only a few batches
// are in flight at a time, so memory stays flat.
#pragma once

#include <tbb/global_control.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include <deque>
#include <functional>

namespace hint {

template <class Item>
class InOrder {
 public:
  /// `work` runs on any thread, and `deliver` on the caller's.
  InOrder(std::function<void(Item&)> work, std::function<void(Item&)> deliver)
      : work_(std::move(work)), deliver_(std::move(deliver)) {}

  void push(Item item) {
    Item& queued = items_.emplace_back(std::move(item));
    if (threads_ == 1) {
      work_(queued);
    } else {
      group_.run([this, &queued] { work_(queued); });
    }
    if (threads_ == 1 || items_.size() >= 4 * threads_) flush();
  }

  /// Call after the last push.
  void flush() {
    if (threads_ > 1) group_.wait();
    for (Item& item : items_) deliver_(item);
    items_.clear();
  }

 private:
  std::function<void(Item&)> work_, deliver_;
  size_t threads_ =
      std::min<size_t>(tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism),
                       tbb::this_task_arena::max_concurrency());
  std::deque<Item> items_;
  tbb::task_group group_;
};

}  // namespace hint
