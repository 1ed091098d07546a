// SINEX_TRO 0.01 and 2.00. Times are taken as they stand; GPS time is under 20 s from UTC.
#include <algorithm>
#include <map>

#include "ztd_rows.hpp"

namespace terracast {
namespace {

class SinexReader {
 public:
  explicit SinexReader(LineReader& lines) : lines_(&lines), rows_(lines) {}

  Table read() {
    std::string block;
    while (const auto line = lines_->next()) {
      if (line->starts_with('+')) {
        block = trim(line->substr(1));
      } else if (line->starts_with('-')) {
        block.clear();
      } else if (line->starts_with('*')) {
        take_comment(block, line->substr(1));
      } else if (!trim(*line).empty()) {
        take_line(block, *line);
      }
    }
    if (!block.empty()) throw lines_->error("the block {} never ends; the file is truncated", block);
    Table table = rows_.finish();
    const Texts stations = table.texts("station");
    for (std::size_t row = 0; row < table.rows(); ++row) {
      const auto site = sites_.find(stations[row]);
      if (site == sites_.end()) continue;
      std::get<Numbers>(table.column("lon").cells)[row] = site->second.lon;
      std::get<Numbers>(table.column("lat").cells)[row] = site->second.lat;
      std::get<Numbers>(table.column("height").cells)[row] = site->second.height;
    }
    return table;
  }

 private:
  static void append(std::vector<std::string>& list, std::string_view text) {
    for (const std::string_view word : words(text)) list.emplace_back(word);
  }

  void take_comment(const std::string& block, std::string_view text) {
    if (block == "SITE/ID" && text.contains("LAT")) {
      site_heights_ =
          std::ranges::count_if(words(text), [](auto w) { return w.contains("HGT") || w.contains("APP_H"); });
      has_ellipsoidal_ = text.contains("HGT_ELI") || text.contains("APP_H");
    }
    if (block != "TROP/SOLUTION" || !names_.empty() || !text.contains("TROTOT")) return;
    append(names_, text);
    names_.erase(names_.begin(),
                 names_.begin() + std::min<std::ptrdiff_t>(2, std::ssize(names_)));  // Station and epoch.
  }

  void take_line(const std::string& block, std::string_view line) {
    if (block == "TROP/DESCRIPTION") take_description(trim(line));
    if (block == "SITE/ID") take_approximate_site(line);
    if (block == "SITE/COORDINATES") take_coordinates(line, 6);
    if (block == "TROP/STA_COORDINATES") take_coordinates(line, 4);
    if (block == "TROP/SOLUTION") take_solution(LineFields(line, *lines_));
  }

  void take_description(std::string_view line) {
    const auto after = [line](std::string_view keyword) {
      return line.substr(std::min(line.find_first_of(" \t", line.find(keyword)), line.size()));
    };
    if (line.starts_with("SOLUTION_FIELDS")) append(names_, after("FIELDS"));
    if (!line.starts_with("TROPO PARAMETER")) return;
    if (line.contains("NAMES")) append(names_, after("NAMES"));
    if (line.contains("UNITS")) append(units_, after("UNITS"));
  }

  void take_coordinates(std::string_view line, std::size_t first) {
    const LineFields fields(line, *lines_);
    const Vector3 xyz{fields.number(first), fields.number(first + 1), fields.number(first + 2)};
    if (norm(xyz) > 0) sites_[std::string(fields.text(0))] = to_geodetic(xyz);
  }

  /// The description has blanks, so the position is counted from the line's end: decimal degrees in version 2.00,
  /// degrees, minutes and seconds before. Heights above sea level alone do not make a position.
  void take_approximate_site(std::string_view line) {
    const auto fields = words(line);
    std::vector<double> n;
    for (auto field = fields.rbegin(); field + 1 < fields.rend() && parse_number(*field); ++field) {
      n.insert(n.begin(), parse_number(*field).value_or(0));
    }
    const auto decimals =
        std::ranges::count_if(std::span(fields).last(n.size()), [](auto field) { return field.contains('.'); });
    if (!has_ellipsoidal_ || decimals < 3) return;
    const std::string name(fields.front());
    if (site_heights_ == 1 && n.size() >= 7) {
      const auto dms = std::span(n).last(7);
      const auto angle = [dms](std::size_t i) {
        return std::copysign(std::abs(dms[i]) + dms[i + 1] / 60 + dms[i + 2] / 3600, dms[i]);
      };
      sites_.try_emplace(name, angle(0), angle(3), dms[6]);
    } else {
      const auto last = std::span(n).last(static_cast<std::size_t>(std::min(decimals, 2 + site_heights_)));
      sites_.try_emplace(name, wrap_longitude(last[0]), last[1], last[2]);
    }
  }

  [[nodiscard]] Time epoch(std::string_view text) const {
    std::vector<double> parts;
    for (const std::string_view part : split(text, ':')) {
      parts.push_back(std::clamp(parse_number(part).value_or(-1), -1.0, 1e6));
    }
    if (parts.size() == 3 && std::ranges::min(parts) >= 0 && parts[2] <= 86400) {
      int year = static_cast<int>(parts[0]);
      if (year < 100) year += year <= 50 ? 2000 : 1900;
      if (const auto day = from_day_of_year(year, static_cast<int>(parts[1]))) {
        return *day + Duration{std::llround(parts[2])};
      }
    }
    throw lines_->error("{} is not an epoch such as 2024:014:01800", quote(text));
  }

  void take_solution(const LineFields& fields) {
    const auto index_of = [this](std::string_view name) {
      return static_cast<std::size_t>(std::ranges::find(names_, name) - names_.begin());
    };
    const std::size_t total = index_of("TROTOT");
    if (total == names_.size()) throw lines_->error("the file names no TROTOT column, the total delay");
    std::ignore = fields.text(names_.size() + 1);
    // The unit is the factor from metres. Some files misstate the sigma's, which is always the delay's.
    const double to_mm = 1000 / (total < units_.size() ? parse_number(units_[total]).value_or(missing) : 1000);
    if (!std::isfinite(to_mm)) throw lines_->error("the unit of TROTOT is {}, not a factor", quote(units_[total]));
    ZtdRow row{fields.text(0), epoch(fields.text(1)), to_mm * fields.number(2 + total)};
    if (total + 1 < names_.size() && (names_[total + 1] == "STDDEV" || names_[total + 1] == "_SIG")) {
      row.sigma = to_mm * fields.number(3 + total);
    }
    const auto if_given = [&](std::string_view name) {
      const std::size_t i = index_of(name);
      if (i == names_.size() || fields.number(2 + i) <= 0) return missing;
      return fields.number(2 + i) / (i < units_.size() ? parse_number(units_[i]).value_or(1) : 1);
    };
    row.pressure = if_given("PRESS");
    row.temp = if_given("TEMDRY") - 273.15;
    rows_.add(row);
  }

  LineReader* lines_;
  ZtdRows rows_;
  std::vector<std::string> names_;
  std::vector<std::string> units_;
  std::map<std::string, Geodetic> sites_;
  std::ptrdiff_t site_heights_ = 2;  ///< The height columns of SITE/ID.
  bool has_ellipsoidal_ = true;
};

}  // namespace

bool is_sinex_tro(std::string_view start) { return start.starts_with("%=TRO") || start.contains("\n%=TRO"); }

Table read_sinex_tro(LineReader& lines) { return SinexReader(lines).read(); }

}  // namespace terracast
