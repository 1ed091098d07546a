#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>
#include <numeric>

#include "netcdf_library.hpp"
#include "terracast/core/error.hpp"
#include "terracast/core/text.hpp"
#include "terracast/formats/netcdf.hpp"

namespace terracast {
namespace {

constexpr std::size_t most_cells = 200'000'000;

/// Where a coordinate falls between two nodes of an axis.
struct Bracket {
  std::size_t first = 0;
  double fraction = missing;  ///< Missing outside the axis.
};

/// Up to half a step past either end counts as that end, since pixel grids list their cells' centres.
Bracket bracket(const std::vector<double>& axis, double value) {
  const bool rising = axis.front() < axis.back();
  const auto after = std::ranges::partition_point(axis, [&](double node) { return (node <= value) == rising; });
  const auto first =
      static_cast<std::size_t>(std::clamp<std::ptrdiff_t>(after - axis.begin() - 1, 0, std::ssize(axis) - 2));
  const double fraction = (value - axis[first]) / (axis[first + 1] - axis[first]);
  return {first, std::abs(fraction - 0.5) <= 1 + 1e-6 ? std::clamp(fraction, 0.0, 1.0) : missing};
}

class Terrain {
 public:
  explicit Terrain(std::string path) : path_(std::move(path)) {
    // NetCDF would take a URL, and fetch it.
    if (!std::filesystem::is_regular_file(path_)) throw InputError("cannot open {}: there is no such file", path_);
    check(netcdf().open(std::filesystem::canonical(path_).c_str(), NC_NOWRITE, &file_));
  }
  ~Terrain() { netcdf().close(file_); }
  Terrain(const Terrain&) = delete;
  Terrain& operator=(const Terrain&) = delete;

  [[nodiscard]] std::vector<double> sample(const Grid& grid) {
    check_is_whole();
    find_variable();
    const std::vector<double> lon = axis(dimensions_[lon_first_ ? 0 : 1]);
    const std::vector<double> lat = axis(dimensions_[lon_first_ ? 1 : 0]);
    if (lon.size() * lat.size() > most_cells) {
      throw InputError("{}: more than the limit of {} cells; cut out your region", path_, most_cells);
    }
    std::vector<float> cells(lon.size() * lat.size());
    check(netcdf().get_var_float(file_, variable_, cells.data()));
    std::vector<float> blanks;
    for (const double blank : numbers("missing_value")) blanks.push_back(static_cast<float>(blank));
    blanks.push_back(static_cast<float>(number("_FillValue", default_fill())));
    std::vector<double> valid = numbers("valid_range");
    if (valid.size() != 2) valid = {number("valid_min", missing), number("valid_max", missing)};
    const double factor = number("scale_factor", 1) * metres_per_unit();
    const double offset = number("add_offset", 0) * metres_per_unit();
    const auto height = [&](std::size_t x, std::size_t y) {
      const float cell = cells[lon_first_ ? x * lat.size() + y : y * lon.size() + x];
      const bool is_blank = std::ranges::contains(blanks, cell) || cell < valid[0] || cell > valid[1];
      return is_blank ? missing : offset + factor * cell;
    };
    // An empty cell with no weight must not blank a node.
    const auto mix = [](double a, double b, double fraction) {
      return std::lerp(fraction == 1 ? b : a, fraction == 0 ? a : b, fraction);
    };

    std::vector<double> heights;
    for (const double north : grid.lat) {
      const Bracket y = bracket(lat, north);
      for (const double east : grid.lon) {
        const Bracket x = bracket(lon, east - 360 * std::round((east - std::midpoint(lon.front(), lon.back())) / 360));
        const auto along = [&](std::size_t row) {
          return mix(height(x.first, row), height(x.first + 1, row), x.fraction);
        };
        heights.push_back(std::isnan(x.fraction + y.fraction) ? missing
                                                              : mix(along(y.first), along(y.first + 1), y.fraction));
      }
    }
    return heights;
  }

 private:
  void check(int status) const {
    if (status != NC_NOERR) throw InputError("{}: {}", path_, netcdf().strerror(status));
  }

  [[nodiscard]] std::string dimension_name(int dimension) const {
    std::array<char, NC_MAX_NAME + 1> name{};
    check(netcdf().inq_dimname(file_, dimension, name.data()));
    return name.data();
  }

  /// The only variable on longitude and latitude, or else the one with a usual name for height.
  void find_variable() {
    int count = 0;
    check(netcdf().inq_nvars(file_, &count));
    std::vector<int> found;
    for (int variable = 0; variable < count; ++variable) {
      int rank = 0;
      std::array<char, NC_MAX_NAME + 1> name{};
      check(netcdf().inq_var(file_, variable, name.data(), nullptr, &rank, nullptr, nullptr));
      if (rank != 2) continue;
      found.push_back(variable);
      if (!std::ranges::contains(std::array<std::string_view, 5>{"z", "height", "elevation", "dem", "topo"},
                                 lower(name.data()))) {
        continue;
      }
      found = {variable};
      break;
    }
    if (found.size() != 1) {
      throw InputError("{}: expected one two-dimensional variable, or one named z, height or elevation", path_);
    }
    variable_ = found.front();
    check(netcdf().inq_vardimid(file_, variable_, dimensions_.data()));
    const std::string first = lower(dimension_name(dimensions_[0]));
    lon_first_ = first.starts_with("lon") || first == "x";
  }

  [[nodiscard]] std::vector<double> axis(int dimension) const {
    const std::string name = dimension_name(dimension);
    std::size_t size = 0;
    int variable = 0;
    int rank = 0;
    int own = -1;
    check(netcdf().inq_dimlen(file_, dimension, &size));
    if (netcdf().inq_varid(file_, name.c_str(), &variable) == NC_NOERR)
      check(netcdf().inq_varndims(file_, variable, &rank));
    if (rank == 1) check(netcdf().inq_vardimid(file_, variable, &own));
    if (own != dimension || size < 2 || size > most_cells) {
      throw InputError("{}: {} needs a coordinate variable with at least two nodes", path_, name);
    }
    std::vector<double> nodes(size);
    check(netcdf().get_var_double(file_, variable, nodes.data()));
    const bool ordered = std::ranges::is_sorted(nodes) || std::ranges::is_sorted(nodes, std::greater{});
    if (!ordered || !std::ranges::all_of(nodes, [](double node) { return std::abs(node) <= 720; })) {
      throw InputError("{}: {} is not in degrees and in order; the terrain must be on longitude and latitude", path_,
                       name);
    }
    return nodes;
  }

  /// In the classic formats, NetCDF reads zeros past the end of a file.
  void check_is_whole() const {
    int format = 0;
    int count = 0;
    check(netcdf().inq_format(file_, &format));
    if (format == NC_FORMAT_NETCDF4 || format == NC_FORMAT_NETCDF4_CLASSIC) return;
    check(netcdf().inq_nvars(file_, &count));
    double bytes = 0;
    for (int variable = 0; variable < count; ++variable) {
      nc_type type = 0;
      int rank = 0;
      std::size_t size = 0;
      check(netcdf().inq_var(file_, variable, nullptr, &type, &rank, nullptr, nullptr));
      check(netcdf().inq_type(file_, type, nullptr, &size));
      std::vector<int> dimensions(static_cast<std::size_t>(rank));
      check(netcdf().inq_vardimid(file_, variable, dimensions.data()));
      auto product = static_cast<double>(size);
      for (const int dimension : dimensions) {
        check(netcdf().inq_dimlen(file_, dimension, &size));
        product *= static_cast<double>(size);
      }
      bytes += product;
    }
    if (static_cast<double>(std::filesystem::file_size(path_)) < bytes)
      throw InputError("{}: the file is truncated", path_);
  }

  /// What unwritten cells hold, if the variable names nothing else.
  [[nodiscard]] double default_fill() const {
    nc_type type = 0;
    check(netcdf().inq_vartype(file_, variable_, &type));
    if (type == NC_SHORT) return NC_FILL_SHORT;
    if (type == NC_USHORT) return NC_FILL_USHORT;
    return type == NC_INT ? double{NC_FILL_INT} : double{NC_FILL_FLOAT};
  }

  [[nodiscard]] std::vector<double> numbers(const char* attribute) const {
    std::size_t length = 0;
    if (netcdf().inq_attlen(file_, variable_, attribute, &length) != NC_NOERR) return {};
    std::vector<double> values(length);
    check(netcdf().get_att_double(file_, variable_, attribute, values.data()));
    return values;
  }

  [[nodiscard]] double number(const char* attribute, double otherwise) const {
    const std::vector<double> values = numbers(attribute);
    return values.size() == 1 ? values.front() : otherwise;
  }

  [[nodiscard]] double metres_per_unit() const {
    std::size_t length = 0;
    if (netcdf().inq_attlen(file_, variable_, "units", &length) != NC_NOERR) return 1;
    std::string unit(length, ' ');
    if (netcdf().get_att_text(file_, variable_, "units", unit.data()) != NC_NOERR && length == 1) {
      char* text = nullptr;  // NetCDF-4 has a second type of text.
      check(netcdf().get_att_string(file_, variable_, "units", &text));
      unit = text == nullptr ? "" : text;
      netcdf().free_string(1, &text);
    }
    unit = lower(trim(unit.substr(0, unit.find('\0'))));
    if (unit == "km") return 1000;
    if (unit.empty() || unit == "m" || unit.starts_with("met")) return 1;
    throw InputError("{}: the heights are in {}, not m or km", path_, quote(unit));
  }

  std::string path_;
  int file_ = -1;
  int variable_ = -1;
  std::array<int, 2> dimensions_{};
  bool lon_first_ = false;
};

}  // namespace

std::vector<double> read_terrain(const std::string& path, const Grid& grid, const Context& context) {
  std::vector<double> heights = Terrain(path).sample(grid);
  const auto is_sea_floor = [](double height) { return height < -450; };  // The Dead Sea's shore is at -430 m.
  if (const auto count = std::ranges::count_if(heights, is_sea_floor); count > 0) {
    context.notice("{}: using height 0 at {} on the sea floor", path,
                   count_of(static_cast<std::size_t>(count), "node"));
    std::ranges::replace_if(heights, is_sea_floor, 0.0);
  }
  if (std::ranges::any_of(heights, [](double height) { return height > 9000; })) {
    throw InputError("{}: heights over 9000 cannot be in m", path);
  }
  return heights;
}

}  // namespace terracast
