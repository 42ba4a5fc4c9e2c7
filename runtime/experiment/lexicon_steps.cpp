// The steps that yield lexicons and tables.
#include "runtime/base/lists.h"
#include "runtime/data/lexicon_files.h"
#include "runtime/data/word_tables.h"
#include "runtime/experiment/step_inputs.h"
#include "runtime/features/label_table.h"
#include "runtime/learners/word_vectors.h"
#include "runtime/model/lexicon_bytes.h"

namespace hint {
namespace {

StepValue shared(Lexicon lexicon) { return std::make_shared<const Lexicon>(std::move(lexicon)); }

Casing casing(const Inputs& in) {
  return in.text("case") == "ignore"    ? Casing::ignore
         : in.text("case") == "nearest" ? Casing::nearest
                                        : Casing::exact;
}

template <void (*read)(LineReader&, Lexicon&)>
StepValue file_step(const Inputs& in) {
  Lexicon lexicon(casing(in));
  for (const std::string& path : in.files) {
    LineReader lines(path, in.text("encoding"));
    read(lines, lexicon);
  }
  return shared(std::move(lexicon));
}

StepValue words_step(const Inputs& in) {
  Lexicon lexicon(casing(in));
  for (const std::string& entry : in.arguments.get<Texts>("entries")) lexicon.add(entry);
  return shared(std::move(lexicon));
}

StepValue seen_step(const Inputs& in) {
  Lexicon table(casing(in));
  add_labels_seen(table, in.data(), in.arguments.get<Attribute>("key"),
                  in.arguments.get<std::vector<Task>>("task")[0], in.arguments.count_of("min_count"));
  return shared(std::move(table));
}

/// For the tables that take seconds to make.
template <Lexicon (*make)(const Inputs&)>
StepValue cached_step(const Inputs& in) {
  return shared(decode_lexicon(in.cached_bytes([&] {
    in.observer.progress("working", 0);
    return encode_lexicon(make(in));
  })));
}

Lexicon vectors(const Inputs& in) {
  const size_t words = in.arguments.count_of("words");
  if (in.files.empty())
    return induce_vectors(in.data(),
                          {in.arguments.count_of("dimensions"), words, in.arguments.count_of("seed")});
  if (in.files.size() > 1)
    fail("bad-vectors", {}, "vectors come from one file, but this names {}", in.files.size());
  LineReader lines(in.files[0], in.text("encoding"));
  return read_vectors(lines, casing(in), words);
}

Lexicon classes(const Inputs& in) {
  const auto sizes = mapped(in.arguments.get<Texts>("sizes"),
                            [](const std::string& size) { return size_t{std::stoul(size)}; });
  return induce_classes(in.lexicon("vectors"), sizes, in.arguments.count_of("seed"));
}

Lexicon capitals(const Inputs& in) { return capitalisation(in.data()); }

}  // namespace

Operations lexicon_steps() {
  return {
      {"words", words_step},
      {"file", file_step<read_list>},
      {"table", file_step<read_table>},
      {"brown", file_step<read_clusters>},
      {"seen", seen_step},
      {"vectors", stored(cached_step<vectors>)},
      {"classes", stored(cached_step<classes>)},
      {"capitals", stored(cached_step<capitals>)},
      {"parts", [](const Inputs& in) { return shared(phrase_parts(in.lexicon("of"))); }},
  };
}

}  // namespace hint
