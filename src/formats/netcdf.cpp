#include "terracast/formats/netcdf.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>
#include <stdexcept>

#include "netcdf_library.hpp"
#include "terracast/core/error.hpp"

namespace terracast {
namespace {

constexpr std::string_view wgs84 =
    R"(GEOGCS["WGS 84",DATUM["WGS_1984",SPHEROID["WGS 84",6378137,298.257223563]],PRIMEM["Greenwich",0],)"
    R"(UNIT["degree",0.0174532925199433],AUTHORITY["EPSG","4326"]])";

void check(int status) {
  if (status != NC_NOERR) throw std::runtime_error(fmt::format("cannot write NetCDF: {}", netcdf().strerror(status)));
}

class Writer {
 public:
  explicit Writer(const std::string& path) {
    check(netcdf().create(path.c_str(), NC_CLOBBER | NC_64BIT_OFFSET, &file_));
  }
  ~Writer() {
    if (file_ >= 0) netcdf().abort(file_);
  }
  Writer(const Writer&) = delete;
  Writer& operator=(const Writer&) = delete;

  void text(int variable, const char* name, std::string_view value) const {
    check(netcdf().put_att_text(file_, variable, name, value.size(), std::to_address(value.begin())));
  }

  void numbers(int variable, const char* name, std::span<const double> values, nc_type type = NC_DOUBLE) const {
    check(netcdf().put_att_double(file_, variable, name, type, values.size(), values.data()));
  }

  [[nodiscard]] int dimension(const char* name, std::size_t size) const {
    int id = 0;
    check(netcdf().def_dim(file_, name, size, &id));
    return id;
  }

  /// The values are written by close(), so they must live until then.
  int variable(const std::string& name, std::span<const int> dimensions, std::span<const double> values) {
    int id = 0;
    check(
        netcdf().def_var(file_, name.c_str(), NC_DOUBLE, static_cast<int>(dimensions.size()), dimensions.data(), &id));
    std::array range{HUGE_VAL, -HUGE_VAL};
    for (const double value : values) range = {std::min(range[0], value), std::max(range[1], value)};  // Skips NaN.
    if (range[0] > range[1]) range = {missing, missing};
    if (!dimensions.empty()) numbers(id, "actual_range", range);
    pending_.emplace_back(id, values.data());
    return id;
  }

  void close() {
    check(netcdf().set_fill(file_, NC_NOFILL, nullptr));
    check(netcdf().enddef(file_));
    for (const auto& [id, values] : pending_) check(netcdf().put_var_double(file_, id, values));
    check(netcdf().close(std::exchange(file_, -1)));
  }

 private:
  int file_ = -1;
  std::vector<std::pair<int, const double*>> pending_;
};

struct AxisNames {
  const char* variable;
  const char* standard;
  const char* units;
  const char* axis;
};

int add_axis(Writer& file, const AxisNames& names, const std::vector<double>& nodes) {
  const std::array dimension{file.dimension(names.variable, nodes.size())};
  const int id = file.variable(names.variable, dimension, nodes);
  file.text(id, "long_name", names.standard);
  file.text(id, "standard_name", names.standard);
  file.text(id, "units", names.units);
  file.text(id, "axis", names.axis);
  return dimension[0];
}

}  // namespace

void write_netcdf(const Gridded& gridded, const std::string& history, const std::string& path) {
  constexpr std::array zero{0.0};
  // When a write fails, NetCDF deletes whatever has that name.
  if (std::filesystem::is_other(path)) throw InputError("NetCDF needs a plain file, which {} is not", path);
  Writer file(path);
  file.text(NC_GLOBAL, "Conventions", "CF-1.7");
  file.text(NC_GLOBAL, "title", gridded.title);
  file.text(NC_GLOBAL, "history", history);
  file.numbers(NC_GLOBAL, "node_offset", zero, NC_INT);
  const int lon = add_axis(file, {"lon", "longitude", "degrees_east", "X"}, gridded.grid.lon);
  const int lat = add_axis(file, {"lat", "latitude", "degrees_north", "Y"}, gridded.grid.lat);
  for (const Column& layer : gridded.layers.columns) {
    const int id = file.variable(layer.name, std::array{lat, lon}, std::get<Numbers>(layer.cells));
    file.text(id, "long_name", layer.meaning);
    file.text(id, "units", layer.unit);
    file.numbers(id, "_FillValue", std::array{missing});
    file.text(id, "grid_mapping", "grid_mapping");
  }
  const int mapping = file.variable("grid_mapping", {}, zero);
  file.text(mapping, "grid_mapping_name", "latitude_longitude");
  file.text(mapping, "spatial_ref", wgs84);  // GMT's name for it.
  file.text(mapping, "crs_wkt", wgs84);
  file.close();
}

}  // namespace terracast
