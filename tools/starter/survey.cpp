#include "tools/starter/survey.h"

#include <llvm/ADT/StringExtras.h>
#include <re2/re2.h>

#include <set>

#include "runtime/base/lists.h"
#include "runtime/base/unicode.h"
#include "runtime/base/wording.h"
#include "runtime/data/spans.h"

namespace hint {
namespace {

/// The extension decides, unless it says nothing.
std::string guess_format(const std::string& path, const std::string& encoding) {
  if (format_of(path) != "conll") return format_of(path);
  std::string start;
  LineReader lines(path, encoding);
  for (std::optional<std::string_view> line; start.size() < 20'000 && (line = lines.next());)
    start.append(*line).push_back('\n');
  // A row near the top that has a usual name for words and one for labels.
  const auto header = [](const char* gap) {
    return fmt::format(
        R"((?i)\A(?:.*\n){{0,8}}(?:.*{0})?(?:{1}{0}(?:.*{0})?{2}|{2}{0}(?:.*{0})?{1})(?:{0}|\n))", gap,
        R"([" ]*(?:word|token)s?[" ]*)",
        R"([" ]*(?:tag|label|ner|[ux]?pos|entity|chunk)s?(?:[_ ]\w+)?[" ]*)");
  };
  const std::vector<std::pair<const char*, std::string>> signs{
      {"jsonl", R"(\A\s*(?:\[\s*)*(?:\{\s*"[^"\n]*"\s*:|\[\s*".*"\s*,\s*\{))"},
      {"conllu", R"((?m)^1(?:\t[^\t\n]+){9}\n2(?:-\d+)?\t)"},
      {"tsv", header("\t")},
      {"csv", header("[,;]")},
      // Among rows that end in span tags, markup is only a token.
      {"conll", R"((?:.*[ \t](?:O|[BI]-\S+)[ \t]*\n){2})"},
      {"inline", R"(<\pL[^<>\n]*>[^<>\n]+<(?:/\pL[^<>\n]*|END)>)"}};
  for (const auto& [format, sign] : signs) {
    if (RE2::PartialMatch(start, sign)) return format;
  }
  return "conll";
}

Corpus read_whole(const std::string& path, const ReadOptions& options) {
  CorpusBuilder corpus;
  read_files({path}, options)([&](const Corpus& batch) { return corpus.add(batch), true; });
  return std::move(corpus).finish();
}

struct Profile {
  size_t distinct = 0;
  /// Every value is O or has a prefix such as B-, and some have one.
  bool has_prefixes = false;
  /// It counts the tokens or the sequences, or gives offsets.
  bool is_counter = false;
  /// Its labels are names, and are often O or come in long runs like the fields of a form.
  bool has_runs = false;
};

Profile profile_of(const Column& column, const Corpus& corpus) {
  std::set<std::string_view> values;
  size_t outside = 0, runs = 0;
  bool rises = true;
  for (const Sequence& sequence : corpus.sequences) {
    for (size_t t = sequence.begin, before = 0, number = 0; t < sequence.end; ++t, before = number) {
      values.insert(column.text(t));
      outside += column.text(t) == "O" ? 1 : 0;
      runs += t == sequence.begin || column.text(t) != column.text(t - 1) ? 1 : 0;
      rises = rises && llvm::to_integer(column.text(t), number, 10) && number >= before;
    }
  }
  const auto is_tag = [](std::string_view value) {
    return value == "O" || parse_span_tag(value).type != value;
  };
  const bool numbers = std::ranges::all_of(
      values, [](std::string_view value) { return std::ranges::all_of(value, llvm::isDigit); });
  const size_t tokens = corpus.tokens();
  return {.distinct = values.size(),
          .has_prefixes = std::ranges::all_of(values, is_tag) && outside != tokens,
          .is_counter = rises,
          .has_runs = !numbers && (3 * outside > tokens || 2 * runs <= tokens)};
}

[[noreturn]] void fail_no_labels(const std::string& path) {
  fail("no-labels", {path},
       "no column of this file looks like labels; put a token and its label on each line, with a blank line "
       "after "
       "each sentence, or say where they are, as in --columns word,_,label");
}

/// The last column of span tags; else one that is named like labels; else the last with few values.
size_t label_column(const Corpus& corpus, size_t words, const std::string& path) {
  std::pair<int, size_t> best{0, 0};
  for (size_t c = 0; c < corpus.columns.size(); ++c) {
    const Profile profile = profile_of(corpus.columns[c], corpus);
    const bool few =
        profile.distinct > 1 && profile.distinct <= 20 + std::min<size_t>(corpus.tokens() / 4, 1000);
    if (c == words || (!profile.has_prefixes && (!few || profile.is_counter))) continue;
    const std::string name = lower(corpus.columns[c].name);
    const bool entities = RE2::FullMatch(name, "(?:ner?|entity|entities)(?:.?tags?)?");
    const bool named = RE2::FullMatch(name, "upos|labels?|tags?");
    best = std::max(best, {1 + (profile.has_prefixes ? 4 : 0) + (entities ? 2 : 0) + (named ? 1 : 0), c});
  }
  if (best.first == 0) fail_no_labels(path);
  return best.second;
}

/// The first with many values. The ids of documents have few, and a lemma comes after its word.
size_t word_column(const Corpus& corpus, const std::string& path) {
  const std::vector<size_t> variety = mapped(corpus.columns, [&](const Column& column) {
    const Profile profile = profile_of(column, corpus);
    return profile.is_counter || profile.has_prefixes ? 0 : profile.distinct;
  });
  const size_t most = std::ranges::max(variety);
  if (most == 0) fail_no_labels(path);
  return std::ranges::find_if(variety, [&](size_t distinct) { return 2 * distinct > most; }) -
         variety.begin();
}

/// Fields by position for a column file, and else by name. The label's is called `label`.
std::vector<FileField> guess_fields(const std::string& path, ReadOptions options) {
  const bool by_position = options.format == "conll";
  options.fields = {{by_position ? "column1" : "word"}};
  options.all_fields = true;
  options.fit = ColumnLayout::Fit::first;
  Corpus corpus;
  try {
    corpus = read_whole(path, options);
  } catch (const Error& error) {
    // Rows that differ from the very start are running text.
    const Diagnostic& cause = error.diagnostic();
    if (!by_position || cause.code != "wrong-columns" || cause.place.line > 3) throw;
    fail("no-labels", cause.place,
         "{}; if this is plain text, label some of it first, as in <PER>Ada</PER> left", cause.message);
  }
  if (!by_position) {
    const std::string& key = corpus.columns[label_column(corpus, 0, path)].name;
    // Spans in running text come under this name whatever the file calls them.
    const bool is_text = corpus.columns.size() == 2 && key == "label";
    return {{"word"}, {"label", is_text ? "" : key}};
  }
  std::vector<FileField> fields(corpus.columns.size(), {"_"});
  const size_t words = word_column(corpus, path);
  fields[words] = {"word"};
  fields[label_column(corpus, words, path)] = {"label"};
  return fields;
}

FileField& label_field(std::vector<FileField>& fields) {
  const auto is_label = [](const FileField& field) { return field.column != "word" && field.column != "_"; };
  if (std::ranges::count_if(fields, is_label) != 1 ||
      std::ranges::count(fields, "word", &FileField::column) != 1)
    fail("bad-flags", {}, "--columns must name word and the one column to learn, with _ for any other");
  return *std::ranges::find_if(fields, is_label);
}

}  // namespace

Survey survey(const std::string& path, ReadOptions known, const std::vector<std::string>& labels) {
  Survey result{std::move(known)};
  ReadOptions& options = result.options;
  if (options.format.empty()) options.format = guess_format(path, options.encoding);
  if (options.format == "text") fail_no_labels(path);
  const bool named = !options.fields.empty();
  if (!named) options.fields = guess_fields(path, options);
  FileField& field = label_field(options.fields);
  field.labels = labels;

  const Corpus as_written = read_whole(path, options);
  const Profile profile = profile_of(as_written.column(field.column), as_written);
  const bool spans = profile.has_prefixes || profile.has_runs;
  if (!named) field.column = spans ? "entity" : "tag";
  result.task = {field.column, spans ? TaskKind::spans : TaskKind::tags};
  options.tasks = {result.task};

  const Corpus corpus = read_whole(path, options);
  result.task.alphabet = labels_of(result.task, corpus);
  if (result.task.alphabet.empty()) fail_no_labels(path);
  std::tie(result.sequences, result.tokens) = std::pair(corpus.sequences.size(), corpus.tokens());
  return result;
}

}  // namespace hint
