#include "tools/editor/protocol.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Errno.h>
#include <poll.h>
#include <unistd.h>

#include "runtime/base/unicode.h"

namespace hint::lsp {
namespace {

using llvm::StringRef;

/// A code point of four bytes is a pair of surrogates; the bytes that continue one count for nothing.
size_t units_of(char c) {
  const auto byte = static_cast<unsigned char>(c);
  return byte >= 0xF0U ? 2 : (byte & 0xC0U) == 0x80U ? 0 : 1;
}

/// Past the last line it is empty, and at the end of the text.
StringRef line_of(StringRef text, size_t number) {
  for (; number > 0 && !text.empty(); --number) text = text.substr(text.find('\n')).substr(1);
  return text.take_front(text.find('\n'));
}

Json position_of(StringRef text, size_t offset) {
  const StringRef before = text.take_front(offset);
  size_t units = 0;
  for (const char c : before.substr(before.rfind('\n') + 1)) units += units_of(c);
  return {{"line", before.count('\n')}, {"character", units}};
}

}  // namespace

bool Inbox::read_more() {
  std::array<char, 65536> buffer;
  const ssize_t size = llvm::sys::RetryAfterSignal(-1, ::read, descriptor_, buffer.data(), buffer.size());
  if (size > 0) bytes_.append(buffer.data(), size);
  return size > 0;
}

std::optional<std::string> Inbox::next() {
  constexpr size_t longest_header = 4096, longest_body = size_t{64} << 20U;
  while (bytes_.find("\r\n\r\n") == std::string::npos && bytes_.size() < longest_header) {
    if (!read_more()) return std::nullopt;
  }
  const size_t header = bytes_.find("\r\n\r\n");
  size_t length = 0;
  for (const StringRef field : llvm::split(StringRef(bytes_).take_front(header), "\r\n")) {
    const auto [name, value] = field.split(':');
    if (name.equals_insensitive("Content-Length") && value.trim().getAsInteger(10, length)) length = 0;
  }
  if (header == std::string::npos || length == 0 || length > longest_body)
    fail("bad-message", {}, "a message has no usable Content-Length; `hint lsp` is for an editor to start");
  while (bytes_.size() < header + 4 + length) {
    if (!read_more()) return std::nullopt;
  }
  std::string body = bytes_.substr(header + 4, length);
  bytes_.erase(0, header + 4 + length);
  return body;
}

bool Inbox::stays_empty(int milliseconds) const {
  pollfd input{descriptor_, POLLIN};
  return bytes_.empty() && poll(&input, 1, milliseconds) == 0;
}

std::string framed(const Json& message) {
  const std::string body = message.dump(-1, ' ', false, Json::error_handler_t::replace);
  return fmt::format("Content-Length: {}\r\n\r\n{}", body.size(), body);
}

std::optional<std::string> path_of(const std::string& uri) {
  StringRef rest = uri;
  if (!rest.consume_front("file:")) return std::nullopt;
  if (rest.consume_front("//")) rest = rest.substr(rest.find('/'));
  std::string path;
  while (!rest.empty()) {
    const bool is_escape =
        rest.size() > 2 && rest[0] == '%' && llvm::isHexDigit(rest[1]) && llvm::isHexDigit(rest[2]);
    path += is_escape ? static_cast<char>(llvm::hexFromNibbles(rest[1], rest[2])) : rest[0];
    rest = rest.drop_front(is_escape ? 3 : 1);
  }
  return path;
}

std::string uri_of(const std::string& path) {
  std::string uri = "file://";
  for (const char c : path) {
    uri += llvm::isAlnum(c) || StringRef("/-._~").contains(c)
               ? std::string{c}
               : fmt::format("%{:02X}", static_cast<unsigned char>(c));
  }
  return uri;
}

std::string with_plain_line_ends(std::string_view text) {
  std::string result;
  for (size_t at = 0; at < text.size(); ++at) {
    if (!text.substr(at).starts_with("\r\n")) result += text[at] == '\r' ? '\n' : text[at];
  }
  return result;
}

size_t offset_of(std::string_view text, const Json& position) {
  const StringRef line = line_of(text, position.at("line"));
  const size_t wanted = position.at("character");
  size_t at = 0;
  for (size_t units = 0; at < line.size() && units + units_of(line[at]) <= wanted; ++at)
    units += units_of(line[at]);
  return line.data() - text.data() + at;
}

Json range_of(std::string_view text, size_t begin, size_t end) {
  return {{"start", position_of(text, begin)}, {"end", position_of(text, end)}};
}

Json range_of(std::string_view text, const Place& place) {
  const StringRef line = line_of(text, std::max<size_t>(place.line, 1) - 1);
  const auto offset = [&](size_t characters) {
    return line.data() - text.data() + first_characters(line, characters).size();
  };
  if (place.column == 0) return range_of(text, offset(0), offset(line.size()));
  return range_of(text, offset(place.column - 1),
                  offset(place.column - 1 + std::max<size_t>(place.length, 1)));
}

}  // namespace hint::lsp
