#include "terracast/io/output_file.hpp"

#include <fcntl.h>
#include <unistd.h>
#include <zlib.h>

#include <cerrno>
#include <filesystem>
#include <random>
#include <system_error>

#include "terracast/core/error.hpp"
#include "terracast/io/staged_files.hpp"

namespace terracast {

namespace fs = std::filesystem;

StagedFile::StagedFile(const std::string& path) : target_(path) {
  if (fs::is_directory(path)) throw InputError("cannot write {}: it is a folder", path);
  if (fs::is_other(path)) return;
  target_ = fs::weakly_canonical(path);  // Replace a link's target, not the link.
  const std::string name = fmt::format("{}.{:08x}.partial", target_, std::random_device{}());
  create_staged(name, [&] {
    const int descriptor = open(name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor < 0) throw InputError("cannot write {}: {}", path, std::generic_category().message(errno));
    close(descriptor);
  });
  temporary_ = name;
  if (fs::exists(target_)) fs::permissions(temporary_, fs::status(target_).permissions());
}

StagedFile::~StagedFile() {
  if (!temporary_.empty()) unlink(temporary_.c_str());
  forget_staged(temporary_);
}

void StagedFile::commit() {
  if (temporary_.empty()) return;
  const int descriptor = open(temporary_.c_str(), O_RDONLY | O_CLOEXEC);
  const int failure = descriptor >= 0 && fsync(descriptor) == 0 ? 0 : errno;
  if (descriptor >= 0) close(descriptor);
  if (failure != 0) throw std::system_error(failure, std::generic_category(), "cannot write " + target_);
  fs::rename(temporary_, target_);
  forget_staged(temporary_);
  temporary_.clear();
}

TextOutput::TextOutput(const std::string& path)
    : name_(path == "-" ? "standard output" : path),
      staged_(path == "-" || path == "/dev/stdout" ? nullptr : std::make_unique<StagedFile>(path)),
      file_(staged_ ? gzopen(staged_->path().c_str(), path.ends_with(".gz") ? "wb" : "wT")
                    : gzdopen(dup(STDOUT_FILENO), "wT"),
            gzclose) {
  if (!file_) fail();
}

void TextOutput::write(std::string_view text) {
  if (gzfwrite(std::to_address(text.begin()), 1, text.size(), file_.get()) != text.size()) fail();
}

void TextOutput::commit() {
  if (gzclose(file_.release()) != Z_OK) fail();
  if (staged_) staged_->commit();
}

void TextOutput::fail() const { throw std::system_error(errno, std::generic_category(), "cannot write " + name_); }

}  // namespace terracast
