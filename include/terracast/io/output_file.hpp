#pragma once

#include <memory>
#include <string>
#include <string_view>

struct gzFile_s;  // NOLINT(readability-identifier-naming): zlib's name

namespace terracast {

/// A file that appears whole or not at all: it is written under a temporary name and renamed by commit().
/// Devices and pipes, which cannot be replaced, are written directly.
class StagedFile {
 public:
  /// @throws InputError if the folder does not exist or cannot be written to.
  explicit StagedFile(const std::string& path);
  ~StagedFile();
  StagedFile(const StagedFile&) = delete;
  StagedFile& operator=(const StagedFile&) = delete;

  /// Where to write.
  [[nodiscard]] const std::string& path() const { return temporary_.empty() ? target_ : temporary_; }
  void commit();

 private:
  std::string target_;
  std::string temporary_;
};

/// Text output to a staged file, gzipped if its name ends in `.gz`, or to standard output for the path `-`.
class TextOutput {
 public:
  explicit TextOutput(const std::string& path);

  void write(std::string_view text);
  /// Without this call, a file's old content stays.
  void commit();

 private:
  [[noreturn]] void fail() const;

  std::string name_;
  std::unique_ptr<StagedFile> staged_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
};

}  // namespace terracast
