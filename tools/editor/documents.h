// The specs that an editor has open, and what is wrong with them.
#pragma once

#include "compiler/sema/modules.h"
#include "tools/editor/protocol.h"

namespace hint::lsp {

struct Document {
  /// For one that is no file, a name in the working folder.
  std::string path;
  /// As the editor has it, and with plain line ends.
  std::string original, text;
  Json version;
};

class Documents {
 public:
  void set(const std::string& uri, std::string text, Json version);
  void close(const std::string& uri);
  /// Null if it is not open.
  const Document* find(const std::string& uri) const;

  Unsaved unsaved() const;
  /// The URI under which the editor has a file open, since it may spell one in its own way; else `uri`.
  std::string editors_uri(const std::string& uri) const;

  /// Compiles them all. Gives the parameters of a `publishDiagnostics` for each, for every import with
  /// mistakes, and for every file that had some the last time.
  std::vector<Json> check();

 private:
  void check(const std::string& uri, const Document& document, std::map<std::string, Json>& found) const;

  std::map<std::string, Document> open_;
  std::vector<std::string> faulty_;
};

}  // namespace hint::lsp
