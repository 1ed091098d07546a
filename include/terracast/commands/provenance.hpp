#pragma once

#include <string>
#include <vector>

namespace terracast {

/// What it takes to repeat a run.
struct Provenance {
  struct Setting {
    std::string name;
    std::vector<std::string> values;
    bool is_list = false;
  };
  struct Input {
    std::string path;
    std::string sha256;  ///< Of the file as stored; for a pipe, of its bytes after decompression.
  };

  std::string version;
  std::vector<Setting> settings;
  std::vector<Input> inputs;

  /// All of it in one line, for a file's header. Settings that cannot change the result are left out.
  [[nodiscard]] std::string line() const;
};

}  // namespace terracast
