#include "compiler/sema/modules.h"

#include <llvm/Support/FileSystem.h>

#include <filesystem>

#include "compiler/syntax/parse.h"
#include "runtime/base/files.h"
#include "runtime/base/lists.h"
#include "runtime/base/wording.h"

namespace hint {
namespace {

std::string_view standard_text(const std::string& path) {
  const auto found = standard_library().find(path);
  if (found != standard_library().end()) return found->second;
  const std::vector<std::string> names =
      mapped(standard_library(), [](const auto& file) { return file.first; });
  const std::string near = did_you_mean(path, names);
  fail("unknown-import", {}, "the standard library has no {}{}", path,
       near.empty() ? "; it has " + listing(names) : near);
}

}  // namespace

const std::map<std::string, std::string_view>& standard_library() {
  static const std::map<std::string, std::string_view> files{
#include "standard_library.inc"
  };
  return files;
}

std::string identity_of(const std::string& path) {
  if (path.starts_with("std/")) return path;
  std::error_code error;
  const auto real = std::filesystem::weakly_canonical(std::filesystem::absolute(path, error), error);
  return error ? path : real.string();
}

std::string read_source(const std::string& path) {
  constexpr size_t most_bytes = size_t{8} << 20U;
  const auto file = map_file(path);
  if (file->getBufferSize() > most_bytes)
    fail("too-large", {path}, "a spec has at most 8 MB; put long lists in lexicon files");
  llvm::StringRef text = file->getBuffer();
  text.consume_front("\xEF\xBB\xBF");
  return text.str();
}

std::string read_spec(const std::string& path) {
  return path.starts_with("std/") && !llvm::sys::fs::exists(path) ? std::string(standard_text(path))
                                                                  : read_source(path);
}

Module& Modules::add(const std::string& path, std::string_view text, const std::string& prefix) {
  Module& module = modules_.emplace_back();
  module.path = path;
  module.scope.prefix = prefix;
  by_identity_[identity_of(path)] = &module;
  module.file = parse(sources_, sources_.add(path == "-" ? "<stdin>" : path, text));
  for (const ast::Declaration& declaration : module.file.declarations) {
    if (!contains(std::vector<std::string>{"import", "experiment", "accept", "reject"},
                  declaration.keyword)) {
      module.scope.declare(declaration, sources_);
    }
  }
  chain_.push_back(path);
  for (const ast::Declaration& declaration : module.file.declarations) {
    if (declaration.keyword == "import") add_import(module, declaration);
  }
  chain_.pop_back();
  module.loading = false;
  return module;
}

Module& Modules::standard(const std::string& path) {
  return by_identity_.contains(path) ? *by_identity_[path] : add(path, standard_text(path));
}

std::string Modules::path_of(const Module& importer, const std::string& written) {
  if (written.starts_with("std/")) return written;
  const std::string folder = folder_of(importer.path);
  std::string beside = path_under(folder.empty() && written == "-" ? "." : folder, written);
  if (!libraries_) libraries_.emplace(folder_of(modules_.front().path));
  // What a project calls its libraries must not change which of its own files a library gets.
  const bool is_own = is_in_library(importer.path) && llvm::sys::fs::is_regular_file(beside);
  if (const auto added = is_own ? std::nullopt : libraries_->find(written)) return *added;
  if (&importer != &modules_.front()) require_inside(beside, {folder});
  return beside;
}

Module& Modules::load(const Module& importer, const ast::Declaration& import) {
  constexpr size_t deepest = 100;
  const std::string& written = std::get<ast::String>(import.value->form).value;
  const std::string path = path_of(importer, written);
  if (const auto known = by_identity_.find(identity_of(path)); known != by_identity_.end()) {
    if (!known->second->loading) return *known->second;
    const std::vector<std::string> cycle(std::ranges::find(chain_, known->second->path), chain_.end());
    fail("import-cycle", {}, "these files import each other: {} -> {}", join(cycle, " -> "),
         known->second->path);
  }
  if (chain_.size() > deepest) fail("too-deep", {}, "imports nest more than {} deep", deepest);
  const std::string prefix = importer.scope.prefix + (import.name.text.empty() ? "" : import.name.text + ".");
  if (written.starts_with("std/")) return add(path, standard_text(path), prefix);
  if (const auto open = unsaved_.find(identity_of(path)); open != unsaved_.end())
    return add(path, open->second, prefix);
  if (!llvm::sys::fs::is_regular_file(path))
    fail("unknown-import", {}, "there is no file {}{}", path, libraries_->advice(written));
  return add(path, read_source(path), prefix);
}

void Modules::add_import(Module& importer, const ast::Declaration& import) {
  Entry* alias = import.name.text.empty() ? nullptr : &importer.scope.declare(import, sources_);
  try {
    Module& imported =
        located(sources_.place(import.value->range), [&]() -> Module& { return load(importer, import); });
    importer.imports[&import] = &imported;
    if (alias == nullptr) return importer.scope.include(imported.scope, import.value->range, sources_);
    alias->value = {ModuleValue{&imported.scope}};
    alias->status = Entry::Status::done;
  } catch (const Error& error) {
    sources_.report(error.diagnostic());
    if (alias != nullptr) alias->status = Entry::Status::failed;
    importer.scope.incomplete = importer.scope.incomplete || alias == nullptr;
  }
}

}  // namespace hint
