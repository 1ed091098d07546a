#pragma once

#include <span>
#include <string>

#include "terracast/core/options.hpp"
#include "terracast/core/table.hpp"
#include "terracast/io/output_file.hpp"

namespace terracast {

/// `{"version", "settings", "notices", "rows"}`, with one object per row and null for an empty cell.
void write_json(const Table& table, const OptionSet& settings, std::span<const std::string> notices,
                TextOutput& output);

}  // namespace terracast
