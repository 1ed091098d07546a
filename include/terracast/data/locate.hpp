#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace terracast {

/// The folder that `data fetch` writes to.
[[nodiscard]] std::string user_data_folder();

/// Where model data are looked for, in order: the folders of `TERRACAST_DATA` (separated by colons), the per-user
/// folder `$XDG_DATA_HOME/terracast` or `~/.local/share/terracast`, then the installed astropy-iers-data package.
[[nodiscard]] std::vector<std::string> data_folders();

/// Every file in those folders with one of the names, gzipped or not, in order of lookup.
[[nodiscard]] std::vector<std::string> find_data(std::span<const std::string_view> names);

}  // namespace terracast
