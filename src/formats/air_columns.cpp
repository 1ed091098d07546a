// Layouts with one column per quantity. They differ in their names, and in what they leave unsaid.

#include <array>

#include "air_layouts.hpp"
#include "terracast/io/cells.hpp"

namespace terracast::air {
namespace {

using Kind = ColumnSpec::Kind;

Schema schema_for(const AirOptions& options) {
  Schema schema{{"time", Kind::time},
                {"station", Kind::text, false, {"site", "watchpoint", "location", "监测点", "站点", "城市", "city"}},
                {"issued", Kind::time, false},
                {"o3_8h", Kind::number, false, {"mda8", "o3_mda8", "o3_8h_max"}, quantities().front().spec.units},
                {"valid", Kind::number, false}};
  for (const Quantity& quantity : quantities()) {
    if (!options.ozone_only || quantity.spec.name == "o3") schema.push_back(quantity.spec);
  }
  if (options.ozone_only) return schema;
  schema.push_back({"weather_text", Kind::text, false, {"天气", "天气状况"}});
  schema.push_back({"wind_text", Kind::text, false, {"风向", "风力风向", "风向风力"}});
  return schema;
}

/// The header and the first row, before anything is read. first() is valid only until then.
class Preview {
 public:
  Preview(const LineReader& lines, const Schema& schema) : header_(header_of(lines, schema)), title_(lines.peek()) {
    bool below = false;
    for (const std::string_view line : split(lines.peek(), '\n')) {
      if (below && !line.starts_with('#') && line.find_first_not_of(",;|\t\r ") != std::string_view::npos) {
        first_row_.split(line, header_.separator);
        break;
      }
      if (!below && std::ranges::all_of(header_.cells, [&](const std::string& cell) { return line.contains(cell); })) {
        below = true;
        text_ = line;
        title_.resize(static_cast<std::size_t>(line.data() - lines.peek().data()));
      }
    }
    std::erase(title_, '"');
  }

  [[nodiscard]] const Binding* binding(std::string_view name) const {
    const auto found = std::ranges::find(header_.bindings, name, [](const Binding& b) -> auto& { return b.spec.name; });
    return found == header_.bindings.end() ? nullptr : &*found;
  }
  /// The header's cell for one of our columns, and the cell under it; empty if there is no such column.
  [[nodiscard]] std::string_view label(std::string_view name) const { return cell(header_.cells, name); }
  [[nodiscard]] std::string_view first(std::string_view name) const { return cell(first_row_, name); }
  [[nodiscard]] bool has_label(std::string_view label) const {
    return std::ranges::contains(header_.cells, label, squeezed);
  }

  [[nodiscard]] const std::string& text() const { return text_; }
  /// The lines above the header.
  [[nodiscard]] const std::string& title() const { return title_; }

 private:
  template <class Row>
  [[nodiscard]] std::string_view cell(const Row& cells, std::string_view name) const {
    const Binding* found = binding(name);
    return found == nullptr || found->cell >= cells.size() ? std::string_view() : std::string_view(cells[found->cell]);
  }

  HeaderMatch header_;
  std::string title_;
  std::string text_;
  Cells first_row_;
};

/// openair's own sample is in ppb. The tables that it imports are in ug/m3, and have a site.
bool is_mydata(const Preview& preview) {
  const auto has = [&](std::string_view label) { return preview.has_label(label); };
  return std::ranges::all_of(std::array{"date", "ws", "wd", "nox", "no2", "o3", "pm10", "so2", "co", "pm25"}, has) &&
         std::ranges::none_of(std::array{"site", "code", "station", "no"}, has);
}

Raw layout_of(const Preview& preview, const LineReader& lines) {
  Raw raw{{{}, "table"}};
  if (preview.has_label("watchpoint") || preview.has_label("监测点")) {
    raw = {{{}, "CNEMC long", false, "cn"}, true};
    raw.file.clock = raw.file.zone = std::chrono::hours{8};
  } else if (preview.has_label("质量等级")) {
    raw.file = {{}, "Chinese daily table", true, "cn"};
  } else if (preview.has_label("wspm") && preview.has_label("dewp")) {
    raw = {{{}, "UCI Beijing", false, "cn"}, true};
    raw.file.clock = raw.file.zone = std::chrono::hours{8};
  } else if (is_mydata(preview)) {
    raw = {{{}, "openair's mydata"}, false, {{"o3", "ppb"}, {"no2", "ppb"}, {"so2", "ppb"}, {"co", "ppm"}}};
  } else if (auto file = open_meteo_title(lines, preview.title())) {
    raw.file = *std::move(file);
  } else {
    raw.hour_ending = preview.title().contains("ending time");  // As the Swiss NABEL says it.
  }
  return raw;
}

/// `2015-01-01 周四`.
std::optional<Time> parse_chinese_date(std::string_view text) {
  return parse_time(text.substr(0, std::min(text.find("周"), text.find("星期"))));
}

/// `4°`, `25℃`.
std::optional<double> parse_degrees(std::string_view text) {
  const std::string_view number = trim(text.substr(0, std::min(text.find("°"), text.find("℃"))));
  return std::ranges::any_of(number, is_digit) ? number_in(number) : missing;
}

/// `NNW`, or degrees. Calm and variable winds have no direction.
std::optional<double> parse_compass(std::string_view text) {
  static constexpr std::array<std::string_view, 16> points{"n", "nne", "ne", "ene", "e", "ese", "se", "sse",
                                                           "s", "ssw", "sw", "wsw", "w", "wnw", "nw", "nnw"};
  const auto* const found = std::ranges::find(points, lower(text));
  return found == points.end() ? parse_degrees(text) : 22.5 * static_cast<double>(found - points.begin());
}

/// Marks the columns that hold more than a plain number or date, to be parsed after reading.
void read_as_text(Schema& schema, const Preview& preview) {
  for (ColumnSpec& spec : schema) {
    const std::string_view bound =
        spec.name == "time" && preview.binding("time") == nullptr ? "date" : std::string_view(spec.name);
    const std::string_view cell = preview.first(bound);
    const bool is_date = spec.kind == Kind::time && (cell.contains("周") || cell.contains("星期") || offset_of(cell));
    const bool is_degrees = spec.name.starts_with("temp") && std::ranges::any_of(cell, is_digit) &&
                            (cell.contains("°") || cell.contains("℃"));
    const bool is_compass = spec.name == "wind_dir" && preview.binding(bound) != nullptr && !parse_number(cell);
    if (is_date || is_degrees || is_compass) spec = {spec.name, Kind::text, true, {preview.label(bound)}};
  }
}

bool is_text(Table& table, std::string_view name) {
  return table.has(name) && std::holds_alternative<Texts>(table.column(name).cells);
}

void parse_text_columns(AirFile& file) {
  Table& table = file.table;
  if (is_text(table, "time") && offset_of(table.texts("time")[0])) {
    const Duration standard = stamps_to_utc(table, "time");
    file.clock = Duration::zero();
    if (standard != Duration::zero()) file.zone = standard;
  }
  if (is_text(table, "issued") && offset_of(table.texts("issued")[0])) {
    const Duration standard = stamps_to_utc(table, "issued");
    file.issued_in_utc = true;
    if (standard != Duration::zero() && !file.zone) file.zone = standard;
  }
  for (const char* name : {"time", "issued"}) {
    if (is_text(table, name)) parse_column<Times>(table, name, "a date", parse_chinese_date);
  }
  for (const char* name : {"temp", "temp_max", "temp_min", "temp_mean"}) {
    if (is_text(table, name)) parse_column<Numbers>(table, name, "a temperature", parse_degrees);
  }
  if (is_text(table, "wind_dir")) parse_column<Numbers>(table, "wind_dir", "a direction", parse_compass);
}

/// A table is daily if its stamps share one time of day, give or take daylight saving. They become dates.
void detect_days(AirFile& file) {
  auto& times = std::get<Times>(file.table.column("time").cells);
  const Duration local = file.zone.value_or(file.clock.value_or(Duration{})) - file.clock.value_or(Duration{});
  const auto in_step = [&](Time time) {
    const Duration past = (time - times.front()) % one_day;
    return past == Duration::zero() || (local != Duration::zero() && is_midnight(time + local + std::chrono::hours{1}));
  };
  const auto [earliest, latest] = std::ranges::minmax(times);
  const bool dates = is_midnight(earliest + local) || latest - earliest >= one_day;
  file.daily = file.daily || (dates && std::ranges::all_of(times, in_step));
  if (!file.daily) return;
  const Duration summer = std::chrono::hours{local == Duration::zero() ? 0 : 1};
  for (Time& time : times) time = std::chrono::floor<std::chrono::days>(time + local + summer);
}

/// Leaves one column `o3`: hourly means, or a day's maximum 8-hour mean.
void choose_ozone(Raw& raw, const Preview& preview, const LineReader& lines) {
  Table& table = raw.file.table;
  const bool named_by_user = std::ranges::contains(lines.options().columns, "o3", &ColumnName::tidy);
  const bool is_running = table.has("o3") && preview.label("o3") == preview.label("o3_8h");
  if (!raw.file.daily && table.has("o3_8h") && (!table.has("o3") || is_running)) {
    throw InputError("{}: {} holds running 8-hour means, but an hourly table needs the hourly values", lines.name(),
                     quote(preview.label("o3_8h")));
  }
  if (raw.file.daily && table.has("o3_8h") && (!named_by_user || is_running)) {
    table.remove("o3");
    table.column("o3_8h").name = "o3";
    raw.units.erase("o3");
    if (const auto unit = raw.units.find("o3_8h"); unit != raw.units.end()) raw.units["o3"] = unit->second;
  } else {
    raw.file.may_be_daily_mean = raw.file.daily && raw.file.rule == "cn" && table.has("o3");
  }
  table.remove("o3_8h");
  if (!raw.file.may_be_daily_mean) table.remove("aqi");
}

/// A Chinese daily table writes 0 for no value, and `ozone daily` flags incomplete days.
void blank_absent(AirFile& file, const Context& context) {
  const Numbers valid = file.table.has("valid") ? file.table.numbers("valid") : Numbers{};
  file.table.remove("valid");
  const bool zero_is_absent = file.daily && file.rule == "cn";
  if (valid.empty() && !zero_is_absent) return;
  for (Column& column : file.table.columns) {
    if (pollutant_named(column.name).empty()) continue;
    auto& values = std::get<Numbers>(column.cells);
    std::size_t blanked = 0;
    for (std::size_t row = 0; row < values.size(); ++row) {
      const bool flagged = !valid.empty() && valid[row] == 0 && column.name == "o3" && !std::isnan(values[row]);
      const bool absent = zero_is_absent && values[row] == 0;
      if (!flagged && !absent) continue;
      values[row] = missing;
      ++blanked;
    }
    if (blanked > 0) {
      context.notice("{}: blanked {} of {} marked as absent or invalid", file.table.source(),
                     count_of(blanked, "value"), column.name);
    }
  }
}

}  // namespace

Raw read_columns(LineReader& lines, const AirOptions& options, const Context& context) {
  Schema schema = schema_for(options);
  const Preview preview(lines, schema);
  if (preview.text().starts_with("date, pm25, pm10, o3") && !options.unit) {
    throw InputError(
        "{}: this looks like a WAQI download, whose o3 holds index points, not concentrations; if they "
        "are concentrations, give --unit",
        lines.name());
  }
  Raw raw = layout_of(preview, lines);
  if (raw.file.daily) schema.push_back({"aqi", Kind::number, false, {"aqi指数"}});
  for (const ColumnSpec& spec : schema) {
    const Binding* binding = preview.binding(spec.name);
    if (binding == nullptr || (pollutant_named(spec.name).empty() && spec.name != "o3_8h")) continue;
    const std::string below = lower(preview.first(spec.name));
    const bool unit_row = below.contains("pp") || below.contains("g/m");
    if (unit_row || !binding->unit.empty()) {
      raw.units[spec.name] = concentration_unit(unit_row ? below : binding->unit, lines.name());
    }
  }
  read_as_text(schema, preview);
  raw.file.table = read_table(lines, schema);
  parse_text_columns(raw.file);
  if (!raw.hour_ending) detect_days(raw.file);
  if (raw.file.layout == open_meteo && !raw.file.daily) move_preceding_hours(raw.file);
  choose_ozone(raw, preview, lines);
  blank_absent(raw.file, context);
  return raw;
}

}  // namespace terracast::air
