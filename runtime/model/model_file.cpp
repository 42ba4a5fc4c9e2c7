#include "runtime/model/model_file.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/xxhash.h>
#include <tbb/parallel_invoke.h>

#include <nlohmann/json.hpp>

#include "runtime/base/files.h"
#include "runtime/base/lists.h"
#include "runtime/base/unicode.h"
#include "runtime/model/bytes.h"
#include "runtime/model/lexicon_bytes.h"
#include "runtime/program/json.h"
#include "runtime/structures/structure_model.h"

namespace hint {
namespace {

using Json = nlohmann::json;
using Sections = std::map<std::string, std::string_view, std::less<>>;
namespace endian = llvm::support::endian;

constexpr std::string_view magic = "hint-model\r\n";
constexpr size_t head_size = magic.size() + 4;
constexpr size_t checksum_size = 8;

void write(ByteWriter& out, const FeatureIndex& index) {
  out.number(index.texts().size());
  for (size_t i = 0; i < index.texts().size(); ++i) out.text(index.texts()[i]);
  out.number(index.size());
  for (size_t f = 0; f < index.size(); ++f) {
    for (const uint32_t part : index.tuple(f)) out.number(part);
  }
}

/// Leaves the tuples to be indexed.
[[gnu::flatten]] FeatureIndex read_index(ByteReader& whole, const std::vector<Template>& templates) {
  ByteReader in = whole;  // a copy can stay in registers
  FeatureIndex index;
  const size_t texts = in.count();
  index.reserve_values(std::min<size_t>(texts, 1'000'000));
  for (size_t n = texts; n > 0; --n) index.add_value(in.utf8());
  const auto widths =
      mapped(templates, [](const Template& t) { return std::ranges::count(t.terms, false, &Term::numeric); });
  const size_t size = in.count();
  const size_t values = FeatureIndex::first_text + index.texts().size();
  index.reserve(size, 4 * size);
  std::vector<uint32_t> tuple(widths.empty() ? 0 : std::ranges::max(widths) + 1);
  for (size_t f = 0; f < size; ++f) {
    const auto family = static_cast<uint32_t>(in.small_number(templates.size()));
    const std::span parts = std::span(tuple).first(widths[family] + 1);
    parts[0] = family;
    for (uint32_t& value : parts.subspan(1)) value = static_cast<uint32_t>(in.number(values));
    index.append(parts);
  }
  whole = in;
  return index;
}

[[gnu::flatten]] SparseRows read_weights(ByteReader in, const ChainLayout& layout) {
  SparseRows weights;
  weights.entries.resize(in.count());
  ByteReader::require(layout.rows() <= in.size());
  weights.starts.resize(layout.rows() + 1);
  SparseRows::Entry* const entries = weights.entries.data();
  for (size_t row = 0, at = 0; row < layout.rows(); ++row) {
    const size_t end = at + in.small_number(std::min(layout.labels, weights.entries.size() - at) + 1);
    for (; at < end; ++at) entries[at] = {static_cast<uint32_t>(in.small_number(layout.labels)), in.real()};
    weights.starts[row + 1] = static_cast<uint32_t>(end);
  }
  ByteReader::require(in.at_end());
  return weights;
}

std::string stage_bytes(const Stage& stage) {
  ByteWriter out;
  out.bytes().reserve(6 * stage.weights.entries.size() + 10 * stage.features.size());
  write(out, stage.features);
  write(out, stage.pair_features);
  out.number(stage.weights.entries.size());
  for (size_t row = 0; row < stage.weights.size(); ++row) {
    out.number(stage.weights[row].size());
    for (const auto& [label, weight] : stage.weights[row]) {
      out.number(label);
      out.real(weight);
    }
  }
  return std::move(out.bytes());
}

Stage read_stage(const Json& json, ByteReader in) {
  Stage stage{LabelSet(json.at("task"), json.at("labels")),
              {json.at("templates"), json.at("pair_templates")}};
  stage.constraints = json.at("constraints");
  stage.joins_next = json.value("joins_next", false);
  stage.hidden = json.value("hidden", false);
  stage.features = read_index(in, stage.templates.templates);
  stage.pair_features = read_index(in, stage.templates.pair_templates);
  const ChainLayout layout = stage.layout();
  tbb::parallel_invoke(
      [&] { stage.weights = read_weights(in, layout); },
      [&] { ByteReader::require(stage.features.index_appended() && stage.pair_features.index_appended()); });
  return stage;
}

std::string weight_bytes(const StructureModel& model) {
  ByteWriter out;
  for (size_t f = 0; f < model.weights.size(); ++f) {
    out.number(model.keys.keys()[f] >> 32U);
    out.number(model.keys.keys()[f] & UINT32_MAX);
    out.real(model.weights[f]);
  }
  return std::move(out.bytes());
}

StructureModel read_structure_model(const Json& header, ByteReader in) {
  StructureModel model{read_structure(header.at("structure")), header.at("heuristic"), header.at("answers")};
  while (!in.at_end()) {
    const uint64_t high = in.number(uint64_t{1} << 32U);
    ByteReader::require(model.keys.add(high << 32U | in.number(uint64_t{1} << 32U)) == model.weights.size());
    model.weights.push_back(in.real());
  }
  return model;
}

Model read_sections(ByteReader in) {
  Sections sections;
  while (!in.at_end()) {
    const std::string name(in.text());
    sections[name] = in.text();
  }
  const auto section = [&](const std::string& name) {
    ByteReader::require(sections.contains(name));
    return sections[name];
  };
  const Json header = Json::parse(section("pipeline"), [](int depth, Json::parse_event_t, Json&) {
    ByteReader::require(depth < 2000);
    return true;
  });
  Model model{.inputs = header.at("inputs"), .input_tasks = header.at("input_tasks")};
  if (header.contains("tokeniser")) model.tokeniser = header["tokeniser"].get<TokenRules>();
  const auto add_lexicons = [&](const std::vector<std::string>& names) {
    for (const std::string& name : names) {
      if (!model.lexicons.contains(name))
        model.lexicons[name] = std::make_shared<const Lexicon>(decode_lexicon(section("lexicon/" + name)));
    }
  };
  if (header.contains("structure")) {
    model.structure =
        std::make_shared<const StructureModel>(read_structure_model(header, ByteReader(section("weights"))));
    model.inputs = field_names(model.structure->structure);
    add_lexicons(lexicons_of(model.structure->structure));
    return model;
  }
  for (const Json& stage : header.at("stages")) {
    const std::string name = stage.at("task").at("name");
    model.stages.push_back(
        std::make_shared<const Stage>(read_stage(stage, ByteReader(section("task/" + name)))));
    add_lexicons(model.stages.back()->needs().lexicons);
  }
  ByteReader::require(!model.stages.empty() && !model.inputs.empty() && !model.stages.back()->joins_next);
  return model;
}

}  // namespace

std::string encode_model(const Model& model) {
  ByteWriter out;
  out.bytes().append(magic).resize(head_size);
  endian::write32le(&out.bytes()[magic.size()], model_format);
  const auto section = [&](const std::string& name, std::string_view bytes) {
    out.text(name);
    out.text(bytes);
  };
  const auto describe = [](const std::shared_ptr<const Stage>& stage) {
    return Json{{"task", stage->labels.task()},
                {"labels", stage->labels.types()},
                {"templates", stage->templates.templates},
                {"pair_templates", stage->templates.pair_templates},
                {"constraints", stage->constraints},
                {"joins_next", stage->joins_next},
                {"hidden", stage->hidden}};
  };
  Json header{{"inputs", model.inputs},
              {"input_tasks", model.input_tasks},
              {"stages", mapped(model.stages, describe)}};
  if (model.tokeniser) header["tokeniser"] = *model.tokeniser;
  if (const auto& learned = model.structure) {
    header.update({{"structure", structure_json(learned->structure)},
                   {"heuristic", learned->heuristic},
                   {"answers", learned->answers}});
    section("weights", weight_bytes(*learned));
  }
  section("pipeline", header.dump());
  for (const auto& stage : model.stages) section("task/" + stage->name(), stage_bytes(*stage));
  for (const auto& [name, lexicon] : model.lexicons) section("lexicon/" + name, encode_lexicon(*lexicon));
  std::string& bytes = out.bytes();
  const uint64_t checksum = llvm::xxHash64(bytes);
  bytes.resize(bytes.size() + checksum_size);
  endian::write64le(&bytes[bytes.size() - checksum_size], checksum);
  return std::move(bytes);
}

Model decode_model(std::string_view bytes, const std::string& name) {
  if (!bytes.starts_with(magic))
    fail("bad-model", {name}, "this is not a hint model; `hint train` makes one");
  const auto damaged = [&](std::string_view cause) {
    fail("bad-model", {name}, "this model is damaged: {}", cause);
  };
  if (bytes.size() < head_size + checksum_size) damaged("it is cut short");
  if (const uint32_t format = endian::read32le(&bytes[magic.size()]); format != model_format) {
    fail("newer-model", {name},
         "this model has format {}, and this version of hint reads format {}; upgrade hint", format,
         model_format);
  }
  const std::string_view body = bytes.substr(0, bytes.size() - checksum_size);
  // Reading checks all that it relies on, so it need not wait for the checksum.
  bool whole = false;
  Model model;
  std::string fault;
  tbb::parallel_invoke([&] { whole = llvm::xxHash64(body) == endian::read64le(&bytes[body.size()]); },
                       [&] {
                         try {
                           model = read_sections(ByteReader(body.substr(head_size)));
                         } catch (const Error& error) {
                           fault = error.what();
                         } catch (const Json::exception&) {
                           fault = "its description is malformed";
                         }
                       });
  if (!whole) damaged("it was cut short or altered");
  if (!fault.empty()) damaged(fault);
  return model;
}

void require_replaceable(const std::string& path) {
  if (path == "-" || !llvm::sys::fs::is_regular_file(path) ||
      magic.starts_with(map_file(path)->getBuffer().take_front(magic.size())))
    return;
  fail("foreign-file", {path},
       "this file is not a hint model, so it will not be replaced; choose another name, or remove it");
}

Model load_model(const std::string& path) { return decode_model(map_file(path)->getBuffer(), path); }

}  // namespace hint
