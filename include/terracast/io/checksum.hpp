#pragma once

#include <memory>
#include <string>
#include <string_view>

struct evp_md_ctx_st;  // NOLINT(readability-identifier-naming): OpenSSL's name

namespace terracast {

class Sha256 {
 public:
  Sha256();

  void add(std::string_view bytes);
  /// Adds the file as it is stored, compressed or not. An unreadable file adds nothing; its reader reports that.
  void add_file(const std::string& path);
  /// Of the bytes so far, as `sha256sum` prints it.
  [[nodiscard]] std::string hex() const;

 private:
  std::unique_ptr<evp_md_ctx_st, void (*)(evp_md_ctx_st*)> state_;
};

}  // namespace terracast
