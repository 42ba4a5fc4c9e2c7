#include "runtime/model/folds.h"

#include <algorithm>
#include <array>
#include <bit>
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
constexpr size_t most_direct_entries = size_t{1} << 20U;

/// Passes `use` each token with the types of its cells, side by side in one number.
template <size_t count, class Use>
void pack_each(const Extractor& extractor, std::span<const Cell> cells, unsigned bits, Use use) {
  std::array<const uint32_t*, count> types{};
  for (size_t c = 0; c < count; ++c) types[c] = extractor.types(cells[c]);
  const std::span<const uint32_t> positions = extractor.positions();
  for (size_t t = 0; t < positions.size(); ++t) {
    uint64_t key = 0;
#pragma GCC unroll 3
    for (const uint32_t* type_at : types) key = key << bits | type_at[positions[t]];
    use(t, key);
  }
}

template <class Use>
void pack_types(const Extractor& extractor, std::span<const Cell> cells, unsigned bits, Use use) {
  constexpr std::array by_count{pack_each<0, Use>, pack_each<1, Use>, pack_each<2, Use>,
                                pack_each<most_cells, Use>};
  by_count[cells.size()](extractor, cells, bits, use);
}

}  // namespace

Folds::Folds(const Stage& stage, Extractor& extractor)
    : stage_(stage), extractor_(extractor), stride_(stage.layout().stride()) {
  std::vector<size_t> plans(extractor.plans());
  std::iota(plans.begin(), plans.end(), 0);
  std::ranges::stable_sort(plans, std::greater(), [&](size_t plan) { return extractor.cells(plan).size(); });
  for (const size_t plan : plans) place(plan);
  for (Fold& fold : folds_) share_table(fold);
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

void Folds::share_table(Fold& fold) {
  const auto shifted = [&](Cell cell) { return Cell{cell.track, cell.offset - fold.cells[0].offset}; };
  const std::vector<Cell> shape = mapped(fold.cells, shifted);
  fold.table = std::ranges::find(tables_, shape, &Table::shape) - tables_.begin();
  if (fold.table == tables_.size()) tables_.push_back({shape});
  fold.column = tables_[fold.table].folds++;
}

void Folds::forget() {
  matrix_.assign(stride_, 0);
  for (Table& table : tables_) {
    table.slot_of_key = {};
    table.rows.assign(table.bits > 0 ? table.folds << (table.bits * table.shape.size()) : 0, unseen);
  }
}

void Folds::read(bool afresh, size_t tokens) {
  const bool large = tokens > 10'000;
  // Address space only; it saves copying the rows as they grow.
  if (large) matrix_.reserve(most_floats + most_floats / 8);
  for (Table& table : tables_) {
    if (table.shape.size() < 2) continue;
    const Cell widest =
        std::ranges::max(table.shape, {}, [&](Cell cell) { return extractor_.type_count(cell); });
    const size_t types = extractor_.type_count(widest);
    if (types >> cell_bits != 0)
      fail("too-large", {}, "{} has over two million different values", to_text(extractor_.source(widest)));
    const auto needed = std::max(table.bits, static_cast<unsigned>(std::bit_width(types)));
    const bool fits = table.folds << std::min<size_t>(needed * table.shape.size(), 32) <= most_direct_entries;
    const unsigned bits = fits && (large || table.bits > 0) ? needed : 0;
    afresh = std::exchange(table.bits, bits) != bits || afresh;
  }
  if (afresh) forget();
}

/// Where each token's row stands in the fold's table.
void Folds::find_entries(const Fold& fold) {
  Table& table = tables_[fold.table];
  const size_t tokens = extractor_.positions().size();
  uint32_t* entries = room(entries_, tokens);
  if (fold.cells.size() == 1) table.rows.resize(extractor_.type_count(fold.cells[0]) * table.folds, unseen);
  if (fold.cells.size() == 1 || table.bits > 0) {
    const auto enter = [entries, rows = table.rows.data(), folds = table.folds, column = fold.column](
                           size_t t, uint64_t key) {
      entries[t] = static_cast<uint32_t>(key * folds + column);
      __builtin_prefetch(rows + key * folds + column);
    };
    return pack_types(extractor_, fold.cells, table.bits, enter);
  }
  uint64_t* keys = room(keys_, tokens);
  pack_types(extractor_, fold.cells, cell_bits,
             [&](size_t t, uint64_t key) { table.slot_of_key.prefetch(keys[t] = scramble(key)); });
  const auto add_slot = [&] {
    table.rows.resize(table.rows.size() + table.folds, unseen);
    return static_cast<uint32_t>(table.rows.size() - table.folds);
  };
  for (size_t t = 0; t < tokens; ++t)
    entries[t] = table.slot_of_key.find_or_add(keys[t], add_slot) + static_cast<uint32_t>(fold.column);
}

void Folds::sum_new_rows(const Fold& fold, std::span<const uint32_t> tokens) {
  std::vector<uint32_t>& table = tables_[fold.table].rows;
  new_entries_.clear();
  new_positions_.clear();
  for (const uint32_t t : tokens) {
    // A key has row 0 until a feature fires.
    if (std::exchange(table[entries_[t]], 0) == 0) continue;
    new_entries_.push_back(entries_[t]);
    new_positions_.push_back(extractor_.positions()[t]);
  }
  hits_.clear();
  for (const size_t plan : fold.plans) append(hits_, extractor_.fire(plan, new_positions_));
  auto rows = static_cast<uint32_t>(matrix_.size() / stride_);
  for (Hit& hit : hits_) {
    uint32_t& row = table[new_entries_[hit.place]];
    hit.place = row = row != 0 ? row : rows++;
  }
  matrix_.resize(rows * stride_);
  stage_.add_weights(hits_, matrix_.data());
}

kernels::RowLists Folds::rows() {
  const auto is_full = [](const Table& table) { return table.rows.size() > most_floats; };
  if (matrix_.size() > most_floats || std::ranges::any_of(tables_, is_full)) forget();
  const size_t tokens = extractor_.positions().size();
  const size_t width = folds_.size();
  uint32_t* const rows = room(rows_, tokens * width);
  uint32_t* const missing = room(unseen_, tokens);
  for (size_t f = 0; f < width; ++f) {
    find_entries(folds_[f]);
    const uint32_t* entries = entries_.data();
    const uint32_t* table = tables_[folds_[f].table].rows.data();
    size_t count = 0;
    // Nobody can predict which keys are new, so this has no branch.
    for (uint32_t t = 0; t < tokens; ++t) {
      missing[count] = t;
      count += (rows[t * width + f] = table[entries[t]]) == unseen ? 1 : 0;
    }
    if (count > 0) sum_new_rows(folds_[f], {missing, count});
    for (const uint32_t t : std::span(missing, count)) rows[t * width + f] = table[entries[t]];
  }
  return {.ids = rows, .width = width};
}

}  // namespace hint
