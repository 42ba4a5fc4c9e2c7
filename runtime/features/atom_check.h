// Decides an atom for one text of its source.
#pragma once

#include <functional>
#include <string_view>

#include "runtime/data/lexicon.h"
#include "runtime/program/formula.h"

namespace hint {

using AtomCheck = std::function<bool(std::string_view text)>;

/// The atom, which must outlive the result, does not look up a table. Texts are in NFC.
AtomCheck atom_check(const Atom& atom, const Lexicons& lexicons);

/// Whether a table's labels, of which none means any, allow a value of a task's column.
bool table_allows(std::span<const std::string> labels, Source::Kind kind, std::string_view value);

}  // namespace hint
