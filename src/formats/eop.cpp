#include "terracast/formats/eop.hpp"

#include <algorithm>
#include <cmath>

#include "eop_rows.hpp"
#include "terracast/core/text.hpp"

namespace terracast {
namespace {

struct Format {
  bool (*starts)(std::string_view);
  EopRows (*read)(LineReader&);
};

constexpr std::array formats{
    Format{starts_finals, read_finals},       Format{starts_c04, read_c04}, Format{starts_bulletin_a, read_bulletin_a},
    Format{starts_celestrak, read_celestrak}, Format{starts_erp, read_erp}, Format{starts_iers_csv, read_iers_csv}};
constexpr Format campaign{starts_campaign, read_campaign};

struct Recognised {
  const Format* format = nullptr;  ///< Null for a tidy table.
  std::size_t lines_before = 0;
  std::string our_title{};  ///< What follows `our_predictions`.
};

Recognised recognise(std::string_view ahead) {
  constexpr std::size_t most_header_lines = 100;
  Recognised found;
  bool is_first = true;
  for (std::size_t count = 0; !ahead.empty() && count < most_header_lines; ++count) {
    const std::string_view line = ahead.substr(0, ahead.find('\n'));
    ahead.remove_prefix(std::min(ahead.size(), line.size() + 1));
    if (const std::size_t at = line.find(our_predictions); at <= 2)
      found.our_title = line.substr(at + our_predictions.size());
    if (found.format != nullptr || trim(line).empty() || trim(line).starts_with('#')) continue;
    const auto* const format = std::ranges::find_if(formats, [line](const Format& f) { return f.starts(line); });
    if (format != formats.end()) found.format = format;
    // Its rows could also be those of a table with a header.
    if (std::exchange(is_first, false) && campaign.starts(line)) found.format = &campaign;
    found.lines_before = count;
  }
  return found;
}

void flag_our_predictions(EopRows& rows, std::string_view title, const LineReader& lines) {
  const auto days = words(title);
  for (std::size_t i = 0; const auto flag : {&EopFlags::pole, &EopFlags::ut1, &EopFlags::nutation}) {
    const auto first = parse_number(i < days.size() ? days[i] : "");
    if (!first && (i >= days.size() || days[i] != "none"))
      throw InputError("{}: the header does not say where the predictions start", lines.name());
    for (EopRow& row : rows) row.predicted.*flag = first && to_mjd(row.time) >= *first;
    ++i;
  }
}

/// The IAU 1980 editions of finals and C04 hold dPsi and dEps, tens of mas, where ours hold dX and dY, about 1 mas.
bool move_old_nutation(EopRows& rows) {
  const auto large = std::ranges::count_if(rows, [](const EopRow& row) { return std::abs(row.dx) > 0.02; });
  if (large == 0 || std::cmp_less(4 * large, rows.size())) return false;
  for (EopRow& row : rows) {
    row.dpsi = std::exchange(row.dx, missing);
    row.deps = std::exchange(row.dy, missing);
    row.dpsi_err = std::exchange(row.dx_err, missing);
    row.deps_err = std::exchange(row.dy_err, missing);
    row.dx_b = row.dy_b = missing;
  }
  return true;
}

EopFile read_any(LineReader& lines, const Context& context) {
  const auto [format, lines_before, our_title] = recognise(lines.peek());
  if (format == nullptr) return read_tidy_eop(lines);
  for (std::size_t i = 0; i < lines_before; ++i) std::ignore = lines.next();
  EopRows rows = format->read(lines);
  if (!our_title.empty()) flag_our_predictions(rows, our_title, lines);
  const bool has_old_nutation = move_old_nutation(rows);
  EopFile file = to_file(rows, lines.name());
  if (has_old_nutation) {
    file.observed.remove("dx");
    file.observed.remove("dy");
    context.notice("{}: the nutation columns hold dPsi and dEps, not dX and dY", lines.name());
  }
  // A finals file has no header, but the IERS predicts no LOD there, and we do.
  const bool our_finals =
      format->read == read_finals && !rows.empty() && rows.back().predicted.ut1 && !std::isnan(rows.back().lod);
  file.predicted_by_iers = our_title.empty() && !our_finals && format != &campaign;
  return file;
}

}  // namespace

EopFile read_eop_file(LineReader& lines, const Context& context) {
  EopFile file = read_any(lines, context);
  if (file.observed.rows() == 0) throw InputError("{}: there are no observed rows", lines.name());
  return file;
}

void report_left_out(const EopFile& file, const Context& context) {
  const auto count =
      std::ranges::count_if(file.predicted.numbers_or_missing("x"), [](double x) { return !std::isnan(x); });
  if (count == 0) return;
  context.notice("{}: left out {} flagged as predicted", file.predicted.source(),
                 count_of(static_cast<std::size_t>(count), "row"));
}

Table read_eop(LineReader& lines, const Context& context) {
  EopFile file = read_eop_file(lines, context);
  report_left_out(file, context);
  return std::move(file.observed);
}

}  // namespace terracast
