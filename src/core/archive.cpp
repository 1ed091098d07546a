#include "terracast/core/archive.hpp"

#include <algorithm>

#include "terracast/core/error.hpp"
#include "terracast/core/text.hpp"

namespace terracast {
namespace {

constexpr double most_seconds = 2e10;  // Over six centuries, either side of 1970.

struct StoredColumn {
  std::string name;
  std::optional<Numbers> numbers{};
  std::optional<std::vector<std::string>> texts{};

  void store(Archive& archive) {
    archive("name", name)("numbers", numbers)("texts", texts);
    archive.require(numbers.has_value() != texts.has_value());
  }
};

StoredColumn to_stored(const Column& column) {
  const auto* texts = std::get_if<Texts>(&column.cells);
  if (texts == nullptr) return {column.name, std::get<Numbers>(column.cells)};
  std::vector<std::string> cells;
  for (std::size_t row = 0; row < texts->size(); ++row) cells.push_back((*texts)[row]);
  return {column.name, std::nullopt, std::move(cells)};
}

Column from_stored(const StoredColumn& column) {
  if (column.numbers) return {column.name, *column.numbers};
  Texts cells;
  for (const std::string& text : column.texts.value_or({})) cells.push_back(text);
  return {column.name, std::move(cells)};
}

}  // namespace

void Archive::require(bool consistent) const {
  if (is_loading() && !consistent) throw InputError("the saved model is damaged, at {}", path_);
}

bool Archive::has(std::string_view name) const {
  const auto* fields = std::get_if<Stored::Fields>(&source_->value);
  return fields != nullptr && std::ranges::contains(*fields, name, &Stored::Field::name);
}

Archive Archive::child(std::string_view name) const {
  if (!is_loading())
    return saving(std::get<Stored::Fields>(target_->value).emplace_back(std::string(name), Stored{}).content);
  Archive field(nullptr, nullptr, fmt::format("{}.{}", path_, name));
  field.require(has(name));
  field.source_ = &std::ranges::find(std::get<Stored::Fields>(source_->value), name, &Stored::Field::name)->content;
  return field;
}

std::size_t Archive::list_size(std::size_t size) const {
  if (!is_loading()) return std::get<Stored::List>(target_->value = Stored::List(size)).size();
  if (const auto* list = std::get_if<Stored::List>(&source_->value)) return list->size();
  require(exchanged(Numbers{}).empty());  // A file does not say what an empty list is of.
  return 0;
}

Archive Archive::item(std::size_t index) const {
  if (!is_loading()) return saving(std::get<Stored::List>(target_->value)[index]);
  return {nullptr, &std::get<Stored::List>(source_->value)[index], fmt::format("{}[{}]", path_, index)};
}

void Archive::move(Stored& whole) { (is_loading() ? whole : *target_) = is_loading() ? *source_ : whole; }

void Archive::move(std::vector<float>& values) {
  Numbers numbers;
  for (const float value : values) {
    const double shortest = parse_number(fmt::format("{}", value)).value_or(missing);
    numbers.push_back(static_cast<float>(shortest) == value ? shortest : value);
  }
  move(numbers);
  values.clear();
  for (const double number : numbers) values.push_back(narrowed<float>(number));
}

void Archive::move(Time& time) {
  const auto parsed = parse_time(exchanged(is_loading() ? "" : format_timestamp(time)));
  require(parsed.has_value());
  time = parsed.value_or(time);
}

void Archive::move(Duration& duration) {
  const auto parsed = parse_duration(exchanged(is_loading() ? "" : format_duration(duration)));
  require(parsed.has_value());
  duration = parsed.value_or(duration);
}

void Archive::move(Times& times) {
  Numbers seconds;
  for (const Time time : times) seconds.push_back(static_cast<double>(time.time_since_epoch().count()));
  (*this)("unix_seconds", seconds);
  times.clear();
  for (const double count : seconds) {
    require(std::abs(count) < most_seconds);
    times.emplace_back(Duration{static_cast<Duration::rep>(count)});
  }
}

void Archive::move(Matrix& matrix) {
  auto rows = static_cast<std::uint32_t>(matrix.rows());
  auto cols = static_cast<std::uint32_t>(matrix.cols());
  Numbers values(std::from_range, matrix.values());
  (*this)("rows", rows)("columns", cols)("by_column", values);
  require(std::size_t{rows} * cols == values.size() && (!values.empty() || std::max(rows, cols) <= 10'000));
  matrix = Matrix(MatrixView(values.data(), rows, cols, rows));
}

void Archive::move(Series& series) {
  (*this)("start", series.start)("step", series.step)("names", series.names)("values", series.values);
  require(series.names.size() == series.values.cols() &&
          static_cast<double>(series.step.count()) * static_cast<double>(series.values.rows()) < most_seconds);
}

void Archive::move(Table& table) {
  std::vector<StoredColumn> columns;
  for (const Column& column : table.columns) columns.push_back(to_stored(column));
  move(columns);
  table = {};
  for (const StoredColumn& column : columns) table.columns.push_back(from_stored(column));
  require(std::ranges::all_of(table.columns, [&](const Column& column) { return column.size() == table.rows(); }));
}

}  // namespace terracast
