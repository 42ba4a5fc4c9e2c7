#include "runtime/data/line_reader.h"

#include <archive.h>
#include <poll.h>
#include <unicode/ucnv.h>
#define ZLIB_CONST
#include <zlib.h>

#include <utility>

#include <algorithm>
#include <array>
#include <cstring>
#include <system_error>

#include "runtime/base/unicode.h"
#include "runtime/base/wording.h"

namespace hint {
namespace {

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
constexpr const char* encoding_advice =
    "state its encoding, as in encoding: \"latin-1\" in a spec or --encoding latin-1 on the command line";

/// Turns CR LF and CR into LF from `from` on. `after_return` carries a CR over to the next block.
void unify_line_ends(std::string& text, size_t from, bool& after_return) {
  if (!after_return && text.find('\r', from) == std::string::npos) return;
  size_t kept = from;
  for (size_t i = from; i < text.size(); ++i) {
    const char c = text[i];
    if (c != '\n' || !after_return) text[kept++] = c == '\r' ? '\n' : c;
    after_return = c == '\r';
  }
  text.resize(kept);
}

}  // namespace

/// libarchive does not compare a gzip file's checksum, and so would pass damaged text on.
class Gunzip {
 public:
  Gunzip() { inflateInit2(&stream_, 16 + MAX_WBITS); }
  Gunzip(const Gunzip&) = delete;
  ~Gunzip() { inflateEnd(&stream_); }

  bool hungry() const { return stream_.avail_in == 0 && stream_.avail_out > 0; }
  bool whole() const { return whole_; }
  void feed(std::string_view block) {
    stream_.next_in = reinterpret_cast<const Bytef*>(block.data());
    stream_.avail_in = static_cast<uInt>(block.size());
  }

  /// Nothing if the file is damaged. One file may hold several compressed ones.
  std::optional<std::string_view> next() {
    if (whole_ && stream_.avail_in > 0) inflateReset(&stream_);
    stream_.next_out = reinterpret_cast<Bytef*>(text_.data());
    stream_.avail_out = static_cast<uInt>(text_.size());
    const int status = inflate(&stream_, Z_NO_FLUSH);
    whole_ = status == Z_STREAM_END;
    if (status != Z_OK && status != Z_BUF_ERROR && !whole_) return std::nullopt;
    return std::string_view(text_.data(), text_.size() - stream_.avail_out);
  }

 private:
  z_stream stream_{};
  std::string text_ = std::string(size_t{1} << 16U, '\0');
  bool whole_ = false;
};

/// The decompressed bytes of a file.
class LineReader::Bytes {
 public:
  explicit Bytes(const std::string& path) : path_(path) {
    // Only the built-in filters: libarchive would start outside programs for the others.

    archive_read_support_filter_bzip2(archive_.get());
    archive_read_support_filter_xz(archive_.get());
    archive_read_support_filter_zstd(archive_.get());
    archive_read_support_format_raw(archive_.get());
    archive_read_support_format_empty(archive_.get());
    check(archive_read_open_filename(archive_.get(), path == "-" ? nullptr : path.c_str(), size_t{1} << 16U));
    archive_entry* entry = nullptr;
    check(archive_read_next_header(archive_.get(), &entry));
  }

  /// Empty at the end.
  std::string_view next() {
    if (!gunzip_) {
      const std::string_view block = next_block();
      if (std::exchange(started_, true) || !block.starts_with("\x1f\x8b")) return block;
      gunzip_.emplace().feed(block);
    }
    for (;;) {
      if (gunzip_->hungry()) gunzip_->feed(next_block());
      const std::optional<std::string_view> text = gunzip_->next();
      if (!text || (text->empty() && ended_ && !gunzip_->whole())) {
        fail("cannot-read", {display_name(path_)}, "cannot read this file: it is damaged ({})",
             text ? "cut short" : "its data or checksum is wrong");
      }
      if (!text->empty() || ended_) return *text;
    }
  }

  bool would_wait() const {
    pollfd input{0, POLLIN, 0};
    return path_ == "-" && poll(&input, 1, 0) == 0;
  }

 private:
  std::string_view next_block() {
    const void* block = nullptr;
    size_t size = 0;
    la_int64_t offset = 0;
    while (!ended_ && size == 0) check(archive_read_data_block(archive_.get(), &block, &size, &offset));
    return {static_cast<const char*>(block), size};
  }

  void check(int status) {
    ended_ = status == ARCHIVE_EOF;
    if (status == ARCHIVE_OK || ended_) return;
    const int number = archive_errno(archive_.get());
    const char* words = archive_error_string(archive_.get());
    fail("cannot-read", {display_name(path_)}, "cannot read this file: {}",
         number > 0 && number != EILSEQ
             ? std::generic_category().message(number)
             : fmt::format("it is damaged ({})", words != nullptr ? words : "cut short"));
  }

  std::string path_;
  std::unique_ptr<archive, int (*)(archive*)> archive_{archive_read_new(), archive_read_free};
  std::optional<Gunzip> gunzip_;
  bool started_ = false, ended_ = false;
};

/// Converts blocks of bytes to UTF-8.
class LineReader::Decoder {
 public:
  Decoder(const std::string& encoding, const std::string& file) {
    UErrorCode status = U_ZERO_ERROR;
    from_.adoptInstead(ucnv_open(encoding.c_str(), &status));
    to_.adoptInstead(ucnv_open("UTF-8", &status));
    ucnv_setToUCallBack(from_.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &status);
    if (U_FAILURE(status))
      fail("unknown-encoding", {file}, "there is no encoding called {}", quote(encoding));
  }

  /// An empty block ends the input. Returns false where the bytes stop being text.
  bool decode(std::string_view block, std::string& text) {
    const size_t begin = text.size();
    text.resize(begin + 4 * block.size() + 64);
    char* target = text.data() + begin;
    const char* source = block.empty() ? "" : block.data();
    UErrorCode status = U_ZERO_ERROR;
    ucnv_convertEx(to_.getAlias(), from_.getAlias(), &target, text.data() + text.size(), &source,
                   source + block.size(), pivot_.data(), &pivot_read_, &pivot_written_,
                   pivot_.data() + pivot_.size(), 0, static_cast<UBool>(block.empty()), &status);
    text.resize(target - text.data());
    return U_SUCCESS(status) != 0;
  }

 private:
  icu::LocalUConverterPointer from_, to_;
  std::array<UChar, 1024> pivot_{};
  UChar* pivot_read_ = pivot_.data();
  UChar* pivot_written_ = pivot_.data();
};

std::string display_name(const std::string& path) { return path == "-" ? "<stdin>" : path; }

LineReader::LineReader(const std::string& path, const std::string& encoding)
    : name_(display_name(path)), encoding_(encoding), bytes_(std::make_unique<Bytes>(path)) {}
LineReader::LineReader(LineReader&&) noexcept = default;
LineReader::~LineReader() = default;

bool LineReader::would_wait() const { return at_ == complete_ && !ended_ && bytes_->would_wait(); }

std::optional<std::string_view> LineReader::next() {
  if (at_ == complete_ && !refill()) return std::nullopt;
  const char* begin = text_.data() + at_;
  std::string_view line(begin, static_cast<const char*>(std::memchr(begin, '\n', complete_ - at_)));
  at_ += line.size() + 1;
  ++line_;
  // Files that were joined with cat have marks in the middle.
  while (line.starts_with(byte_order_mark)) line.remove_prefix(byte_order_mark.size());
  return line;
}

bool LineReader::refill() {
  text_.erase(0, complete_);
  at_ = complete_ = 0;
  while (complete_ == 0 && !ended_) {
    const std::string_view block = bytes_->next();
    ended_ = block.empty();
    if (line_ == 0 && text_.empty() && !decoder_ && !ended_) {
      UErrorCode status = U_ZERO_ERROR;
      const auto head = static_cast<int32_t>(std::min<size_t>(block.size(), 4));
      const char* marked = ucnv_detectUnicodeSignature(block.data(), head, nullptr, &status);
      if (marked != nullptr && !block.starts_with('+')) encoding_ = marked;  // UTF-7's mark is plain ASCII
      if (ucnv_compareNames(encoding_.c_str(), "UTF-8") == 0) encoding_.clear();
      if (!encoding_.empty()) decoder_ = std::make_unique<Decoder>(encoding_, name_);
    }
    const size_t from = text_.size();
    if (!decoder_) {
      text_ += block;
    } else if (!decoder_->decode(block, text_)) {
      text_ += "\xFF\n";  // check_text reports the line
    }
    unify_line_ends(text_, from, after_return_);
    if (ended_ && !text_.empty() && text_.back() != '\n') text_ += '\n';
    const size_t last = std::string_view(text_).substr(from).rfind('\n');
    if (last != std::string_view::npos) complete_ = from + last + 1;
    if (text_.size() > max_line_bytes) {
      fail("too-large", {name_, line_ + 1}, "this line is longer than {} MB", max_line_bytes >> 20U);
    }
  }
  check_text();
  text_.reserve(text_.size() + readable_bytes);
  return complete_ > 0;
}

void LineReader::check_text() {
  const std::string_view lines(text_.data(), complete_);
  const size_t good = std::min(valid_utf8_prefix(lines), lines.find('\0'));
  if (good == lines.size()) return;
  const std::string_view before = lines.substr(0, good);
  const Place place{name_, line_ + 1 + std::ranges::count(before, '\n'),
                    count_characters(before.substr(before.rfind('\n') + 1)) + 1};
  fail("bad-encoding", place, "this file is not {} text; {}", encoding_.empty() ? "UTF-8" : encoding_,
       encoding_advice);
}

}  // namespace hint
