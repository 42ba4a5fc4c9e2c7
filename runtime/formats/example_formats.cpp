#include "runtime/formats/example_formats.h"

#include <llvm/ADT/StringExtras.h>

#include <pugixml.hpp>

#include "runtime/base/lists.h"
#include "runtime/base/unicode.h"
#include "runtime/base/wording.h"
#include "runtime/formats/records.h"

namespace hint {
namespace {

std::string trimmed(llvm::StringRef text) { return text.trim().str(); }

/// Calls `visit` with each run of lines that are not blank, and the number of its first.
template <class Visit>
void for_each_block(LineReader& lines, Visit visit) {
  Texts block;
  for (bool more = true; more;) {
    const auto line = lines.next();
    more = line.has_value();
    if (more && !trimmed(*line).empty()) {
      block.emplace_back(*line);
    } else if (!block.empty()) {
      visit(block, lines.line() + (more ? 0 : 1) - block.size());
      block.clear();
    }
  }
}

/// A token of a field cannot hold a space.
void add_token(std::string& field, std::string token) {
  std::ranges::replace(token, ' ', '_');
  field += (field.empty() ? "" : " ") + token;
}

std::string inner_text(const pugi::xml_node& node) {
  std::string text;
  for (const pugi::xpath_node& part : node.select_nodes(".//text()")) text += part.node().value();
  std::ranges::replace(text, '\n', ' ');
  return text;
}

Texts split_at_tabs(llvm::StringRef row) {
  llvm::SmallVector<llvm::StringRef> cells;
  row.split(cells, '\t');
  return mapped(cells, trimmed);
}

}  // namespace

ExampleFormat xml_format(std::string element, std::vector<std::string> sources) {
  return [element = std::move(element), sources = std::move(sources)](LineReader& lines,
                                                                      const ExampleSink& sink) {
    std::string text;
    std::vector<ptrdiff_t> starts;
    while (const auto line = lines.next()) {
      starts.push_back(static_cast<ptrdiff_t>(text.size()));
      text.append(*line) += '\n';
    }
    const auto line_of = [&](ptrdiff_t offset) {
      return static_cast<size_t>(std::ranges::upper_bound(starts, offset) - starts.begin());
    };
    pugi::xml_document document;
    const auto parsed = document.load_buffer(
        text.data(), text.size(), pugi::parse_default | pugi::parse_ws_pcdata, pugi::encoding_utf8);
    if (!parsed)
      fail("bad-xml", {lines.name(), line_of(parsed.offset)}, "this is not well-formed XML: {}",
           lower(parsed.description()));
    for (const pugi::xpath_node& found : document.select_nodes("//*")) {
      const pugi::xml_node node = found.node();
      if (node.name() != element) continue;
      const size_t line = line_of(node.offset_debug());
      const auto field = [&](const std::string& name) {
        const pugi::xml_attribute attribute = node.attribute(name.c_str());
        if (!attribute && !node.child(name.c_str()))
          fail("bad-xml", {lines.name(), line}, "this <{}> has no attribute or element called {}", element,
               name);
        const std::string value =
            trimmed(attribute ? attribute.value() : inner_text(node.child(name.c_str())));
        if (valid_utf8_prefix(value) < value.size())
          fail("bad-xml", {lines.name(), line}, "{} refers to a character that does not exist", name);
        return value;
      };
      sink(mapped(sources, field), line);
    }
  };
}

ExampleFormat block_format(std::vector<std::string> keys) {
  return [keys = std::move(keys)](LineReader& lines, const ExampleSink& sink) {
    for_each_block(lines, [&](const Texts& block, size_t line) {
      const auto field = [&](const std::string& key) {
        for (const std::string& row : block) {
          if (const auto [name, value] = llvm::StringRef(row).split(':'); name.trim() == key)
            return trimmed(value);
        }
        fail("missing-column", {lines.name(), line}, "this block has no line that starts with `{}:`", key);
      };
      sink(mapped(keys, field), line);
    });
  };
}

ExampleFormat aligned_rows_format() {
  return [](LineReader& lines, const ExampleSink& sink) {
    for_each_block(lines, [&](const Texts& block, size_t line) {
      std::vector<Texts> rows;
      for (const std::string& row : block) {
        if (Texts cells = split_at_tabs(trimmed(row)); cells.size() > 1 && !row.starts_with('#'))
          rows.push_back(std::move(cells));
      }
      if (rows.size() != 2 || rows[0].size() != rows[1].size() || contains(rows[0], "") ||
          contains(rows[1], "")) {
        fail("bad-alignment", {lines.name(), line},
             "an alignment is two rows of equal length, each a name and then its segments or `-`, between "
             "tabs");
      }
      Texts fields(3);
      std::array<size_t, 2> seen{};
      for (size_t c = 1; c < rows[0].size(); ++c) {
        if (rows[0][c] != "-" && rows[1][c] != "-")
          add_token(fields[2], fmt::format("{}-{}", seen[0], seen[1]));
        for (size_t r = 0; r < 2; ++r) {
          if (rows[r][c] == "-") continue;
          add_token(fields[r], rows[r][c]);
          ++seen[r];
        }
      }
      sink(fields, line);
    });
  };
}

ExampleFormat tree_format(size_t longest) {
  return [longest](LineReader& lines, const ExampleSink& sink) {
    const ReadOptions options{.fields = {{"word"}, {"lemma"}, {"upos"}, {"xpos"}, {"head"}}};
    const RecordSource sentences = conllu_records(lines, options);
    while (const std::optional<FileRecord> sentence = sentences()) {
      const Texts& heads = sentence->columns.back().second;
      Texts fields(options.fields.size());
      for (size_t w = 0; w < heads.size(); ++w) {
        size_t head = 0;
        if (!llvm::to_integer(heads[w], head, 10) || head > heads.size()) {
          fail("bad-tree", {lines.name(), sentence->line},
               "this sentence has {}, but the head of word {} is {}", counted(heads.size(), "word"), w + 1,
               excerpt(heads[w]));
        }
        for (size_t f = 0; f + 1 < fields.size(); ++f) {
          const std::string& cell = sentence->columns[f].second[w];
          add_token(fields[f], cell.empty() ? "_" : cell);
        }
        add_token(fields.back(), head == 0 ? std::to_string(w) : fmt::format("{}-{}", head - 1, w));
      }
      if (heads.size() <= longest) sink(fields, sentence->line);
    }
  };
}

}  // namespace hint
