#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

#include "terracast/core/error.hpp"

namespace terracast {

/// Irregular numbers that any language reproduces: sin(0.7 i^2) + wave cos(0.3 i) + shift.
inline std::vector<double> test_signal(std::size_t count, double shift = 0, double wave = 0.6) {
  std::vector<double> values(count);
  for (std::size_t i = 0; i < count; ++i) {
    const auto t = static_cast<double>(i);
    values[i] = std::sin(t * t * 0.7) + wave * std::cos(t * 0.3) + shift;
  }
  return values;
}

/// The message of the InputError that `action` throws.
template <class Action>
std::string refusal(const Action& action) {
  try {
    std::ignore = action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "(accepted)";
}

/// A file in a folder of its own, removed at the end of the test.
class ScratchFile {
 public:
  explicit ScratchFile(const std::string& content = "", const std::string& name = "in.csv")
      : folder_(testing::TempDir() + "terracast-XXXXXX"), path_(std::string(mkdtemp(folder_.data())) + "/" + name) {
    std::ofstream(path_, std::ios::binary) << content;
  }
  ~ScratchFile() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
  }
  ScratchFile(const ScratchFile&) = delete;
  ScratchFile& operator=(const ScratchFile&) = delete;

  [[nodiscard]] const std::string& folder() const { return folder_; }
  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] std::string content() const { return (std::ostringstream() << std::ifstream(path_).rdbuf()).str(); }

 private:
  std::string folder_;
  std::string path_;
};

}  // namespace terracast
