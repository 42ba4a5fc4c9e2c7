// hint init: a spec that works at once, for the user's labelled file or for a sample.
#include <filesystem>

#include "cli/input.h"
#include "cli/terminal.h"
#include "compiler/driver/compile.h"
#include "runtime/base/files.h"
#include "runtime/base/lists.h"
#include "runtime/base/unicode.h"
#include "runtime/base/wording.h"
#include "tools/starter/starter.h"

namespace hint::cli {
namespace {

namespace fs = std::filesystem;

bool is_taken(const std::string& path) {
  std::error_code ignored;
  return fs::exists(fs::symlink_status(path, ignored));
}

void require_free(const std::string& path) {
  if (is_taken(path))
    fail("file-exists", {path}, "this exists, and will not be replaced; choose another folder with --out");
}

/// The data file as the spec names it, which is from the spec's folder.
std::string path_in_spec(const std::string& file, const std::string& folder) {
  std::error_code ignored;
  if (!fs::is_regular_file(file, ignored)) {
    fail("missing-file", {}, "{} is not a file of labelled data; to name the project's folder, use --out",
         file);
  }
  const fs::path real = fs::canonical(fs::absolute(file).parent_path()) / fs::path(file).filename();
  const std::string near =
      real.lexically_relative(fs::weakly_canonical(fs::absolute(folder.empty() ? "." : folder)));
  std::string path = file.starts_with('/') && near.starts_with("../") ? file : near;
  if (valid_utf8_prefix(path) < path.size() || nfc(path) != path)
    fail("bad-name", {file}, "a spec can name only a file whose path is UTF-8 in NFC; rename it");
  return path;
}

Survey survey_of(const std::string& file, Flags flags) {
  const std::vector<std::string> labels = std::exchange(flags.labels, {});
  ReadOptions known = read_options(file_options(flags), {"word"});
  known.format = flags.from;
  if (flags.columns.empty()) known.fields.clear();
  return survey(file, known, labels);
}

std::string shell_word(const std::string& path) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || contains(std::string_view("/._-"), c);
  };
  std::string word = path.starts_with('-') ? "./" : "";
  for (const char c : path) word += c == '\'' ? R"('\'')" : std::string{c};
  return std::ranges::all_of(path, is_plain) ? word : "'" + word + "'";
}

/// The guesses come back as the flags that would change them.
std::string summary(const Survey& found, const std::string& file, const std::string& spec) {
  const auto column = [](const FileField& field) {
    return field.column + (field.key.empty() ? "" : "=" + field.key);
  };
  return fmt::format(R"(Read {0} with --from {1} --columns {2}.
It has {3}, {4}, and {5} {6}.
Wrote {7}. Next:

  hint run {8}
  hint train {8} --system tagger -o tagger.model
  echo 'Some text.' | hint tag tagger.model --text
)",
                     file, found.options.format, join(mapped(found.options.fields, column), ","),
                     counted(found.sequences, "sentence"), counted(found.tokens, "token"),
                     found.task.kind == TaskKind::spans ? "spans of" : "the tags",
                     listing(found.task.alphabet), spec, shell_word(spec));
}

}  // namespace

int init(const Flags& flags) {
  const std::string spec = path_under(flags.out, "tagger.hint");
  require_free(spec);
  const std::string file = flags.files.empty() ? path_under(flags.out, "labelled.txt") : flags.files[0];
  if (flags.files.empty()) {
    require_free(file);
    write_atomically(file, sample_corpus());
  }
  const std::string named = path_in_spec(file, flags.out);
  const Survey found = survey_of(file, flags.files.empty() ? Flags() : flags);
  const std::string text = starter_spec(found, named);
  for (const Diagnostic& mistake : hint::compile(spec, text).diagnostics) {
    if (mistake.severity == Severity::error)
      fail("no-spec", {file}, "no spec can be made for this file with these flags: {}", mistake.message);
  }
  write_atomically(spec, text);
  if (const std::string ignore = path_under(flags.out, ".gitignore"); !is_taken(ignore))
    write_atomically(ignore, "hint-out/\n*.model\n");

  write_out(summary(found, file, spec));
  return fine;
}

}  // namespace hint::cli
