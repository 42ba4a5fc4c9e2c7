// What an editor asks about a place in a spec. Each answer is in the protocol's JSON, and null if there is
// none.
#pragma once

#include "compiler/sema/symbols.h"
#include "tools/editor/protocol.h"

namespace hint::lsp {

struct Question {
  const std::string& path;
  const std::string& text;
  uint32_t offset = 0;
  const Unsaved& unsaved;
};

/// A spec and its imports, parsed but not evaluated.
struct Outline {
  Outline(const Question& question, std::string_view text)
      : modules(sources, question.unsaved), cursor{1, question.offset, question.offset} {
    modules.add(question.path, text);
  }

  Sources sources;
  Modules modules;
  Symbols symbols{modules};
  Range cursor;
};

Json hover(const Question& question);
Json definition(const Question& question);
Json completion(const Question& question);

/// "name(a, b)", or nothing if no function of that name is built in.
std::optional<std::string> builtin_signature(const std::string& name);

/// Whether a name may hold this byte.
bool is_name_byte(char c);

}  // namespace hint::lsp
