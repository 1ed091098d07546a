#include "plot_json.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>
#include <ranges>

#include "coastlines.hpp"

namespace terracast::report {
namespace {

using Json = nlohmann::json;

/// Gives each method one colour. Ours have the same in every report: blue for auto, red for a paper's, grey for a
/// baseline. Further variants, and other people's methods, take the colours that are left.
class Palette {
 public:
  explicit Palette(std::span<const Figure> figures) {
    Texts methods;
    for (const Figure& figure : figures) {
      for (const Plot& plot : figure.plots) {
        for (const Layer& layer : plot.layers) {
          if (layer.colour.empty() && layer.value.empty()) methods.push_back(causal(layer.name));
        }
      }
    }
    for (const std::string& method : methods.levels()) {
      const std::string own = usual_colour(family_of(method));
      if (!own.empty() && (method == family_of(method) || !is_used(own))) colours_[method] = own;
    }
    std::size_t next = 2;
    for (const std::string& method : methods.levels()) {
      if (colours_.contains(method)) continue;
      while (next < 12 && is_used(nth_colour(next))) ++next;
      colours_[method] = nth_colour(next++);
    }
  }

  [[nodiscard]] std::string of(const Layer& layer) const {
    return layer.colour.empty() && layer.value.empty() ? colours_.at(causal(layer.name)) : layer.colour;
  }

 private:
  static std::string causal(std::string method) {
    constexpr std::string_view mark = " (look-ahead)";
    if (const std::size_t at = method.find(mark); at != std::string::npos) method.erase(at, mark.size());
    return method;
  }

  static std::string usual_colour(std::string_view family) {
    static const std::map<std::string_view, std::size_t> places{
        {"auto", 0},       {"pso-ffrls-mar", 1}, {"klsc", 1},      {"mgpt3", 1}, {"tvfemd-fln", 1}, {"fsop", 1},
        {"bulletin-a", 2}, {"gpt3", 2},          {"lightgbm", 2},  {"lstm", 3},  {"ls-mar", 3},     {"unb3m", 3},
        {"informer", 4},   {"pso-ffrls-ar", 4},  {"wd-ls-wnn", 5}, {"ar", 5},    {"climatology", 5}};
    if (family == "ls-ar" || family == "tlsc" || family == "persistence") return neutral_colour;
    return places.contains(family) ? nth_colour(places.at(family)) : "";
  }

  [[nodiscard]] bool is_used(const std::string& colour) const {
    return std::ranges::contains(colours_ | std::views::values, colour);
  }

  std::map<std::string, std::string> colours_;
};

/// Rounded to five digits of their spread, which is finer than any screen, but never past whole numbers.
Json numbers(const Numbers& values) {
  double lo = missing;
  double hi = missing;
  for (const double value : values) std::tie(lo, hi) = std::pair(std::fmin(lo, value), std::fmax(hi, value));
  const double spread = hi > lo ? hi - lo : std::abs(hi) / 100;
  const double scale = spread > 0 ? std::pow(10, std::clamp(4 - std::floor(std::log10(spread)), 0.0, 300.0)) : 1;
  Json list = Json::array();
  for (const double value : values) list.push_back(std::round(value * scale) / scale);
  return list;
}

Json json_of(const Axis& axis) {
  return {{"label", axis.label},
          {"isTime", axis.is_time},
          {"fromZero", axis.from_zero},
          {"most", axis.most},
          {"categories", axis.categories}};
}

Json json_of(Layer layer, const Plot& plot, const Palette& palette) {
  static constexpr std::array marks{"line", "lineAndPoints", "points", "bars", "steps", "field", "arrows", "strokes"};
  if (plot.map && layer.mark != Mark::field) {
    const double middle = (plot.map->west + plot.map->east) / 2;
    for (double& lon : layer.x) lon = middle + std::remainder(lon - middle, 360);
  }
  Json json{{"mark", marks[static_cast<std::size_t>(layer.mark)]},
            {"name", layer.name},
            {"colour", palette.of(layer)},
            {"looksAhead", looks_ahead(layer.name)},
            {"inLegend", layer.in_legend && !layer.name.empty()},
            {"hanging", layer.hanging},
            {"x", numbers(layer.x)},
            {"y", numbers(layer.y)}};
  for (const auto& [name, list] : {std::pair{"lo", &layer.lo},
                                   {"hi", &layer.hi},
                                   {"value", &layer.value},
                                   {"east", &layer.east},
                                   {"north", &layer.north},
                                   {"eastError", &layer.east_error},
                                   {"northError", &layer.north_error},
                                   {"correlation", &layer.correlation}}) {
    if (!list->empty()) json[name] = numbers(*list);
  }
  if (!layer.labels.empty()) json["labels"] = layer.labels;
  return json;
}

Json json_of(const Plot& plot, const Palette& palette) {
  Json json{{"title", plot.title},
            {"x", json_of(plot.x)},
            {"y", json_of(plot.y)},
            {"hangingLabel", plot.hanging_label},
            {"equalScales", plot.equal_scales},
            {"key", {{"size", plot.key.size}, {"unit", plot.key.unit}}},
            {"layers", Json::array()},
            {"guides", Json::array()}};
  const ColourScale& scale = plot.scale;
  json["scale"] = {{"label", scale.label}, {"lo", scale.lo}, {"hi", scale.hi}, {"diverging", scale.diverging}};
  for (const Layer& layer : plot.layers) json["layers"].push_back(json_of(layer, plot, palette));
  for (const Guide& guide : plot.guides) json["guides"].push_back({{"y", guide.y}, {"label", guide.label}});
  return json;
}

}  // namespace

std::string plots_as_json(std::span<const Figure> figures) {
  const Palette palette(figures);
  Json plots = Json::array();
  Json coasts = Json::object();
  for (const Figure& figure : figures) {
    for (const Plot& plot : figure.plots) {
      plots.push_back(json_of(plot, palette));
      if (!plot.map) continue;
      const auto [west, east, south, north] = *plot.map;
      const std::string name = Spelling<Region>::show(*plot.map);
      plots.back()["map"] = {{"west", west}, {"east", east}, {"south", south}, {"north", north}, {"coast", name}};
      if (coasts.contains(name)) continue;
      const Layer coast = coastlines(*plot.map);
      coasts[name] = {{"x", numbers(coast.x)}, {"y", numbers(coast.y)}};
    }
  }
  const Json all{{"plots", std::move(plots)}, {"coasts", std::move(coasts)}};
  std::string safe;
  for (const char c : all.dump(-1, ' ', false, Json::error_handler_t::replace)) {
    if (c == '<') {
      safe += "\\u003c";
    } else {
      safe += c;
    }
  }
  return safe;
}

}  // namespace terracast::report
