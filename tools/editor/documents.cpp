#include "tools/editor/documents.h"

#include "compiler/driver/compile.h"
#include "runtime/base/files.h"
#include "runtime/base/lists.h"

namespace hint::lsp {

void Documents::set(const std::string& uri, std::string text, Json version) {
  std::string plain = with_plain_line_ends(text);
  open_[uri] = {path_of(uri).value_or("unsaved-" + digest(uri).substr(0, 8)), std::move(text),
                std::move(plain), std::move(version)};
}

void Documents::close(const std::string& uri) { open_.erase(uri); }

const Document* Documents::find(const std::string& uri) const {
  return open_.contains(uri) ? &open_.at(uri) : nullptr;
}

Unsaved Documents::unsaved() const {
  Unsaved texts;
  for (const auto& [uri, document] : open_) texts[identity_of(document.path)] = document.text;
  return texts;
}

std::string Documents::editors_uri(const std::string& uri) const {
  for (const auto& [own, document] : open_) {
    if (uri_of(identity_of(document.path)) == uri) return own;
  }
  return uri;
}

void Documents::check(const std::string& uri, const Document& document,
                      std::map<std::string, Json>& found) const {
  const Compilation compilation = compile(document.path, document.text, {.unsaved = unsaved()});
  const auto add = [&](const std::string& to, const Diagnostic& diagnostic, std::string_view text) {
    const Json entry{{"range", range_of(text, diagnostic.place)},
                     {"severity", diagnostic.severity == Severity::error ? 1 : 2},
                     {"code", diagnostic.code},
                     {"source", "hint"},
                     {"message", diagnostic.message}};
    if (!contains(found[to], entry)) found[to].push_back(entry);
  };
  for (Diagnostic diagnostic : compilation.diagnostics) {
    const Place place = diagnostic.place;
    const auto source = compilation.program.sources.find(place.file);
    if (place.file == document.path) {
      add(uri, diagnostic, document.text);
    } else if (source != compilation.program.sources.end() && !place.file.starts_with("std/")) {
      add(editors_uri(uri_of(identity_of(place.file))), diagnostic, with_plain_line_ends(source->second));
    } else {
      // It is in a manifest, a template file or the binary, so the spec's first line stands in.
      diagnostic.message +=
          fmt::format(" (in {}{})", place.file, place.line > 0 ? fmt::format(", line {}", place.line) : "");
      diagnostic.place = {};
      add(uri, diagnostic, document.text);
    }
  }
}

std::vector<Json> Documents::check() {
  std::map<std::string, Json> found;
  for (const std::string& uri : std::exchange(faulty_, {})) found[uri] = Json::array();
  for (const auto& [uri, document] : open_) found[uri] = Json::array();
  for (const auto& [uri, document] : open_) check(uri, document, found);
  std::vector<Json> reports;
  for (const auto& [uri, diagnostics] : found) {
    Json& report = reports.emplace_back(Json{{"uri", uri}, {"diagnostics", diagnostics}});
    if (const Document* document = find(uri)) report["version"] = document->version;
    if (!diagnostics.empty()) faulty_.push_back(uri);
  }
  return reports;
}

}  // namespace hint::lsp
