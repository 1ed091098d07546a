#include "terracast/report/plot.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <ranges>

#include "terracast/core/resample.hpp"
#include "terracast/core/text.hpp"
#include "terracast/geo/sphere.hpp"
#include "terracast/stats/summary.hpp"

namespace terracast::report {
namespace {

Numbers present(Numbers values) {
  std::erase_if(values, [](double value) { return !std::isfinite(value); });
  return values;
}

/// The largest of 1, 2 or 5 times a power of ten that does not exceed the size.
double round_size(double size) {
  if (!std::isfinite(size) || size <= 0) return 1;
  const double power = std::pow(10, std::floor(std::log10(size)));
  if (size >= 5 * power) return 5 * power;
  return size >= 2 * power ? 2 * power : power;
}

/// The decimals that show this many digits of a size.
int decimals_of(double size, int digits) {
  if (!std::isfinite(size) || size == 0) return 0;
  return std::clamp(digits - 1 - static_cast<int>(std::floor(std::log10(std::abs(size)))), 0, 20);
}

}  // namespace

std::string nth_colour(std::size_t index) {
  // Okabe and Ito's palette without its yellow, then colours of Paul Tol's muted scheme.
  static constexpr std::array colours{"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9",
                                      "#332288", "#882255", "#999933", "#44aa99", "#aa4499", "#117733"};
  return colours[index % colours.size()];
}

std::string with_unit(std::string_view name, std::string_view unit) {
  return unit.empty() ? std::string(name) : fmt::format("{} ({})", name, unit);
}

std::string rounded(double value) {
  return std::abs(value) < 1e-4 ? fmt::format("{:.3g}", value) : fmt::format("{:.{}f}", value, decimals_of(value, 3));
}

Numbers scaled(Numbers values, double factor) {
  for (double& value : values) value *= factor;
  return values;
}

Plot time_plot(std::string title, std::string y_label) {
  return {.title = std::move(title), .x = {.is_time = true}, .y = {std::move(y_label)}};
}

Layer time_line(std::string name, std::span<const Time> times, std::span<const double> values,
                std::span<const double> lo, std::span<const double> hi) {
  std::vector<std::size_t> rows;
  Times kept;
  for (std::size_t row = 0; row < times.size(); ++row) {
    if (std::isnan(values[row])) continue;
    rows.push_back(row);
    kept.push_back(times[row]);
  }
  constexpr std::size_t few = 16;
  Layer layer{.mark = rows.size() <= few ? Mark::line_and_points : Mark::line, .name = std::move(name)};
  const auto add = [&](std::size_t row, double blank) {
    layer.x.push_back(seconds(times[row]));
    layer.y.push_back(values[row] + blank);
    if (lo.empty()) return;
    layer.lo.push_back(lo[row] + blank);
    layer.hi.push_back(hi[row] + blank);
  };
  const Duration gap = rows.size() <= few ? Duration::max() : 4 * usual_step(kept);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (i > 0 && kept[i] - kept[i - 1] > gap) add(rows[i - 1], missing);
    add(rows[i], 0);
  }
  return layer;
}

Layer observed_line(std::span<const Time> times, std::span<const double> values) {
  Layer layer = time_line("observed", times, values);
  layer.colour = observed_colour;
  return layer;
}

Layer forecast_line(std::string method, const Table& forecast, const std::string& column, double factor) {
  const auto cells = [&](const char* suffix) { return scaled(forecast.numbers_or_missing(column + suffix), factor); };
  return time_line(std::move(method), forecast.times("time"), cells(""), cells("_lo"), cells("_hi"));
}

std::string forecast_text(const Table& forecast, const std::string& column, std::size_t row, std::string_view unit,
                          double level) {
  const double value = forecast.numbers(column)[row];
  const double lo = forecast.numbers_or_missing(column + "_lo")[row];
  const double hi = forecast.numbers_or_missing(column + "_hi")[row];
  const std::string suffix = unit.empty() ? "" : fmt::format(" {}", unit);
  if (std::isnan(hi - lo) || hi == lo) return fmt::format("{:.6g}{}", value, suffix);
  return fmt::format("{1:.{0}f}{2} ({3:g}% interval {4:.{0}f} to {5:.{0}f})", decimals_of(hi - lo, 2), value, suffix,
                     100 * level, lo, hi);
}

Layer& add_bar(Plot& plot, const std::string& name, double value) {
  const auto place = static_cast<double>(plot.y.categories.size());
  plot.y.categories.push_back(name);
  plot.layers.push_back(
      {.mark = Mark::bars, .name = name, .x = {value}, .y = {place}, .labels = {rounded(value)}, .in_legend = false});
  return plot.layers.back();
}

Plot histogram(std::string title, std::string x_label, std::vector<Layer> samples) {
  Plot plot{.title = std::move(title), .x = {std::move(x_label)}, .y = {.label = "Count", .from_zero = true}};
  Numbers sizes;
  for (Layer& sample : samples) {
    sample.x = present(std::move(sample.x));
    for (const double value : sample.x) sizes.push_back(std::abs(value));
  }
  if (sizes.empty()) return plot;
  const double reach = std::min(std::ranges::max(sizes), 3 * quantile(sizes, 0.9));
  const double wanted = std::clamp(std::sqrt(static_cast<double>(samples.front().x.size())) / 2, 5.0, 25.0);
  const double width = round_size(1.5 * reach / wanted);
  const double half = std::floor(reach / width) + 1;
  std::size_t outside = 0;
  for (Layer& sample : samples) {
    Numbers counts(static_cast<std::size_t>(2 * half));
    for (const double value : sample.x) {
      const double bin = std::floor(value / width) + half;
      if (bin < 0 || bin >= 2 * half) {
        ++outside;
      } else {
        ++counts[static_cast<std::size_t>(bin)];
      }
    }
    sample.mark = Mark::steps;
    sample.x.resize(counts.size());
    for (std::size_t bin = 0; bin < counts.size(); ++bin)
      sample.x[bin] = (static_cast<double>(bin) - half + 0.5) * width;
    sample.y = std::move(counts);
  }
  plot.layers = std::move(samples);
  if (outside > 0) plot.note = fmt::format("Not shown: {} beyond ±{:g}.", count_of(outside, "value"), half * width);
  return plot;
}

Region region_around(std::span<const double> lon, std::span<const double> lat) {
  const auto [west, east] = std::ranges::minmax(continuous_longitudes(lon));
  const auto [south, north] = std::ranges::minmax(lat);
  if (east - west > 300) return {-180, 180, -90, 90};
  // A lone point gets a degree around it, and a row of points more than a sliver.
  const double size = std::max({east - west, north - south, east == west && north == south ? 2.0 : 0.01});
  const double across = std::max(0.08 * size, (0.6 * size - (east - west)) / 2);
  const double up = std::max(0.08 * size, (0.5 * size - (north - south)) / 2);
  const double turns = 360 * std::floor((west + 180) / 360);
  return {west - across - turns, east + across - turns, std::max(south - up, -90.0), std::min(north + up, 90.0)};
}

Plot map_plot(std::string title, const Region& region, std::vector<Layer> layers) {
  return {.title = std::move(title),
          .x = {"Longitude (°E)"},
          .y = {"Latitude (°N)"},
          .layers = std::move(layers),
          .map = region};
}

Plot field_map(std::string title, const Grid& grid, Numbers values, std::string unit, bool diverging) {
  const auto half_step = [](const Numbers& nodes) { return nodes.size() > 1 ? (nodes[1] - nodes[0]) / 2 : 0.5; };
  const double dx = half_step(grid.lon);
  const double dy = half_step(grid.lat);
  Plot plot = map_plot(std::move(title),
                       {grid.lon.front() - dx, grid.lon.back() + dx, grid.lat.front() - dy, grid.lat.back() + dy});
  plot.scale = colour_scale(std::move(unit), values, diverging);
  plot.layers.push_back({.mark = Mark::field, .x = grid.lon, .y = grid.lat, .value = std::move(values)});
  return plot;
}

ColourScale colour_scale(std::string label, Numbers values, bool diverging) {
  values = present(std::move(values));
  if (values.empty()) return {std::move(label)};
  const double lo = quantile(values, 0.02);
  const double hi = quantile(values, 0.98);
  if (!diverging) return {std::move(label), lo, hi > lo ? hi : lo + 1};
  const double reach = std::max({std::abs(lo), std::abs(hi), 1e-12});
  return {std::move(label), -reach, reach, true};
}

ArrowKey key_for(const Layer& arrows, std::string unit) {
  Numbers sizes;
  for (const auto [east, north] : std::views::zip(arrows.east, arrows.north)) sizes.push_back(std::hypot(east, north));
  return {round_size(1.5 * quantile(present(std::move(sizes)), 0.9)), std::move(unit)};
}

Table rows_with(const Table& table, std::string_view column, std::string_view value) {
  if (!table.has(column)) return table;
  const Texts& texts = table.texts(column);
  std::vector<std::size_t> rows;
  for (std::size_t row = 0; row < texts.size(); ++row) {
    if (texts[row] == value) rows.push_back(row);
  }
  return table.select(rows);
}

}  // namespace terracast::report
