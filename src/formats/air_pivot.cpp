#include "air_pivot.hpp"

#include <cmath>
#include <utility>

#include "terracast/core/error.hpp"
#include "terracast/core/text.hpp"

namespace terracast::air {

void Pivot::add(std::string_view station, Time time, std::string_view quantity, double value, std::uint32_t line) {
  if (std::isnan(value)) return;
  auto known = rows_.find(station);
  if (known == rows_.end()) known = rows_.try_emplace(std::string(station)).first;
  const auto [entry, is_new] = known->second.try_emplace(time, times_.size());
  if (is_new) {
    stations_.push_back(station);
    times_.push_back(time);
    lines_.push_back(line);
  }
  Numbers& column = values_[quantity];
  column.resize(times_.size(), missing);
  const double before = std::exchange(column[entry->second], value);
  if (!std::isnan(before) && before != value) {
    throw InputError("{}:{}: {} at {} is {}, but an earlier row for that time gives {}", file_, line, quantity,
                     quote(station), value, before);
  }
}

Table Pivot::finish() && {
  if (times_.empty()) throw InputError("{}: there are no readings of ozone or other pollutants", file_);
  const std::size_t rows = times_.size();
  Table table{{{"time", std::move(times_)}, {"station", std::move(stations_)}}, Texts(rows, file_), std::move(lines_)};
  for (auto& [name, column] : values_) {
    column.resize(rows, missing);
    table.columns.push_back({std::string(name), std::move(column)});
  }
  return table;
}

}  // namespace terracast::air
