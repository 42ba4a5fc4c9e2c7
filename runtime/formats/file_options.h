// A file as a user describes it, on the command line or in Python, and the reading that this asks for.
#pragma once

#include "runtime/formats/reader.h"

namespace hint {

/// Each part is named after its flag, and may be empty.
struct FileOptions {
  std::string path, from, encoding, sequence;
  /// "_" skips a column, and "column=name" reads a named field.
  std::vector<std::string> columns, labels;
  bool text = false, cut = false;
};

/// `usual_columns` are read if the file's are not named.
ReadOptions read_options(const FileOptions& file, const std::vector<std::string>& usual_columns);

std::vector<std::string> columns_of(const ReadOptions& options);

/// Fails unless the names are distinct and include all that are `needed` by `reader`.
void check_columns(const std::vector<std::string>& columns, const std::vector<std::string>& needed,
                   const std::string& reader);

}  // namespace hint
