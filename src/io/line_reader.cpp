#include "terracast/io/line_reader.hpp"

#include <iconv.h>
#include <unistd.h>
#include <zlib-ng.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/replace.hpp>
#include <cerrno>
#include <filesystem>
#include <system_error>

#include "terracast/core/text.hpp"

namespace terracast {
namespace {

constexpr std::size_t chunk_bytes = 1U << 17U;
constexpr std::size_t most_line_bytes = 1U << 20U;
constexpr std::int64_t most_file_bytes = 16LL << 30U;

bool is_ascii(std::string_view bytes) {
  unsigned char bits = 0;
  for (const char byte : bytes) bits |= static_cast<unsigned char>(byte);
  return bits < 0x80U;
}

/// Names the binary formats that users bring, which would otherwise look like text in a wrong encoding.
void refuse_binary(std::string_view start, const std::string& name) {
  constexpr std::string_view sheet = "a spreadsheet workbook or a zip archive; save the sheet as CSV";
  constexpr std::string_view packed = "compressed, but not with gzip; unpack it first";
  constexpr std::string_view arrays = "NetCDF, HDF5 or Parquet; save the columns as CSV";
  static constexpr auto kinds =
      std::to_array<std::pair<std::string_view, std::string_view>>({{"PK\x03\x04", sheet},
                                                                    {"\xD0\xCF\x11\xE0", sheet},
                                                                    {"\x1F\x9D", packed},
                                                                    {"BZh9", packed},
                                                                    {"\xFD\x37zXZ", packed},
                                                                    {"\x28\xB5\x2F\xFD", packed},
                                                                    {"CDF\x01", arrays},
                                                                    {"CDF\x02", arrays},
                                                                    {"\x89HDF", arrays},
                                                                    {"PAR1\x15", arrays}});
  for (const auto& [magic, kind] : kinds) {
    if (start.starts_with(magic)) throw InputError("{}: this is {}", name, kind);
  }
}

}  // namespace

/// Decompresses and decodes a file, a chunk at a time.
class LineReader::Source {
 public:
  Source(const std::string& path, std::string name, const std::string& encoding, Listener on_bytes)
      : name_(std::move(name)),
        on_bytes_(std::move(on_bytes)),
        is_utf8_(lower(encoding) == "utf-8"),
        file_(path == "-" ? zng_gzdopen(dup(STDIN_FILENO), "rb") : zng_gzopen(path.c_str(), "rb"), zng_gzclose) {
    if (!file_) throw InputError("cannot open {}: {}", name_, std::generic_category().message(errno));
    zng_gzbuffer(file_.get(), chunk_bytes / 2);
    decoder_ = iconv_open("UTF-8", encoding.c_str());
    if (reinterpret_cast<std::intptr_t>(decoder_) == -1) throw InputError("--encoding: {} is unknown", quote(encoding));
  }
  ~Source() { iconv_close(decoder_); }
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;

  /// How many times the bytes used so far the whole file holds, if `unused` of those read are not used yet.
  [[nodiscard]] double whole_over_used(std::size_t unused) const {
    std::error_code is_pipe;
    const auto stored = static_cast<double>(std::filesystem::file_size(name_, is_pipe));
    const auto stored_read = static_cast<double>(zng_gzoffset(file_.get()));
    const auto read = static_cast<double>(zng_gztell(file_.get()));
    const double used = read - static_cast<double>(unused);
    return is_pipe || stored_read <= 0 || used <= 0 ? 0 : stored / stored_read * read / used;
  }

  enum class Status : std::uint8_t { more, end, bad_bytes };

  /// Appends the next chunk to `text`, up to any bytes that are not of the encoding.
  Status append_to(std::string& text) {
    if (!read_chunk()) return bytes_.empty() ? Status::end : Status::bad_bytes;
    if (is_utf8_ && is_ascii(bytes_)) {
      text += bytes_;
      bytes_.clear();
      return Status::more;
    }
    std::string decoded(4 * bytes_.size(), '\0');
    char* in = bytes_.data();
    char* out = decoded.data();
    std::size_t in_left = bytes_.size();
    std::size_t out_left = decoded.size();
    const bool valid = iconv(decoder_, &in, &in_left, &out, &out_left) != static_cast<std::size_t>(-1) ||
                       errno == EINVAL;  // A character continues in the next chunk.
    decoded.resize(decoded.size() - out_left);
    boost::algorithm::replace_all(decoded, "\u00A0", " ");  // The no-break space of text pasted from a page.
    text += decoded;
    bytes_.erase(0, bytes_.size() - in_left);
    return valid ? Status::more : Status::bad_bytes;
  }

 private:
  bool read_chunk() {
    const std::size_t held = bytes_.size();
    bytes_.resize(held + chunk_bytes);
    const int count = zng_gzread(file_.get(), &bytes_[held], chunk_bytes);
    int status = Z_OK;
    zng_gzerror(file_.get(), &status);
    if (status == Z_ERRNO) throw InputError("cannot read {}: {}", name_, std::generic_category().message(errno));
    if (status != Z_OK) throw InputError("{}: the gzip data are truncated or damaged; get the file again", name_);
    if (zng_gztell(file_.get()) > most_file_bytes) throw InputError("{}: larger than the limit of 16 GiB", name_);
    bytes_.resize(held + static_cast<std::size_t>(count));
    if (zng_gztell(file_.get()) == count) refuse_binary(bytes_, name_);
    if (on_bytes_) on_bytes_(std::string_view(bytes_).substr(held));
    return count > 0;
  }

  std::string name_;
  Listener on_bytes_;
  bool is_utf8_;
  std::unique_ptr<gzFile_s, decltype(&zng_gzclose)> file_;
  iconv_t decoder_ = nullptr;
  std::string bytes_;
};

LineReader::LineReader(const std::string& path, ReadOptions options, Listener on_bytes)
    : name_(path == "-" ? "standard input" : path),
      options_(std::move(options)),
      source_(std::make_unique<Source>(path, name_, options_.encoding, std::move(on_bytes))) {
  // A header must be whole in peek(), however wide it is.
  for (bool more = refill(); more && !text_.contains('\n') && text_.size() <= most_line_bytes;) more = refill();
  if (std::min(text_.find('\n'), text_.size()) > most_line_bytes) std::ignore = next();  // This refuses the line.
  constexpr std::string_view byte_order_mark = "\uFEFF";
  if (text_.starts_with(byte_order_mark)) position_ = byte_order_mark.size();
}

LineReader::~LineReader() = default;

std::size_t LineReader::likely_lines() const {
  return static_cast<std::size_t>(line_number_ * source_->whole_over_used(peek().size()));
}

bool LineReader::refill() {
  text_.erase(0, position_);
  position_ = 0;
  const std::size_t fresh = text_.size();
  const Source::Status status = source_->append_to(text_);
  if (after_carriage_return_ || text_.find('\r', fresh) != std::string::npos) {
    std::size_t kept = fresh;
    for (const char c : std::string_view(text_).substr(fresh)) {
      if (c != '\n' || !after_carriage_return_) text_[kept++] = c == '\r' ? '\n' : c;
      after_carriage_return_ = c == '\r';
    }
    text_.resize(kept);
  }
  const std::size_t null = text_.find('\0', fresh);
  if (status == Source::Status::bad_bytes || null != std::string::npos) {
    line_number_ += static_cast<std::uint32_t>(std::ranges::count(text_.substr(0, null), '\n')) + 1;
    throw error("this is not {} text; name the encoding with --encoding, such as gbk, latin1 or utf-16",
                options_.encoding);
  }
  return status == Source::Status::more;
}

std::optional<std::string_view> LineReader::next() {
  std::size_t end = text_.find('\n', position_);
  while (end == std::string::npos && peek().size() <= most_line_bytes && refill()) end = text_.find('\n');
  if (peek().empty()) return std::nullopt;
  unfinished_ = end == std::string::npos;
  const std::string_view line = peek().substr(0, end - position_);
  position_ += line.size() + (unfinished_ ? 0 : 1);
  ++line_number_;
  if (line.size() > most_line_bytes) throw error("the line is longer than the limit of 1 MiB");
  return line;
}

}  // namespace terracast
