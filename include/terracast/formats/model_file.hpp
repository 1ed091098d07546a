#pragma once

#include <map>
#include <string>
#include <vector>

#include "terracast/core/archive.hpp"
#include "terracast/io/line_reader.hpp"
#include "terracast/io/output_file.hpp"

namespace terracast {

/// A saved model, as JSON. Its first line gives the format's version and the SHA-256 of the other lines.
struct ModelFile {
  static constexpr int format_version = 1;

  std::string workflow;
  std::string made_by;                                       ///< The program's version, settings and input checksums.
  std::map<std::string, std::vector<std::string>> settings;  ///< By option, spelled as on the command line.
  Stored model;
};

void write_model(const ModelFile& file, TextOutput& output);

/// @throws InputError for any other kind of file, a damaged one, a newer format or more than 512 MiB.
[[nodiscard]] ModelFile read_model(LineReader& lines);

}  // namespace terracast
