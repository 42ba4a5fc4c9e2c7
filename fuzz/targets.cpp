// libFuzzer targets; HINT_FUZZ names the one to run. Whatever the bytes, each may end only well or with an
// Error.
#include <llvm/Support/Endian.h>
#include <llvm/Support/xxhash.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>

#include "compiler/driver/compile.h"
#include "compiler/sema/crfpp.h"
#include "runtime/base/lists.h"
#include "runtime/base/unicode.h"
#include "runtime/data/lexicon_files.h"
#include "runtime/data/tokeniser.h"
#include "runtime/formats/example_formats.h"
#include "runtime/formats/writer.h"
#include "runtime/model/model_file.h"
#include "runtime/model/tagger.h"

namespace hint {
namespace {

using Bytes = std::string_view;

/// A file in memory with these bytes.
std::string file_of(Bytes bytes) {
  static const int descriptor = memfd_create("input", 0);
  if (ftruncate(descriptor, 0) != 0 || pwrite(descriptor, bytes.data(), bytes.size(), 0) < 0) std::abort();
  return fmt::format("/proc/self/fd/{}", descriptor);
}

template <class Work>
void attempt(Work work) {
  try {
    work();
  } catch (const Error&) {
  }
}

void spec(Bytes bytes) { compile("fuzz.hint", bytes); }

/// The checksum is made right, as by someone who alters a model on purpose.
void model(Bytes bytes) {
  std::string file(bytes);
  file.resize(bytes.size() + 8);
  llvm::support::endian::write64le(&file[bytes.size()], llvm::xxHash64(bytes));
  const Model loaded = decode_model(file, "fuzz.model");
  if (loaded.structure) return;
  if (loaded.tokeniser) Tokeniser(*loaded.tokeniser).sentences("Dr. Ada's ship.");
  Corpus corpus = make_sequence(mapped(loaded.inputs, [](const std::string& name) {
    return std::pair(name, std::vector<std::string>{"Ada", "O", "Port"});
  }));
  Tagger(loaded).tag(corpus, {.nbest = 2, .marginals = true});
}

/// Reads with and without a task, and writes in a format that the length picks.
void corpus(Bytes bytes, const std::string& format) {
  const std::string path = file_of(bytes);
  const Task entity{"entity", TaskKind::spans};
  attempt([&] {
    gather(read_files(
        {path}, {.format = format,
                 .fields = {{"word"}, {format == "text" ? "_" : "entity", format == "conllu" ? "NE" : ""}},
                 .tasks = {entity},
                 .marks = {"?", "|"},
                 .cut = true}));
  });
  Reader reader(path, {.format = format,
                       .fields = {{"word"}},
                       .all_fields = true,
                       .tokeniser = TokenRules{{"a\\."}, {"-"}, {"\\."}},
                       .fit = ColumnLayout::Fit::first,
                       .keep_source = true});
  const std::vector<std::string> formats = writable_formats();
  Writer writer(formats[bytes.size() % formats.size()]);
  while (std::optional<Batch> batch = reader.next()) {
    writer.write(*batch,
                 mapped(batch->corpus.columns, [](const Column& column) { return FileField{column.name}; }));
  }
}

void lexicons(Bytes bytes) {
  const std::string path = file_of(bytes);
  for (const auto read : {read_list, read_table, read_clusters}) {
    Lexicon lexicon(Casing::nearest);
    LineReader lines(path);
    attempt([&] { read(lines, lexicon); });
  }
  LineReader lines(path);
  attempt([&] { read_vectors(lines, Casing::ignore, 1000); });
  read_crfpp(bytes, path, {Attribute{{Source::Kind::input, "word"}}, std::nullopt});
}

void examples(Bytes bytes) {
  const std::string path = file_of(bytes);
  for (const ExampleFormat& format : {table_format({"a", "b"}, false, 0), xml_format("pair", {"t", "h"}),
                                      block_format({"a", "b"}), aligned_rows_format(), tree_format(50)}) {
    LineReader lines(path);
    attempt([&] { format(lines, [](const std::vector<std::string>&, size_t) {}); });
  }
}

std::function<void(Bytes)> chosen_target() {
  const char* variable = std::getenv("HINT_FUZZ");
  const std::string name = variable != nullptr ? variable : "";
  if (contains(readable_formats(), name)) return [name](Bytes bytes) { corpus(bytes, name); };
  return std::map<std::string, void (*)(Bytes)>{
      {"spec", spec}, {"model", model}, {"lexicons", lexicons}, {"examples", examples}}
      .at(name);
}

}  // namespace
}  // namespace hint

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer calls it by this name.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const auto target = hint::chosen_target();
  hint::attempt([&] { target({reinterpret_cast<const char*>(data), size}); });
  return 0;
}
