// Numbers distinct texts in order of first sight. Every token of every file passes through here, so a text
// of up to eight bytes, which most words are, is compared inside its slot.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace hint {

class Vocabulary {
 public:
  uint32_t intern(std::string_view text);
  std::optional<uint32_t> find(std::string_view text) const;

  /// Valid until the next `intern`.
  std::string_view operator[](size_t id) const {
    return {text_.data() + starts_[id], starts_[id + 1] - starts_[id]};
  }
  size_t size() const { return starts_.size() - 1; }
  size_t bytes() const { return text_.size(); }

 private:
  static constexpr uint32_t vacant = UINT32_MAX;
  struct Slot {
    uint64_t key = 0;
    uint32_t length = 0;
    uint32_t id = vacant;
  };

  size_t first_slot(uint64_t key) const;
  size_t slot_of(std::string_view text, uint64_t key) const;
  void grow();

  std::string text_;
  std::vector<size_t> starts_{0};
  std::vector<Slot> slots_ = std::vector<Slot>(16);
};

}  // namespace hint
