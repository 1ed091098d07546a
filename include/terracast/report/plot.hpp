#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "terracast/core/grid.hpp"
#include "terracast/core/table.hpp"

/// Plots as plain values, and the builders that all workflows share. All text is shown as text. Give a plot all its
/// data: the page thins what is too long, and says so.
namespace terracast::report {

enum class Mark : std::uint8_t {
  line,
  line_and_points,
  points,
  bars,     ///< They lie along x if the y axis has categories.
  steps,    ///< A histogram's outline, with x at the middles of its bins.
  field,    ///< x and y are a grid's lines, and `value` has its nodes with x running fastest.
  arrows,   ///< With 95% ellipses, if there are errors.
  strokes,  ///< Arrows without heads, centred on their points: principal axes.
};

/// Each list is empty or as long as `x`. A missing y breaks a line.
struct Layer {
  Mark mark = Mark::line;
  std::string name{};  ///< For the legend. A method's name also sets its colour.
  Numbers x{};
  Numbers y{};
  Numbers lo{};  ///< A band around a line; error bars on other marks.
  Numbers hi{};
  Numbers value{};  ///< Colours the points or nodes, on the plot's scale.
  Numbers east{};
  Numbers north{};
  Numbers east_error{};
  Numbers north_error{};
  Numbers correlation{};
  std::vector<std::string> labels{};  ///< Written on bars, and shown on pointing at other marks.
  std::string colour{};               ///< For what is not a method.
  bool in_legend = true;
  bool hanging = false;  ///< Hangs from the top, on the right-hand axis, as rain does.
};

struct Axis {
  std::string label{};
  bool is_time = false;  ///< In seconds since 1970.
  bool from_zero = false;
  double most = missing;                  ///< With `from_zero`, a fixed end.
  std::vector<std::string> categories{};  ///< The names of 0, 1, 2 ...
};

struct ColourScale {
  std::string label{};
  double lo = 0;
  double hi = 1;
  bool diverging = false;
};

/// A horizontal line.
struct Guide {
  double y = 0;
  std::string label{};
};

/// The arrow of a map's scale.
struct ArrowKey {
  double size = 1;
  std::string unit{};
};

struct Plot {
  std::string title{};
  Axis x{};
  Axis y{};
  std::vector<Layer> layers{};
  std::vector<Guide> guides{};
  std::string hanging_label{};
  bool equal_scales = false;
  std::optional<Region> map{};  ///< Makes it a map with coastlines. Longitudes may be in any convention.
  ColourScale scale{};
  ArrowKey key{};
  std::string view{};  ///< A figure shows one view at a time, such as one station's plots.
  std::string note{};
};

inline constexpr std::size_t most_views = 12;
inline constexpr auto observed_colour = "#222222";
inline constexpr auto neutral_colour = "#8c8c8c";

/// Colours that colour-blind readers can tell apart; they repeat after twelve.
[[nodiscard]] std::string nth_colour(std::size_t index);

/// `name (unit)`, or the name alone.
[[nodiscard]] std::string with_unit(std::string_view name, std::string_view unit);
/// To three digits, and without an exponent from 0.0001 up.
[[nodiscard]] std::string rounded(double value);
[[nodiscard]] Numbers scaled(Numbers values, double factor);

[[nodiscard]] inline double seconds(Time time) { return static_cast<double>(time.time_since_epoch().count()); }
[[nodiscard]] Plot time_plot(std::string title, std::string y_label);
/// A line through the values that are present, broken at gaps. Times rise. `lo` and `hi` may be empty.
[[nodiscard]] Layer time_line(std::string name, std::span<const Time> times, std::span<const double> values,
                              std::span<const double> lo = {}, std::span<const double> hi = {});
[[nodiscard]] Layer observed_line(std::span<const Time> times, std::span<const double> values);
/// A prediction table's column, with the band of its `_lo` and `_hi`.
[[nodiscard]] Layer forecast_line(std::string method, const Table& forecast, const std::string& column,
                                  double factor = 1);
/// `12.3 mm (95% interval 10.1 to 14.6)`, with as many decimals as the interval's width deserves.
[[nodiscard]] std::string forecast_text(const Table& forecast, const std::string& column, std::size_t row,
                                        std::string_view unit, double level);

/// Adds a horizontal bar below the others, named on the axis and labelled with its value.
Layer& add_bar(Plot& plot, const std::string& name, double value);

/// Layers with samples in `x` become outlines on common bins. Outliers are left out, with a note.
[[nodiscard]] Plot histogram(std::string title, std::string x_label, std::vector<Layer> samples);

/// The points with a margin, cut at the widest gap in longitude.
[[nodiscard]] Region region_around(std::span<const double> lon, std::span<const double> lat);
[[nodiscard]] Plot map_plot(std::string title, const Region& region, std::vector<Layer> layers = {});
/// One quantity on a grid, coloured by colour_scale().
[[nodiscard]] Plot field_map(std::string title, const Grid& grid, Numbers values, std::string unit,
                             bool diverging = false);
/// From the 2nd to the 98th percentile; if diverging, even about zero.
[[nodiscard]] ColourScale colour_scale(std::string label, Numbers values, bool diverging = false);
/// A round size near that of the layer's longer arrows.
[[nodiscard]] ArrowKey key_for(const Layer& arrows, std::string unit);

/// The rows for which a text column has this value; all, if there is no such column.
[[nodiscard]] Table rows_with(const Table& table, std::string_view column, std::string_view value);

}  // namespace terracast::report
