// Reads text with a sequence a line, into the column `word`.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "runtime/data/column_reader.h"

namespace hint {

using Splitter = std::vector<std::string_view> (*)(std::string_view line);

/// Splits running text roughly as treebanks do: punctuation and English clitics stand alone, and numbers,
/// abbreviations with inner dots, hyphenated words, addresses and hashtags stay whole.
std::vector<std::string_view> split_prose(std::string_view line);

/// The next batch, or nothing at the end. The echo is that of a column file with these tokens.
std::optional<Corpus> read_text(LineReader& lines, Splitter split, Echo* echo = nullptr);

}  // namespace hint
