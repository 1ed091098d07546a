#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

namespace terracast {

/// The target that fuzz/run names.
inline std::string_view fuzz_target() {
  const char* name = std::getenv("FUZZ_TARGET");
  return name == nullptr ? "" : name;
}

/// Our readers take files, and some read a station or a variable from the file's name.
inline std::string saved_as(std::string_view name, std::string_view content) {
  const std::filesystem::path path = std::filesystem::temp_directory_path() / name;
  std::filesystem::remove(path);  // Truncating would make some file systems flush.
  std::ofstream(path, std::ios::binary) << content;
  return path;
}

}  // namespace terracast
