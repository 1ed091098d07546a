#include "velocity_layouts.hpp"

#include <algorithm>

#include "line_fields.hpp"
#include "terracast/io/cells.hpp"

namespace terracast {
namespace {

const std::vector<VelocityLayout>& layouts() {
  const auto psvelo = [](std::string_view pattern, std::size_t count) {
    VelocityLayout layout{
        "psvelo",
        pattern,
        {{"lon", 0}, {"lat", 1}, {"ve", 2}, {"vn", 3}, {"se", 4}, {"sn", 5}, {"corr", 6}, {"station", 7}}};
    layout.columns.resize(count);
    return layout;
  };
  // Of layouts that fit equally well, the first wins.
  static const std::vector<VelocityLayout> all{
      {"PBO",
       "aannnnnnnnnnnnnnnnnnnnnnnnnnnn",
       {{"station", 0},
        {"lon", 8},
        {"lat", 7},
        {"ve", 20},
        {"vn", 19},
        {"se", 23},
        {"sn", 22},
        {"corr", 25},
        {"vu", 21},
        {"su", 24}},
       true},
      {"MIDAS",
       "awnnnnnnnnnnnnnnnnnnnnnnnnn",
       {{"station", 0}, {"lon", 25}, {"lat", 24}, {"ve", 8}, {"vn", 9}, {"se", 11}, {"sn", 12}, {"vu", 10}, {"su", 13}},
       true},
      {"GLOBK",
       "nnnnnnnnnnnna*",
       {{"station", 12},
        {"lon", 0},
        {"lat", 1},
        {"ve", 2},
        {"vn", 3},
        {"se", 6},
        {"sn", 7},
        {"corr", 8},
        {"vu", 9},
        {"su", 11}}},
      {"QOCA",
       "annnnnnnnnnn",
       {{"station", 0}, {"lon", 1}, {"lat", 2}, {"ve", 5}, {"vn", 9}, {"se", 6}, {"sn", 10}, {"corr", 11}}},
      {"StrainTool",
       "annnnnnnn",
       {{"station", 0}, {"lon", 1}, {"lat", 2}, {"ve", 3}, {"vn", 4}, {"se", 5}, {"sn", 6}, {"corr", 7}}},
      psvelo("nnnnnnn*", 8),
      psvelo("nnnnnn", 6),
      psvelo("nnnn", 4),
      {"points", "nn*", {{"lon", 0}, {"lat", 1}, {"station", 2}}},
  };
  return all;
}

std::optional<double> number_of(std::string_view field) {
  if (const auto value = number_in(field)) return value;
  return lower(field) == "nan" || field == "NA" ? std::optional(missing) : std::nullopt;
}

std::size_t count_numbers(const std::vector<std::string_view>& fields) {
  return static_cast<std::size_t>(
      std::ranges::count_if(fields, [](auto field) { return number_of(field).has_value(); }));
}

/// Empty for a comment, which GLOBK's velrot also makes with a lone minus sign. A spreadsheet may have put semicolons
/// or commas where the format has blanks.
std::vector<std::string_view> fields_of(std::string_view line) {
  line = trim(line);
  if (line.empty() || std::string_view("#*%!>").contains(line.front()) || line.starts_with("- ")) return {};
  std::vector<std::string_view> fields = words(line);
  for (const char separator : {';', ','}) {
    if (!line.contains(separator)) continue;
    std::vector<std::string_view> other = split(line, separator);
    if (fields.size() == 1 || count_numbers(other) > count_numbers(fields)) fields = std::move(other);
  }
  while (!fields.empty() && fields.back().empty()) fields.pop_back();
  return fields;
}

bool fits(const std::vector<std::string_view>& fields, std::string_view pattern) {
  const bool open_ended = pattern.ends_with('*');
  if (open_ended) pattern.remove_suffix(1);
  if (fields.size() < pattern.size() || (!open_ended && fields.size() > pattern.size())) return false;
  for (std::size_t i = 0; i < pattern.size(); ++i) {
    if (pattern[i] != 'a' && number_of(fields[i]).has_value() != (pattern[i] == 'n')) return false;
  }
  // What follows is a name and remarks. Two more numbers mean some other table.
  const auto rest = std::span(fields).subspan(pattern.size());
  return rest.size() < 2 || !number_of(rest[0]) || !number_of(rest[1]);
}

/// GLOBK follows a name of eight characters with `*` or `+` if the site defines the frame, or has a twin.
std::string_view without_globk_mark(std::string_view name) {
  return name.size() == 9 && (name.back() == '*' || name.back() == '+') ? name.substr(0, 8) : name;
}

void add_fields(const std::vector<std::string_view>& fields, const VelocityLayout& layout, TableBuilder& row) {
  for (const auto& [name, field] : layout.columns) {
    const std::string_view text = field < fields.size() ? fields[field] : "";
    if (name == "station") {
      row.text(name, layout.name == "GLOBK" ? without_globk_mark(text) : text);
    } else {
      row.number(name, number_of(text).value_or(missing));
    }
  }
}

/// A header that we cannot match by name must at least not contradict the layout.
void check_header(std::string_view line, const VelocityLayout& layout, const LineReader& lines) {
  const auto names = fields_of(line.substr(std::min(line.find_first_not_of("#*%! "), line.size())));
  const auto named = [&](std::string_view column, std::initializer_list<std::string_view> starts) {
    const auto found = std::ranges::find(layout.columns, column, [](const auto& entry) { return entry.first; });
    return found != layout.columns.end() && found->second < names.size() &&
           std::ranges::any_of(starts, [&](auto start) { return lower(names[found->second]).starts_with(start); });
  };
  if ((named("lon", {"lat"}) && named("lat", {"lon"})) ||
      (named("ve", {"n", "vn", "v_n"}) && named("vn", {"e", "ve", "v_e"}))) {
    throw lines.error("the columns are not in the order of {}; name them lon, lat, ve, vn, se and sn", layout.name);
  }
}

}  // namespace

const VelocityLayout* find_layout(const LineReader& lines, bool for_points) {
  constexpr std::size_t lines_to_try = 300;
  const auto candidates = std::span(layouts()).first(layouts().size() - (for_points ? 0 : 1));
  std::vector<int> votes(candidates.size());
  const std::vector<std::string_view> ahead = split(lines.peek(), '\n');
  for (const std::string_view line : std::span(ahead).first(std::min(ahead.size(), lines_to_try))) {
    const auto fields = fields_of(line);
    for (std::size_t i = 0; i < candidates.size(); ++i) votes[i] += fits(fields, candidates[i].pattern) ? 1 : 0;
  }
  const auto most = std::ranges::max_element(votes);
  return *most == 0 ? nullptr : &candidates[static_cast<std::size_t>(most - votes.begin())];
}

Table read_layout(LineReader& lines, const VelocityLayout& layout) {
  LineRows rows(lines);
  while (const auto line = lines.next()) {
    const auto fields = fields_of(*line);
    if (!fits(fields, layout.pattern)) {
      const bool is_header = rows.empty() && 2 * count_numbers(fields) <= fields.size();
      if (is_header) check_header(*line, layout, lines);
      if (is_header || fields.empty()) continue;
      throw lines.error("{} is not a {} row like the others{}", quote(*line), layout.name,
                        lines.line_was_unfinished() ? "; the file looks truncated" : "");
    }
    add_fields(fields, layout, rows.row());
  }
  return rows.finish("stations");
}

}  // namespace terracast
