#include "tools/editor/server.h"

#include "compiler/syntax/format.h"
#include "runtime/base/version.h"
#include "tools/editor/documents.h"
#include "tools/editor/queries.h"

namespace hint::lsp {
namespace {

/// The error codes of JSON-RPC and of the protocol.
enum Code {
  parse_error = -32700,
  invalid_request = -32600,
  method_not_found = -32601,
  invalid_params = -32602,
  not_initialized = -32002,
  request_failed = -32803,
};

struct Refusal {
  Code code;
  std::string message;
};

Json capabilities() {
  constexpr int whole_text = 1;
  return {{"positionEncoding", "utf-16"},
          {"textDocumentSync", {{"openClose", true}, {"change", whole_text}, {"save", true}}},
          {"completionProvider", {{"triggerCharacters", Json::array({".", "\""})}}},
          {"hoverProvider", true},
          {"definitionProvider", true},
          {"documentFormattingProvider", true}};
}

/// One edit from the first line that differs to the last, which leaves the cursor alone elsewhere. A text
/// with a syntax error gets none; its diagnostic is already on show.
Json formatting(const Document& document) {
  const std::string& old = document.text;
  const std::string text = format_spec(document.path, old).text;
  if (text == old) return Json::array();
  const size_t same = std::ranges::mismatch(old, text).in1 - old.begin();
  const size_t begin = llvm::StringRef(old).rfind('\n', same) + 1;
  size_t tail = std::mismatch(old.rbegin(), old.rend() - static_cast<ptrdiff_t>(begin), text.rbegin(),
                              text.rend() - static_cast<ptrdiff_t>(begin))
                    .first -
                old.rbegin();
  while (tail > 0 && old[old.size() - tail] != '\n') --tail;
  const bool crlf = document.original.find("\r\n") != std::string::npos;
  std::string changed;
  for (const char c : text.substr(begin, text.size() - tail - begin))
    changed += c == '\n' && crlf ? "\r\n" : std::string{c};
  return Json::array({{{"range", range_of(old, begin, old.size() - tail)}, {"newText", changed}}});
}

class Server {
 public:
  explicit Server(const std::function<void(std::string_view)>& write) : write_(write) {}

  bool run(Inbox inbox) {
    constexpr int pause_in_typing = 40;
    while (!exited_) {
      if (stale_ && stage_ == Stage::running && inbox.stays_empty(pause_in_typing)) publish();
      const std::optional<std::string> body = inbox.next();
      if (!body) break;
      receive(Json::parse(*body, nullptr, /*allow_exceptions=*/false));
    }
    return stage_ == Stage::shut_down;
  }

 private:
  enum class Stage { starting, running, shut_down };

  void send(Json message) {
    message["jsonrpc"] = "2.0";
    write_(framed(message));
  }

  void publish() {
    stale_ = false;
    for (Json& report : documents_.check())
      send({{"method", "textDocument/publishDiagnostics"}, {"params", std::move(report)}});
  }

  void refuse(const Json& id, Code code, const std::string& message) {
    send({{"id", id}, {"error", {{"code", code}, {"message", message}}}});
  }

  /// No message, however wrong, ends the session.
  void receive(Json message) {
    if (message.is_discarded()) return refuse(nullptr, parse_error, "this is not JSON");
    if (!message.is_object() || !message["method"].is_string() || message["id"].is_structured())
      return refuse(nullptr, invalid_request, "a message is an object with a method");
    const Json& id = message["id"];
    const auto complain = [&](Code code, const std::string& text) {
      id.is_null() ? send({{"method", "window/logMessage"}, {"params", {{"type", 1}, {"message", text}}}})
                   : refuse(id, code, text);
    };
    try {
      id.is_null() ? notice(message["method"], message["params"])
                   : send({{"id", id}, {"result", answer(message["method"], message["params"])}});
    } catch (const Refusal& refusal) {
      complain(refusal.code, refusal.message);
    } catch (const Json::exception& error) {
      complain(invalid_params, error.what());
    } catch (const std::exception& error) {
      complain(request_failed, error.what());
    }
  }

  void notice(const std::string& method, const Json& params) {
    exited_ = method == "exit";
    if (stage_ != Stage::running) return;
    if (method == "textDocument/didOpen" || method == "textDocument/didChange") {
      const Json& document = params.at("textDocument");
      const Json changes = method.ends_with("Open") ? Json::array({document}) : params.at("contentChanges");
      for (const Json& change : changes) {
        if (change.contains("range")) throw Refusal{invalid_params, "this server takes whole texts only"};
        documents_.set(document.at("uri"), change.at("text"), document.at("version"));
      }
    } else if (method == "textDocument/didClose") {
      documents_.close(params.at("textDocument").at("uri"));
    } else if (method != "textDocument/didSave" && method != "workspace/didChangeWatchedFiles") {
      return;
    }
    stale_ = true;
  }

  Json answer(const std::string& method, const Json& params) {
    if (method == "initialize" && stage_ == Stage::starting) {
      stage_ = Stage::running;
      return {{"capabilities", capabilities()}, {"serverInfo", {{"name", "hint"}, {"version", version()}}}};
    }
    if (stage_ == Stage::starting) throw Refusal{not_initialized, "send initialize first"};
    if (stage_ == Stage::shut_down || method == "initialize")
      throw Refusal{invalid_request, "too late for " + method};
    if (method == "shutdown") {
      stage_ = Stage::shut_down;
      return nullptr;
    }
    if (method == "textDocument/formatting") return formatting(document(params));
    if (method == "textDocument/hover") return ask(hover, params);
    if (method == "textDocument/completion") return ask(completion, params);
    if (method != "textDocument/definition") throw Refusal{method_not_found, "this server has no " + method};
    Json location = ask(definition, params);
    if (!location.is_null()) location["uri"] = documents_.editors_uri(location["uri"]);
    return location;
  }

  const Document& document(const Json& params) const {
    const Document* found = documents_.find(params.at("textDocument").at("uri"));
    if (found == nullptr) throw Refusal{invalid_params, "this document is not open"};
    return *found;
  }

  Json ask(Json (*query)(const Question&), const Json& params) const {
    const Document& asked = document(params);
    const auto offset = static_cast<uint32_t>(offset_of(asked.text, params.at("position")));
    return query({asked.path, asked.text, offset, documents_.unsaved()});
  }

  const std::function<void(std::string_view)>& write_;
  Documents documents_;
  Stage stage_ = Stage::starting;
  bool stale_ = false, exited_ = false;
};

}  // namespace

bool serve(int input, const std::function<void(std::string_view)>& write) {
  return Server(write).run(Inbox(input));
}

}  // namespace hint::lsp
