#include "terracast/io/checksum.hpp"

#include <fmt/ranges.h>
#include <openssl/evp.h>

#include <array>
#include <fstream>
#include <stdexcept>

namespace terracast {

Sha256::Sha256() : state_(EVP_MD_CTX_new(), EVP_MD_CTX_free) {
  if (EVP_DigestInit(state_.get(), EVP_sha256()) != 1) throw std::runtime_error("OpenSSL offers no SHA-256");
}

void Sha256::add(std::string_view bytes) {
  EVP_DigestUpdate(state_.get(), std::to_address(bytes.begin()), bytes.size());
}

void Sha256::add_file(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::string chunk(1U << 17U, '\0');
  while (file.read(chunk.data(), std::ssize(chunk)).gcount() > 0) {
    add({chunk.data(), static_cast<std::size_t>(file.gcount())});
  }
}

std::string Sha256::hex() const {
  const Sha256 copy;
  EVP_MD_CTX_copy(copy.state_.get(), state_.get());
  std::array<unsigned char, 32> digest{};
  EVP_DigestFinal(copy.state_.get(), digest.data(), nullptr);
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

}  // namespace terracast
