#include "compiler/libraries/manifest.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>

#include <filesystem>
#include <nlohmann/json.hpp>
#include <set>

#include "runtime/base/files.h"
#include "runtime/base/lists.h"
#include "runtime/base/wording.h"
#include "runtime/data/line_reader.h"

namespace hint {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

/// The manifest as JSON, and its text for finding the lines of mistakes.
class Document {
 public:
  explicit Document(std::string path) : path_(std::move(path)) {
    if (!llvm::sys::fs::is_regular_file(path_)) return;
    LineReader lines(path_);
    while (const auto line = lines.next()) text_.append(*line).push_back('\n');
    try {
      json = Json::parse(text_, [&](int depth, Json::parse_event_t event, const Json& value) {
        return check(depth, event, value), true;
      });
    } catch (const Json::parse_error& error) {
      fail("bad-manifest", place_at(error.byte - 1), "this is not JSON: {}",
           llvm::StringRef(error.what()).split(": ").second.str());
    } catch (const Json::out_of_range&) {
      fail("bad-manifest", {path_}, "a number in this file is out of range");
    }
    if (!json.is_object() || !json.contains("libraries") || !json["libraries"].is_object())
      fail("bad-manifest", {path_, 1}, R"(a manifest is an object whose "libraries" is an object)");
  }

  Place place_of(const std::string& key) const {
    const size_t at = text_.rfind(quote(key) + ":");
    return at == std::string::npos ? Place{path_} : place_at(at);
  }

  Json json{{"libraries", Json::object()}};

 private:
  Place place_at(size_t byte) const {
    return {path_, 1 + llvm::StringRef(text_).drop_back(text_.empty() ? 0 : 1).take_front(byte).count('\n')};
  }

  /// A merge can leave a key twice, and the parser would quietly take the last.
  void check(int depth, Json::parse_event_t event, const Json& value) {
    constexpr int deepest = 100;
    if (depth > deepest) fail("bad-manifest", {path_}, "this nests more than {} deep", deepest);
    if (event == Json::parse_event_t::object_start) keys_[depth + 1].clear();
    if (event == Json::parse_event_t::key && !keys_[depth].insert(value.get<std::string>()).second)
      fail("bad-manifest", place_of(value), "{} is here twice; keep one", excerpt(value.get<std::string>()));
  }

  std::string path_, text_;
  std::map<int, std::set<std::string>> keys_;
};

Pin read_pin(const std::string& name, const Json& entry) {
  if (!is_library_name(name))
    fail("bad-manifest", {}, "{} cannot name a library; use letters, digits, - and _, and not std",
         excerpt(name));
  const auto text = [&](const char* key) {
    if (!entry.is_object() || !entry.contains(key) || !entry[key].is_string())
      fail("bad-manifest", {}, "{} needs a string called {}; remove the entry and use `hint add`", name, key);
    return llvm::StringRef(entry[key].get_ref<const std::string&>()).trim().str();
  };
  const auto hash = [&](const char* key, const std::vector<size_t>& lengths) {
    const std::string digits = llvm::StringRef(text(key)).lower();
    if (!contains(lengths, digits.size()) || !std::ranges::all_of(digits, llvm::isHexDigit))
      fail("bad-manifest", {}, "the {} of {} must be a whole hash, but is {}", key, name, excerpt(digits));
    return digits;
  };
  return {text("url"), hash("commit", {40, 64}), hash("sha256", {64})};
}

fs::path real_path(const std::string& path) {
  std::error_code error;
  return fs::weakly_canonical(fs::absolute(path.empty() ? "." : path, error), error);
}

}  // namespace

std::string Manifest::path() const { return path_under(folder, manifest_name); }

std::string Manifest::folder_for(const std::string& library) const {
  return path_under(path_under(folder, libraries_folder), library);
}

bool is_library_name(std::string_view name) {
  return !name.empty() && name.size() <= 100 && name != "std" && llvm::isAlnum(name[0]) &&
         std::ranges::all_of(name, [](char c) { return llvm::isAlnum(c) || c == '-' || c == '_'; });
}

bool is_in_library(const std::string& path) { return contains(real_path(path), fs::path(libraries_folder)); }

Manifest read_manifest(const std::string& folder) {
  Manifest manifest{folder};
  const Document document(manifest.path());
  for (const auto& entry : document.json["libraries"].items()) {
    manifest.libraries[entry.key()] =
        located(document.place_of(entry.key()), [&] { return read_pin(entry.key(), entry.value()); });
  }
  return manifest;
}

Manifest find_manifest(const std::string& folder) {
  for (fs::path at = real_path(folder); at.has_relative_path(); at = at.parent_path()) {
    if (!llvm::sys::fs::is_regular_file((at / manifest_name).string()) || is_in_library(at)) continue;
    const fs::path shown = folder.starts_with('/') ? at : at.lexically_proximate(real_path(""));
    return read_manifest(shown == "." ? "" : shown);
  }
  return read_manifest(folder);
}

void write_manifest(const Manifest& manifest) {
  Json json = Document(manifest.path()).json;
  for (const auto& [name, pin] : manifest.libraries)
    json["libraries"][name].update({{"url", pin.url}, {"commit", pin.commit}, {"sha256", pin.sha256}});
  write_atomically(real_path(manifest.path()), json.dump(2) + "\n");
}

}  // namespace hint
