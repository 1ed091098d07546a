#pragma once

#include <string>

#include "terracast/core/grid.hpp"

namespace terracast {

/// Writes CF-1.7 NetCDF with gridline registration, as GMT, GDAL and xarray read it. Masked nodes are NaN.
/// @param history  how the file was made.
void write_netcdf(const Gridded& gridded, const std::string& history, const std::string& path);

}  // namespace terracast
