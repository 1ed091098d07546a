#pragma once

#include <string>

#include "terracast/core/grid.hpp"

namespace terracast {

/// Writes CF-1.7 NetCDF with gridline registration, as GMT, GDAL and xarray read it. Masked nodes are NaN.
/// @param history  how the file was made.
void write_netcdf(const Gridded& gridded, const std::string& history, const std::string& path);

/// The heights, in m, of a terrain file on longitude and latitude, interpolated bilinearly to the grid's nodes.
/// They are missing outside the file and at its empty cells. The sea floor becomes 0, with a notice.
[[nodiscard]] std::vector<double> read_terrain(const std::string& path, const Grid& grid, const Context& context);

}  // namespace terracast
