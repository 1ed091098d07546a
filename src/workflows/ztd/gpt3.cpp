#include "terracast/workflows/ztd/gpt3.hpp"

#include <algorithm>

#include "terracast/core/huge_pages.hpp"
#include "terracast/core/vectorized.hpp"
#include "terracast/workflows/ztd/physics.hpp"

namespace terracast::ztd {
namespace {

enum Weather : std::uint8_t {
  pressure,
  temperature,
  humidity,
  lapse_rate,
  lambda,
  mean_temperature,
  undulation,
  ground
};

constexpr double dry_air_constant = 8.3143 / 0.028965;  // J/(kg K)
constexpr std::size_t block = 64;                       // Points whose intermediate values stay in cache.

using Eight = std::array<double, 8>;

/// The four cells around a location, with their bilinear weights.
struct Corners {
  std::array<std::size_t, 4> cells;
  std::array<double, 4> weights;
};

inline Corners corners_of(const Location& at, double spacing) {
  const double per_degree = 1 / spacing;
  const auto columns = static_cast<std::size_t>(360 / spacing);
  const std::size_t rows = columns / 2;
  const double east = (at.lon - 360 * std::floor(at.lon / 360)) * per_degree;
  const double south = (90 - at.lat) * per_degree;
  if (std::abs(at.lat) >= 90 - spacing / 2) {
    const std::size_t cell = (at.lat > 0 ? 0 : (rows - 1) * columns) + static_cast<std::size_t>(east) % columns;
    return {{cell, cell, cell, cell}, {1, 0, 0, 0}};
  }
  const double next_column = std::floor(east + 0.5);
  const double row = std::min(std::floor(south - 0.5), static_cast<double>(rows - 2));
  const double u = east + 0.5 - next_column;
  const double v = south - 0.5 - row;
  const auto index = static_cast<std::size_t>(next_column);
  const std::size_t left = index == 0 ? columns - 1 : index - 1;
  const std::size_t right = index == columns ? 0 : index;
  const std::size_t top = static_cast<std::size_t>(row) * columns;
  return {{top + left, top + right, top + columns + left, top + columns + right},
          {(1 - u) * (1 - v), u * (1 - v), (1 - u) * v, u * v}};
}

inline Eight in_season(const Gpt3::Terms& terms, double cosine, double sine) {
  const auto& t = terms.by_harmonic;
  Eight values{};
#pragma omp simd
  for (std::size_t q = 0; q < values.size(); ++q) {
    values[q] = t[0][q] + t[1][q] * cosine + t[2][q] * sine + t[3][q] * (2 * cosine * cosine - 1) +
                t[4][q] * (2 * sine * cosine);
  }
  return values;
}

double season_angle(Time time) { return 2 * std::numbers::pi / 365.25 * day_of_year(time); }

Eight interpolated(std::span<const Gpt3::Terms> grid, const Corners& corners, double angle) {
  Eight total{};
  for (std::size_t k = 0; k < 4; ++k) {
    add_scaled(total, in_season(grid[corners.cells[k]], std::cos(angle), std::sin(angle)), corners.weights[k]);
  }
  return total;
}

/// Up to `block` points, as arrays, so that each step runs on whole vectors.
struct alignas(64) Block {
  using Row = std::array<double, block>;
  Row cosine, sine, cos_twice_lat, height, orthometric;
  std::array<Row, 4> weight;
  std::array<std::array<Eight, block>, 4> node;  ///< By corner, point and Weather.
  std::array<Atmosphere, block> air;
};

TERRACAST_VECTORIZED void gather(Block& b, std::span<const Gpt3::Terms> grid, double spacing,
                                 std::span<const Location> locations, std::span<const Time> times) {
  const std::size_t stride = locations.size() == 1 ? 0 : 1;
  for (std::size_t i = 0; i < times.size(); ++i) {
    b.cosine[i] = b.sine[i] = season_angle(times[i]);
    b.cos_twice_lat[i] = 2 * degree * locations[i * stride].lat;
  }
  cos_in_place(b.cosine);
  sin_in_place(b.sine);
  cos_in_place(b.cos_twice_lat);
  for (std::size_t i = 0; i < times.size(); ++i) {
    const Location& location = locations[i * stride];
    const Corners corners = corners_of(location, spacing);
    b.height[i] = location.height;
    b.orthometric[i] = location.orthometric ? 1 : 0;
    for (std::size_t k = 0; k < 4; ++k) {
      b.weight[k][i] = corners.weights[k];
      b.node[k][i] = in_season(grid[corners.cells[k]], b.cosine[i], b.sine[i]);
    }
  }
}

/// Reduces each corner to the point's height first, and only then interpolates.
TERRACAST_VECTORIZED const std::array<Atmosphere, block>& reduce(Block& b) {
  for (std::size_t k = 0; k < 4; ++k) {
    for (std::size_t i = 0; i < block; ++i) b.height[i] += b.orthometric[i] * b.weight[k][i] * b.node[k][i][undulation];
  }
  Block::Row p{};
  Block::Row t{};
  Block::Row e{};
  Block::Row tm{};
  Block::Row decrease{};
  for (std::size_t k = 0; k < 4; ++k) {
    const auto& n = b.node[k];
    Block::Row dry{};
    Block::Row wet{};
    for (std::size_t i = 0; i < block; ++i) {
      const double above = b.height[i] - n[i][undulation] - n[i][ground];
      dry[i] = -above * standard_gravity / (dry_air_constant * n[i][temperature] * (1 + 0.6077 * n[i][humidity]));
      wet[i] = dry[i] * (n[i][lambda] + 1);
      t[i] += b.weight[k][i] * (n[i][temperature] + n[i][lapse_rate] * above);
    }
    exp_in_place(dry);
    exp_in_place(wet);
    for (std::size_t i = 0; i < block; ++i) {
      p[i] += b.weight[k][i] * n[i][pressure] * dry[i];
      e[i] += b.weight[k][i] * n[i][pressure] * wet[i] * n[i][humidity] / (0.622 + 0.378 * n[i][humidity]);
      tm[i] += b.weight[k][i] * n[i][mean_temperature];
      decrease[i] += b.weight[k][i] * n[i][lambda];
    }
  }
  for (std::size_t i = 0; i < block; ++i) {
    b.air[i] = {p[i],
                t[i],
                e[i],
                tm[i],
                hydrostatic_delay(p[i], gravity_factor(b.cos_twice_lat[i], b.height[i])),
                wet_delay(e[i], tm[i], dry_air_constant / ((decrease[i] + 1) * standard_gravity))};
  }
  return b.air;
}

}  // namespace

Gpt3::Gpt3(MatrixView grid, bool seasonal)
    : spacing_(2 * (90 - grid(0, 0))), weather_(grid.cols(), Terms{}), mapping_(grid.cols(), Terms{}) {
  struct Source {
    std::size_t first_field;
    double factor;
  };
  // To hPa, K, kg/kg, K/m, 1 and K; then to 1, 1 and mm.
  constexpr std::array<Source, 6> weather{{{2, 0.01}, {7, 1}, {12, 1e-3}, {17, 1e-3}, {34, 1}, {39, 1}}};
  constexpr std::array<Source, 6> mapping{{{24, 1e-3}, {29, 1e-3}, {44, 0.01}, {49, 0.01}, {54, 0.01}, {59, 0.01}}};
  for (std::size_t cell = 0; cell < grid.cols(); ++cell) {
    for (std::size_t h = 0; h < (seasonal ? 5U : 1U); ++h) {
      for (std::size_t q = 0; q < weather.size(); ++q) {
        weather_[cell].by_harmonic[h][q] = weather[q].factor * grid(weather[q].first_field + h, cell);
        mapping_[cell].by_harmonic[h][q] = mapping[q].factor * grid(mapping[q].first_field + h, cell);
      }
    }
    weather_[cell].by_harmonic[0][undulation] = grid(22, cell);
    weather_[cell].by_harmonic[0][ground] = grid(23, cell);
  }
}

std::vector<Atmosphere> Gpt3::at(std::span<const Location> locations, std::span<const Time> times) const {
  std::vector<Atmosphere> result;
  reserve_in_huge_pages(result, times.size());
  Block scratch{};
  for (std::size_t first = 0; first < times.size(); first += block) {
    const std::size_t count = std::min(block, times.size() - first);
    gather(scratch, weather_, spacing_, locations.size() == 1 ? locations : locations.subspan(first, count),
           times.subspan(first, count));
    result.append_range(std::span(reduce(scratch)).first(count));
  }
  return result;
}

Table Gpt3::extras(std::span<const Location> locations, std::span<const Time> times) const {
  TableBuilder table;
  for (std::size_t i = 0; i < times.size(); ++i) {
    const Corners corners = corners_of(locations[locations.size() == 1 ? 0 : i], spacing_);
    const Eight weather = interpolated(weather_, corners, season_angle(times[i]));
    const Eight mapping = interpolated(mapping_, corners, season_angle(times[i]));
    table.row().number("lapse_rate", 1000 * weather[lapse_rate], 7).number("lambda", weather[lambda], 7);
    table.number("undulation", weather[undulation], 7).number("ah", mapping[0], 12).number("aw", mapping[1], 12);
    for (std::size_t q = 2; const char* name : {"gn_h", "ge_h", "gn_w", "ge_w"}) table.number(name, mapping[q++], 7);
  }
  return table.finish();
}

double Gpt3::orthometric_height(const Location& location) const {
  if (location.orthometric) return location.height;
  if (!std::isnan(location.undulation)) return location.height - location.undulation;
  const Corners corners = corners_of(location, spacing_);
  double height = location.height;
  for (std::size_t k = 0; k < 4; ++k) {
    height -= corners.weights[k] * weather_[corners.cells[k]].by_harmonic[0][undulation];
  }
  return height;
}

}  // namespace terracast::ztd
