#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "terracast/core/error.hpp"
#include "terracast/core/options.hpp"

namespace terracast {

/// Says which of a file's columns holds one of ours.
struct ColumnName {
  std::string tidy;
  std::string in_file;
  std::shared_ptr<bool> found = std::make_shared<bool>();  ///< Set when a table is read by it; copies share it.
};

template <>
struct Spelling<ColumnName> {
  static constexpr std::string_view placeholder = "OURS=YOURS";
  static ColumnName parse(std::string_view text);
  static std::string show(const ColumnName& value) { return value.tidy + "=" + value.in_file; }
};

/// How to read a file: what its content cannot tell.
struct ReadOptions {
  std::string encoding = "utf-8";
  std::optional<std::string> date_order;
  std::vector<ColumnName> columns{};
  int threads = 1;  ///< For tables; 0 means one per core.

  void describe(OptionSet& options) {
    options.add("encoding", encoding, "Encoding of the input files, such as gbk, latin1 or utf-16");
    options.add("date_order", date_order, "How to read dates such as 01/02/2024").one_of({"dmy", "mdy"});
    options.add("columns", columns, "The input's own names for columns, such as time=Stamp,precip=Rain_mm");
  }

  /// Call it once all inputs are read, since each may have only some of the columns.
  /// @throws InputError for an entry of `columns` that none of them used.
  void check_columns_found() const;
};

/// Streams a text file, gzipped or not, as UTF-8 lines. LF, CRLF and CR all end a line.
/// Limits: 1 MiB a line, and 16 GiB in all after decompression.
class LineReader {
 public:
  using Listener = std::function<void(std::string_view)>;

  /// The path `-` is standard input.
  /// @param on_bytes  hears the bytes as they are read, after decompression.
  /// @throws InputError, here or later, if the file is unreadable, cut short or not text in the given encoding.
  explicit LineReader(const std::string& path, ReadOptions options = {}, Listener on_bytes = {});
  ~LineReader();
  LineReader(const LineReader&) = delete;
  LineReader& operator=(const LineReader&) = delete;

  /// The next line, valid until the next call, or nothing at the end.
  [[nodiscard]] std::optional<std::string_view> next();
  /// The text ahead, not consumed: enough of a file's start to recognise its format.
  [[nodiscard]] std::string_view peek() const { return std::string_view(text_).substr(position_); }

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const ReadOptions& options() const { return options_; }
  [[nodiscard]] std::uint32_t line_number() const { return line_number_; }
  /// A guess at the file's number of lines, from its size and those read so far; 0 for a pipe.
  [[nodiscard]] std::size_t likely_lines() const;
  /// Whether the file ended inside the line last returned, with no line break.
  [[nodiscard]] bool line_was_unfinished() const { return unfinished_; }

  /// An error that starts with the file and the line last returned.
  template <class... Args>
  [[nodiscard]] InputError error(fmt::format_string<Args...> format, Args&&... args) const {
    return error_at(line_number_, format, std::forward<Args>(args)...);
  }
  /// The same for another line. It may be called while a second thread reads on.
  template <class... Args>
  [[nodiscard]] InputError error_at(std::uint32_t line, fmt::format_string<Args...> format, Args&&... args) const {
    return InputError("{}:{}: {}", name_, line, fmt::format(format, std::forward<Args>(args)...));
  }

 private:
  class Source;
  bool refill();

  std::string name_;
  ReadOptions options_;
  std::unique_ptr<Source> source_;
  std::string text_;
  std::size_t position_ = 0;
  std::uint32_t line_number_ = 0;
  bool unfinished_ = false;
  bool after_carriage_return_ = false;
};

}  // namespace terracast
