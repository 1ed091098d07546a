#pragma once

#include <span>
#include <string>

#include "terracast/commands/provenance.hpp"
#include "terracast/core/table.hpp"
#include "terracast/io/output_file.hpp"

namespace terracast {

/// `{"version", "settings", "inputs", "notices", "rows"}`, with one object per row and null for an empty cell.
void write_json(const Table& table, const Provenance& provenance, std::span<const std::string> notices,
                TextOutput& output);

/// `{"version", "settings", "inputs"}`.
void write_json(const Provenance& provenance, TextOutput& output);

}  // namespace terracast
