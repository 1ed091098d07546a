#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "terracast/core/context.hpp"
#include "terracast/io/line_reader.hpp"

namespace terracast {

/// A file of model data that can be fetched from its publisher.
struct Dataset {
  std::string_view name;
  std::string_view file;
  std::string_view summary;
  std::string_view folder_url;
  /// Parses the whole file, and returns the time of its last entry, or `no_time` if it is no series.
  Time (*parse)(LineReader&);
};

[[nodiscard]] std::span<const Dataset> datasets();

/// The first of its copies in the data folders.
/// @throws InputError with the command that fetches it.
[[nodiscard]] std::string installed_path(const Dataset& dataset);

struct FetchOptions {
  std::optional<std::string> mirror;
  Duration timeout{30};

  void describe(OptionSet& options) {
    options.add("mirror", mirror, "Address of a folder that holds the same files");
    options.add("timeout", timeout, "Give up on a server that is silent for this long");
  }
};

/// Downloads into the per-user folder, and returns the file's path. The old file is replaced only once the new one has
/// parsed, and reaches at least as far.
/// @throws std::runtime_error naming the address and what went wrong.
std::string fetch(const Dataset& dataset, const FetchOptions& options, const Context& context);

}  // namespace terracast
