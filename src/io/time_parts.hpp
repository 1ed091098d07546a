#pragma once

#include <span>
#include <string>

#include "terracast/core/table.hpp"
#include "terracast/io/schema.hpp"

/// The ways in which a file can spread the `time` column over several others.
namespace terracast {

[[nodiscard]] bool is_composite_time(const ColumnSpec& spec);

/// Every column that can take part.
[[nodiscard]] Schema time_parts(const ColumnSpec& time);

[[nodiscard]] bool parts_make_a_time(std::span<const std::string> names, const ColumnSpec& time);

/// Replaces the parts by one `time` column, which comes first.
/// @throws InputError for a date that does not exist, a date that contradicts its MJD, or a required time left empty.
void combine_time_parts(Table& table, const ColumnSpec& time);

}  // namespace terracast
