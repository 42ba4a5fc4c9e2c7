// A tagged batch as a column file.
#include <algorithm>
#include <cstring>

#include "runtime/base/lists.h"
#include "runtime/formats/writer.h"
#include "runtime/tagging/outputs.h"

namespace hint {
namespace {

/// The columns after a token's label: the runners-up, then the label's probability.
void append_details(std::string& text, char separator, const LabelSet& labels, const Prediction& prediction,
                    size_t t, const Request& shown) {
  for (size_t k = 1; k < shown.nbest; ++k) {
    text.append(1, separator)
        .append(k < prediction.nbest.size() ? labels.text(prediction.nbest[k].labels[t]) : "_");
  }
  if (shown.marginals)
    text += fmt::format("{}{:.6f}", separator,
                        value_marginals(labels, prediction, t)[labels.value(prediction.labels[t])]);
}

/// Copies a text that is nearly always short, and may write up to `block` bytes more. `readable` is where the
/// memory that it lies in ends. A copy of one fixed size needs no branch, and no call.
constexpr size_t block = 32;
char* copy_short(char* out, const char* begin, const char* end, const char* readable) {
  if (end - begin > ptrdiff_t{block} || readable - begin < ptrdiff_t{block})
    return std::copy(begin, end, out);
  std::memcpy(out, begin, block);
  return out + (end - begin);
}

/// The usual output, with one label after each line.
std::string with_labels(const Echo& echo, const Column& column) {
  const size_t of_marker = column.vocabulary->size();
  std::string endings;
  std::vector<size_t> starts{0};
  size_t longest = 0;
  for (size_t id = 0; id <= of_marker; ++id) {
    starts.push_back(
        endings.append(1, echo.separator).append(id < of_marker ? (*column.vocabulary)[id] : "O").size());
    longest = std::max(longest, starts[id + 1] - starts[id]);
  }
  const char* const ending = endings.append(block, ' ').data();
  const char* const first = echo.text.data();
  const char* const last = first + echo.text.size();
  std::string text(echo.text.size() + longest * echo.rows.size() + block, '\0');
  char* out = text.data();
  const char* in = first;
  const uint32_t* label = column.values.data();
  for (const Echo::Row& row : echo.rows) {
    const size_t id = row.is_token ? *label++ : of_marker;
    out = copy_short(out, std::exchange(in, first + row.end), first + row.end, last);
    out = copy_short(out, ending + starts[id], ending + starts[id + 1], ending + endings.size());
  }
  text.resize(out - text.data());
  return std::move(text.append(in, last));
}

}  // namespace

Echo echo_of(const Corpus& corpus) {
  Echo echo{.separator = '\t'};
  for (const Sequence& sequence : corpus.sequences) {
    for (size_t t = sequence.begin; t < sequence.end; ++t) {
      for (const Column& column : corpus.columns) {
        require_writable(column.text(t), "\t\r\n", "a column file");
        echo.text.append(&column != corpus.columns.data() ? "\t" : "").append(column.text(t));
      }
      echo.rows.push_back({echo.text.size()});
      echo.text += '\n';
    }
    echo.text += '\n';
  }
  return echo;
}

std::string conll_text(const Model& model, const TaggedBatch& batch, const Request& shown) {
  const Echo& echo = batch.echo;
  const auto columns =
      mapped(model.stages, [&](const auto& stage) { return &batch.corpus.column(stage->name()); });
  const bool detailed = shown.marginals || shown.nbest > 1;
  const size_t added = std::ranges::count(model.stages, false, &Stage::hidden) *
                       (std::max<size_t>(shown.nbest, 1) + (shown.marginals ? 1 : 0));
  if (!detailed && added == 1 && !model.stages.back()->hidden) return with_labels(echo, *columns.back());
  std::string text;
  text.reserve(echo.text.size() + 12 * echo.rows.size());
  size_t copied = 0;
  size_t token = 0;
  size_t s = 0;
  for (const Echo::Row& row : echo.rows) {
    text.append(echo.text, copied, row.end - copied);
    copied = row.end;
    for (size_t c = 0; !row.is_token && c < added; ++c) text.append(1, echo.separator).push_back('O');
    if (!row.is_token) continue;
    if (token == batch.corpus.sequences[s].end) ++s;
    for (size_t c = 0; c < columns.size(); ++c) {
      if (model.stages[c]->hidden) continue;
      text += echo.separator;
      text += columns[c]->text(token);
      if (detailed)
        append_details(text, echo.separator, model.stages[c]->labels, batch.results[c].predictions[s],
                       token - batch.corpus.sequences[s].begin, shown);
    }
    ++token;
  }
  return text.append(echo.text, copied);
}

}  // namespace hint
