// The US EPA's Air Quality System: AirData files, the daily download and the JSON of its API.

#include <nlohmann/json.hpp>
#include <set>

#include "air_layouts.hpp"
#include "air_pivot.hpp"
#include "terracast/core/indices.hpp"

namespace terracast::air {
namespace {

using Kind = ColumnSpec::Kind;

/// The first alias of each is the key in JSON.
Schema epa_schema() {
  return {
      {"day", Kind::text, true, {"date_local", "date"}},
      {"poc", Kind::number, true, {"poc"}},
      {"unit", Kind::text, true, {"units_of_measure", "units"}},
      {"aqs_site", Kind::text, true, {"site_number", "site_num", "aqs_site_id", "site_id"}},
      {"state_fips", Kind::text, false, {"state_code"}},
      {"county_fips", Kind::text, false, {"county_code"}},
      {"code", Kind::text, false, {"parameter_code", "aqs_parameter_code"}},
      {"clock", Kind::text, false, {"time_local"}},
      {"clock_gmt", Kind::text, false, {"time_gmt"}},
      {"day_gmt", Kind::text, false, {"date_gmt"}},
      {"duration", Kind::text, false, {"sample_duration"}},
      {"standard", Kind::text, false, {"pollutant_standard"}},
      {"event", Kind::text, false, {"event_type"}},
      {"reading", Kind::number, false, {"sample_measurement"}},
      {"maximum", Kind::number, false, {"first_max_value", "1st_max_value", "daily_max_8-hour_ozone_concentration"}},
      {"lat", Kind::number, false, {"latitude", "site_latitude"}}};
}

Table read_json(LineReader& lines, const Schema& schema) {
  std::string text;
  while (const auto line = lines.next()) (text += *line) += '\n';
  try {
    const nlohmann::json records = nlohmann::json::parse(text).at("Data");
    TableBuilder table;
    std::vector<std::uint32_t> numbers;
    for (const nlohmann::json& record : records) {
      table.row();
      for (const ColumnSpec& spec : schema) {
        if (!spec.required && !records.front().contains(spec.aliases.front())) continue;
        const nlohmann::json& cell = record.at(spec.aliases.front());
        if (spec.kind == Kind::text) {
          table.text(spec.name, cell.is_null() ? "" : cell.get<std::string>());
        } else {
          table.number(spec.name, cell.is_null() ? missing : cell.get<double>());
        }
      }
      numbers.push_back(static_cast<std::uint32_t>(numbers.size() + 1));
    }
    if (numbers.empty()) throw InputError("{}: the reply holds no data", lines.name());
    return table.finish(lines.name(), std::move(numbers));
  } catch (const nlohmann::json::exception& error) {
    throw InputError("{}: not a reply of the EPA's AQS API: {}", lines.name(), error.what());
  }
}

std::string_view text_at(const Table& table, std::string_view name, std::size_t row) {
  return table.has(name) ? std::string_view(table.texts(name)[row]) : "";
}

/// Without the `.0` that a data frame adds.
std::string_view code_at(const Table& table, std::string_view name, std::size_t row) {
  const std::string_view code = text_at(table, name, row);
  return code.substr(0, code.find('.'));
}

/// `17-031-4002`, with the zeros that a spreadsheet drops.
std::string site_at(const Table& table, std::size_t row) {
  const std::string_view site = code_at(table, "aqs_site", row);
  if (site.contains('-')) return std::string(site);
  if (site.size() <= 4) {
    return fmt::format("{:0>2}-{:0>3}-{:0>4}", code_at(table, "state_fips", row), code_at(table, "county_fips", row),
                       site);
  }
  const std::string digits = fmt::format("{:0>9}", site);
  return fmt::format("{}-{}-{}", digits.substr(0, 2), digits.substr(2, 3), digits.substr(5));
}

/// The daily download has the month first. Other files have ISO dates, until a spreadsheet respells them.
DateOrder date_order_of(const Table& table, const ReadOptions& options) {
  if (options.date_order) return *options.date_order == "dmy" ? DateOrder::day_first : DateOrder::month_first;
  const auto& days = table.texts("day").levels();
  if (!days.front().contains('/')) return DateOrder::unknown;
  const auto fits = [&](DateOrder order) {
    return std::ranges::all_of(days, [order](const std::string& day) { return parse_time(day, order).has_value(); });
  };
  if (!fits(DateOrder::month_first) && fits(DateOrder::day_first)) return DateOrder::day_first;
  return !table.has("duration") || !fits(DateOrder::day_first) ? DateOrder::month_first : DateOrder::unknown;
}

Time time_at(const Table& table, std::string_view day, std::string_view clock, std::size_t row, DateOrder order) {
  const std::string stamp = fmt::format("{} {}", text_at(table, day, row), text_at(table, clock, row));
  const auto time = parse_time(stamp, order);
  if (!time)
    throw InputError("{}: {} is not a date, or needs --date-order dmy or mdy", table.where(row), quote(trim(stamp)));
  return *time;
}

/// Empty for a row that is neither an hourly value nor a day's 8-hour maximum of ozone.
std::string_view pollutant_at(const Table& table, std::size_t row, bool daily) {
  static const std::map<std::string_view, std::string_view> by_code{
      {"", "o3"},       {"44201", "o3"},   {"42602", "no2"}, {"42101", "co"},
      {"42401", "so2"}, {"88101", "pm25"}, {"81102", "pm10"}};
  const auto found = by_code.find(code_at(table, "code", row));
  const std::string_view duration = text_at(table, "duration", row);
  if (found == by_code.end() || (daily && found->second != "o3")) return {};
  return duration.empty() || duration.starts_with(daily ? "8" : "1 H") ? found->second : "";
}

/// The newest standard first, then rows that keep exceptional events, then the lowest instrument number.
std::vector<std::size_t> by_preference(const Table& table) {
  std::vector<std::tuple<bool, bool, double>> ranks;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    ranks.emplace_back(!text_at(table, "standard", row).contains("2015"), text_at(table, "event", row).contains("xclu"),
                       std::fmax(table.numbers("poc")[row], 0));
  }
  std::vector<std::size_t> rows = first_indices(table.rows());
  std::ranges::stable_sort(rows, {}, [&](std::size_t row) { return ranks[row]; });
  return rows;
}

}  // namespace

std::optional<Raw> read_epa(LineReader& lines, const Context& context) {
  const Schema schema = epa_schema();
  const bool is_json = trim(lines.peek()).starts_with('{');
  if (!is_json && header_of(lines, schema).bindings.empty()) return std::nullopt;
  const Table table = is_json ? read_json(lines, schema) : read_table(lines, schema);
  const bool daily = !table.has("reading");
  if (daily && !table.has("maximum")) {
    throw InputError("{}: this EPA file has neither hourly values nor ozone's 8-hour maximum", lines.name());
  }
  const DateOrder order = date_order_of(table, lines.options());
  Raw raw{{{}, "US EPA", daily, "us"}};
  if (table.has("lat") && !std::isnan(table.numbers("lat")[0])) raw.file.lat = table.numbers("lat")[0];
  if (table.has("clock_gmt") && table.has("day_gmt")) {
    raw.file.clock = raw.file.zone =
        time_at(table, "day", "clock", 0, order) - time_at(table, "day_gmt", "clock_gmt", 0, order);
  }

  const Numbers& values = table.numbers(daily ? "maximum" : "reading");
  Pivot pivot(lines.name());
  std::set<std::tuple<std::string, Time, std::string_view>> taken;
  std::size_t unused = 0;
  for (const std::size_t row : by_preference(table)) {
    if (std::isnan(values[row])) continue;
    const std::string_view name = pollutant_at(table, row, daily);
    const std::string site = site_at(table, row);
    const Time time = time_at(table, "day", "clock", row, order);
    if (name.empty() || !taken.emplace(site, time, name).second) {
      ++unused;
      continue;
    }
    note_unit(raw, name, table, row);
    pivot.add(site, time, name, values[row], table.lines[row]);
  }
  if (unused > 0) {
    context.notice("{}: left out {} of other parameters, durations, standards or second instruments", lines.name(),
                   count_of(unused, "row"));
  }
  raw.file.table = std::move(pivot).finish();
  return raw;
}

}  // namespace terracast::air
