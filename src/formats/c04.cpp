// IERS C04. Series 14:  Y M D MJD x y UT1-UTC LOD dX dY, and 6 errors.
//           Series 20:  Y M D H MJD x y UT1-UTC dX dY xrate yrate LOD, and 8 errors.
#include <array>
#include <cmath>

#include "eop_rows.hpp"
#include "terracast/core/text.hpp"

namespace terracast {
namespace {

constexpr std::size_t fields_in_14 = 16;
constexpr std::size_t fields_in_20 = 21;

struct Epoch {
  Time time;
  bool is_series_20 = false;
};

/// The calendar date, if the MJD agrees with it.
std::optional<Epoch> epoch_of(const std::vector<std::string_view>& fields) {
  if (fields.size() < 5) return std::nullopt;
  std::array<double, 5> n{};
  for (std::size_t i = 0; i < n.size(); ++i) n[i] = std::clamp(parse_number(fields[i]).value_or(-1), -1.0, 1e6);
  const bool has_hour = n[3] < 24;
  const auto date = from_date(static_cast<int>(n[0]), static_cast<int>(n[1]), static_cast<int>(n[2]));
  if (!date) return std::nullopt;
  const Time time = *date + std::chrono::hours{has_hour ? static_cast<int>(n[3]) : 0};
  if (std::abs(to_mjd(time) - n[has_hour ? 4 : 3]) > 0.01) return std::nullopt;
  return Epoch{time, has_hour};
}

}  // namespace

bool starts_c04_row(std::string_view line) {
  const auto fields = words(line);
  const auto epoch = epoch_of(fields);
  return epoch && fields.size() == (epoch->is_series_20 ? fields_in_20 : fields_in_14);
}

EopRow parse_c04_row(std::string_view line, const LineReader& lines) {
  const auto fields = words(line);
  const auto epoch = epoch_of(fields);
  if (!epoch) throw lines.error("{} does not start with a date and its MJD; is the file truncated?", quote(line));
  const std::size_t expected = epoch->is_series_20 ? fields_in_20 : fields_in_14;
  if (fields.size() != expected) {
    throw lines.error("{} fields where C04 has {}; is the file truncated?", fields.size(), expected);
  }
  const auto field = [&](std::size_t i) {
    const auto value = parse_number(fields[i]);
    if (!value) throw lines.error("field {} is {}, not a number", i + 1, quote(fields[i]));
    return *value;
  };
  if (epoch->is_series_20) {
    return {epoch->time, field(5), field(6), field(7), field(12), field(8), field(9), field(13), field(14)};
  }
  return {epoch->time, field(4), field(5), field(6), field(7), field(8), field(9), field(10), field(11)};
}

}  // namespace terracast
