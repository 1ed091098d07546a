#pragma once

#include <bitset>
#include <functional>

#include "terracast/core/weather_forecasts.hpp"
#include "terracast/formats/air.hpp"

namespace terracast::ozone {

/// A day's weather, in the tidy units. Morning is 06-12 h, afternoon 12-18 h, night 00-06 h and daytime 08-18 h.
/// `east` and `north` are the components of the wind. `sky` runs from 0, clear, to 5, heavy rain.
enum class Field : std::uint8_t {
  temp_max,
  temp_min,
  temp_mean,
  dewpoint,
  pressure,
  humidity,
  morning_humidity,
  afternoon_humidity,
  precip,
  daytime_precip,
  radiation,
  sunshine,
  cloud_cover,
  sky,
  later_sky,  ///< This and the other `later` fields are what follows 转 or ~ in weather words.
  showers,
  wind,
  east,
  north,
  later_east,
  later_north,
  night_wind,
  morning_wind,
  morning_east,
  morning_north,
  afternoon_wind,
  afternoon_east,
  afternoon_north,
  o3_model,  ///< A chemistry model's forecast of the daily maximum.
};
inline constexpr std::size_t field_count = static_cast<std::size_t>(Field::o3_model) + 1;
using Fields = std::bitset<field_count>;

/// The logarithm of the pressure of saturated vapour at this temperature in deg C, over that at 0 deg C (Alduchov and
/// Eskridge 1996).
[[nodiscard]] inline double magnus(double temp) { return 17.625 * temp / (243.04 + temp); }

/// Replaces words, directions and codes by numbers that can be averaged, and derives humidity from the dew point.
[[nodiscard]] Table with_weather_as_numbers(Table table, const Context& context);

/// Gives a quantity for each hour or each day of a period that starts at midnight.
using Source = std::function<std::vector<double>(std::string_view quantity, Duration step)>;

/// One row per day, one column per Field: from the hours where they cover it, and otherwise from a daily table.
/// With `hours` below 24, only what those first hours of each day tell.
[[nodiscard]] Matrix daily_weather(const Source& source, std::size_t days, int hours = 24);

/// What is known of the weather after a cutoff.
struct Outlook {
  WeatherForecasts forecasts{};
  Fields fields{};  ///< Those that methods may use; none without a forecast.
};

/// Observed weather stands in for every forecast.
[[nodiscard]] inline Outlook observed_outlook() { return {{}, ~Fields{}}; }

/// From hourly or daily forecasts, in which `o3` is a chemistry model's. Of several stations, it takes the mean of the
/// targets, or of all if none is a target.
[[nodiscard]] Outlook outlook_of(std::vector<AirFile> files, const std::vector<std::string>& targets,
                                 const Context& context);

struct Sun {
  double day_length = 0;  ///< Hours.
  double radiation = 0;   ///< At the top of the atmosphere, in MJ/m2.
};
/// FAO Irrigation and Drainage Paper 56, equations 21 to 25 and 34. The latitude is in degrees.
[[nodiscard]] Sun sun_at(double lat, Time day);

}  // namespace terracast::ozone
