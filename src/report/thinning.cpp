#include "thinning.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <unordered_set>

namespace terracast::report {
namespace {

using Rows = std::vector<std::size_t>;

constexpr std::size_t most_points = 5000;  // Of one layer; a browser draws that many markers without a pause.
constexpr std::size_t fewest_points = 20;
constexpr std::size_t page_budget = 600'000;  // Numbers, at about 10 bytes each.
constexpr std::size_t longest_label = 60;

constexpr std::array lists{&Layer::x,    &Layer::y,     &Layer::lo,         &Layer::hi,          &Layer::value,
                           &Layer::east, &Layer::north, &Layer::east_error, &Layer::north_error, &Layer::correlation};

std::size_t limit_of(const Layer& layer, std::size_t points) {
  if (layer.mark == Mark::field) return 10 * points;
  return layer.mark == Mark::arrows || layer.mark == Mark::strokes ? points / 10 : points;
}

std::size_t numbers_in(const Layer& layer, std::size_t points) {
  const std::size_t limit = limit_of(layer, points);
  std::size_t count = 0;
  for (const auto list : lists) count += std::min((layer.*list).size(), limit);
  if (layer.labels.empty()) return count;
  const std::size_t longest = std::min(std::ranges::max(layer.labels, {}, &std::string::size).size(), longest_label);
  return count + std::min(layer.labels.size(), limit) * (1 + longest / 5);
}

Rows every_nth(std::size_t count, std::size_t stride) {
  Rows rows;
  for (std::size_t row = 0; row < count; row += stride) rows.push_back(row);
  return rows;
}

/// The lowest and highest point of each stretch, and one of its breaks.
Rows extremes(const Numbers& y, std::size_t limit) {
  const std::size_t stretch = 2 * y.size() / limit + 1;
  Rows rows{0, y.size() - 1};
  for (std::size_t first = 0; first < y.size(); first += stretch) {
    std::size_t lowest = first;
    std::size_t highest = first;
    std::size_t gap = first;
    for (std::size_t row = first; row < std::min(first + stretch, y.size()); ++row) {
      if (std::isnan(y[row])) gap = row;
      if (y[row] < y[lowest] || std::isnan(y[lowest])) lowest = row;
      if (y[row] > y[highest] || std::isnan(y[highest])) highest = row;
    }
    rows.insert(rows.end(), {lowest, highest});
    if (std::isnan(y[gap])) rows.push_back(gap);
  }
  std::ranges::sort(rows);
  rows.erase(std::ranges::unique(rows).begin(), rows.end());
  return rows;
}

/// The first point in each cell of the finest grid that leaves few enough, so that sparse areas keep all theirs.
Rows one_per_cell(const Layer& layer, const Region& region, std::size_t limit) {
  for (double cell = (region.east - region.west) / 2000;; cell *= 1.15) {
    std::unordered_set<std::int64_t> taken;
    Rows rows;
    for (std::size_t row = 0; row < layer.x.size() && rows.size() <= limit; ++row) {
      const auto column = std::llround((layer.x[row] - region.west) / cell);
      if (taken.insert(column * 1'000'003 + std::llround((layer.y[row] - region.south) / cell)).second) {
        rows.push_back(row);
      }
    }
    if (rows.size() <= limit) return rows;
  }
}

template <class Cell>
void keep(std::vector<Cell>& cells, const Rows& rows) {
  if (cells.empty()) return;
  std::vector<Cell> kept;
  for (const std::size_t row : rows) kept.push_back(std::move(cells[row]));
  cells = std::move(kept);
}

std::string thin_field(Layer& field, std::size_t limit) {
  const std::size_t all = field.value.size();
  if (all <= limit) return "";
  std::size_t stride = 2;
  while ((field.x.size() / stride + 1) * (field.y.size() / stride + 1) > limit) ++stride;
  const Rows columns = every_nth(field.x.size(), stride);
  const Rows lines = every_nth(field.y.size(), stride);
  Rows nodes;
  for (const std::size_t line : lines) {
    for (const std::size_t column : columns) nodes.push_back(line * field.x.size() + column);
  }
  keep(field.value, nodes);
  keep(field.x, columns);
  keep(field.y, lines);
  return fmt::format("Thinned to {} of {} nodes, one in {} each way.", nodes.size(), all, stride);
}

std::string thin(Layer& layer, const Plot& plot, std::size_t limit) {
  if (layer.mark == Mark::field) return thin_field(layer, limit);
  for (std::string& label : layer.labels) label.resize(std::min(label.size(), longest_label));
  const std::size_t all = layer.x.size();
  if (all <= limit) return "";
  Rows rows = every_nth(all, all / limit + 1);
  std::string_view how = "at even steps";
  if (plot.map) {
    rows = one_per_cell(layer, *plot.map, limit);
    how = "one to a cell of the map";
  } else if (layer.mark != Mark::points) {
    rows = extremes(layer.y, limit);
    how = "keeping the highest and lowest of each stretch";
  }
  for (const auto list : lists) keep(layer.*list, rows);
  keep(layer.labels, rows);
  return fmt::format("Thinned to {} of {} points, {}.", rows.size(), all, how);
}

}  // namespace

void thin(std::span<Figure> figures) {
  std::vector<Plot*> plots;
  for (Figure& figure : figures) {
    for (Plot& plot : figure.plots) plots.push_back(&plot);
  }
  const auto total = [&](std::size_t points) {
    std::size_t count = 0;
    for (const Plot* plot : plots) {
      for (const Layer& layer : plot->layers) count += numbers_in(layer, points);
    }
    return count;
  };
  std::size_t points = most_points;
  while (points > 2 * fewest_points && total(points) > page_budget) points = points * 3 / 4;

  for (Plot* plot : plots) {
    std::string said;
    for (Layer& layer : plot->layers) {
      const std::string note = thin(layer, *plot, std::max(limit_of(layer, points), fewest_points));
      if (said.empty()) said = note;
    }
    if (!said.empty()) plot->note += (plot->note.empty() ? "" : " ") + said;
  }
}

}  // namespace terracast::report
