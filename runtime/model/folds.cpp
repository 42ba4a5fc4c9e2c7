#include "runtime/model/folds.h"

#include <algorithm>
#include <numeric>

#include "runtime/base/diagnostic.h"
#include "runtime/base/lists.h"

namespace hint {
namespace {

using Cell = Extractor::Cell;

constexpr uint32_t unseen = UINT32_MAX;
constexpr size_t most_cells = 3;
constexpr unsigned cell_bits = 21;
constexpr size_t most_floats = size_t{12} << 20U;

}  // namespace

Folds::Folds(const Stage& stage, Extractor& extractor)
    : stage_(stage), extractor_(extractor), stride_(stage.layout().stride()) {
  std::vector<size_t> plans(extractor.plans());
  std::iota(plans.begin(), plans.end(), 0);
  std::ranges::stable_sort(plans, std::greater(), [&](size_t plan) { return extractor.cells(plan).size(); });
  for (const size_t plan : plans) place(plan);
  forget();
}

void Folds::place(size_t plan) {
  const std::vector<Cell>& cells = extractor_.cells(plan);
  const auto is_word = [&](Cell cell) { return extractor_.source(cell).name == "word"; };
  if (cells.size() > most_cells || (cells.size() > 1 && std::ranges::any_of(cells, is_word)))
    return loose_.push_back(plan);
  const auto covering = std::ranges::find_if(folds_, [&](const Fold& fold) {
    return std::ranges::all_of(cells, [&](Cell cell) { return contains(fold.cells, cell); });
  });
  (covering != folds_.end() ? *covering : folds_.emplace_back(Fold{cells})).plans.push_back(plan);
}

void Folds::forget() {
  matrix_.assign(stride_, 0);
  for (Fold& fold : folds_) {
    fold.slot_of_key = {};
    fold.row_of_slot.clear();
  }
}

void Folds::read(bool afresh, size_t tokens) {
  if (afresh) forget();
  // Address space only; it saves copying the rows as they grow.
  if (tokens > 10'000) matrix_.reserve(most_floats + most_floats / 8);
  for (const Fold& fold : folds_) {
    for (const Cell cell : fold.cells) {
      if (fold.cells.size() > 1 && extractor_.type_count(cell) >> cell_bits != 0)
        fail("too-large", {}, "{} has over two million different values", to_text(extractor_.source(cell)));
    }
  }
}

void Folds::find_slots(Fold& fold) {
  const std::span<const uint32_t> positions = extractor_.positions();
  uint32_t* slots = room(slots_, positions.size());
  if (fold.cells.size() == 1) {
    const uint32_t* types = extractor_.types(fold.cells[0]);
    fold.row_of_slot.resize(extractor_.type_count(fold.cells[0]), unseen);
    for (size_t t = 0; t < positions.size(); ++t)
      __builtin_prefetch(&fold.row_of_slot[slots[t] = types[positions[t]]]);
    return;
  }
  keys_.assign(positions.size(), 0);
  uint64_t* keys = keys_.data();
  for (const Cell cell : fold.cells) {
    const uint32_t* types = extractor_.types(cell);
    for (size_t t = 0; t < positions.size(); ++t) keys[t] = keys[t] << cell_bits | types[positions[t]];
  }
  for (size_t t = 0; t < positions.size(); ++t) fold.slot_of_key.prefetch(keys[t] = scramble(keys[t]));
  for (size_t t = 0; t < positions.size(); ++t) {
    slots[t] = fold.slot_of_key.find_or_add(keys[t], [&] {
      fold.row_of_slot.push_back(unseen);
      return static_cast<uint32_t>(fold.row_of_slot.size() - 1);
    });
  }
}

void Folds::sum_new_rows(Fold& fold) {
  const std::span<const uint32_t> positions = extractor_.positions();
  uint32_t* row_of_slot = fold.row_of_slot.data();
  uint32_t* new_slots = room(new_slots_, positions.size());
  uint32_t* new_positions = room(new_positions_, positions.size());
  size_t count = 0;
  // Nobody can predict which keys are new, so this has no branch. A new key has row 0 until a feature fires.
  for (size_t t = 0; t < positions.size(); ++t) {
    uint32_t& row = row_of_slot[new_slots[count] = slots_[t]];
    new_positions[count] = positions[t];
    const uint32_t is_new = row == unseen ? 1 : 0;
    count += is_new;
    row += is_new;
  }
  if (count == 0) return;
  hits_.clear();
  for (const size_t plan : fold.plans) append(hits_, extractor_.fire(plan, {new_positions, count}));
  auto rows = static_cast<uint32_t>(matrix_.size() / stride_);
  for (Hit& hit : hits_) {
    uint32_t& row = row_of_slot[new_slots[hit.place]];
    hit.place = row = row != 0 ? row : rows++;
  }
  matrix_.resize(rows * stride_);
  stage_.add_weights(hits_, matrix_.data());
}

kernels::RowLists Folds::rows() {
  if (matrix_.size() > most_floats) forget();
  const size_t tokens = extractor_.positions().size();
  const size_t width = folds_.size();
  uint32_t* rows = room(rows_, tokens * width);
  for (size_t f = 0; f < width; ++f) {
    find_slots(folds_[f]);
    sum_new_rows(folds_[f]);
    for (size_t t = 0; t < tokens; ++t) rows[t * width + f] = folds_[f].row_of_slot[slots_[t]];
  }
  return {.ids = rows, .width = width};
}

}  // namespace hint
