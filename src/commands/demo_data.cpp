#include "demo_data.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "terracast/core/random.hpp"
#include "terracast/geo/sphere.hpp"
#include "terracast/workflows/ztd/unb3m.hpp"

namespace terracast {
namespace {

using namespace std::chrono_literals;

constexpr double turn = 2 * std::numbers::pi;
constexpr double km_per_degree = earth_radius * degree;

/// 1 on the peak day of each year, and -1 half a year later.
double season(Time time, double peak_day) {
  const std::chrono::duration<double, std::chrono::days::period> days =
      time - Time{std::chrono::sys_days{2020y / 1 / 1}};
  return std::cos(turn * (days.count() - peak_day) / 365.25);
}

/// A block slides west along a fault that is locked to 15 km (Savage and Burford 1973, doi:10.1029/JB078i005p00832),
/// and stretches in its south-west.
Table velocities(Random& random) {
  TableBuilder table;
  for (int station = 0; station < 320; ++station) {
    const double lon = random.uniform(28, 40);
    const double lat = random.uniform(37, 41.1);
    const double north_of_fault = km_per_degree * (lat - 40.3 + 0.02 * std::pow(lon - 33, 2));
    const double in_block = 0.5 - std::atan(north_of_fault / 15) / std::numbers::pi;
    const double stretching = 8 * std::exp(-std::pow((lon - 28) / 3, 2)) * (0.5 - 0.5 * std::tanh(lat - 38.5));
    const double error = random.uniform(0.3, 0.9);
    table.row().text("station", fmt::format("V{:03}", station)).number("lon", lon, 4).number("lat", lat, 4);
    table.number("ve", -22 * in_block + error * random.normal(), 2);
    table.number("vn", 1.15 * (lon - 33) * in_block - stretching + error * random.normal(), 2);
    table.number("se", error, 2).number("sn", error, 2);
  }
  return table.finish();
}

/// UNB3m, and waves of moist air that drift east over mountains and thin with height.
Table delays(Random& random) {
  struct Wave {
    double size, east, north, speed, phase;  // mm, radians per km, radians per hour, radians.
  };
  std::vector<Wave> waves;
  for (int i = 0; i < 24; ++i) {
    const double length = 4000 * std::pow(0.87, i);
    const double heading = random.uniform(-1.2, 1.2);
    waves.emplace_back(14 * std::pow(length / 4000, 0.7), turn / length * std::cos(heading),
                       turn / length * std::sin(heading), turn / length * random.uniform(10, 35),
                       random.uniform(0, turn));
  }
  Times times;
  for (int hour = 0; hour < 21 * 24; ++hour) times.emplace_back(std::chrono::sys_days{2024y / 6 / 1} + hour * 1h);
  TableBuilder table;
  for (int station = 0; station < 36; ++station) {
    const double lat = random.uniform(44.6, 47.6);
    const double height = 40 + random.uniform(200, 2200) * std::exp(-std::pow((lat - 46.5) / 0.7, 2));
    const ztd::Location place{.lon = random.uniform(7.5, 12.2), .lat = lat, .height = height, .orthometric = true};
    const std::vector<ztd::Atmosphere> air = ztd::Unb3m().at(std::span(&place, 1), times);
    const double bias = 1.5 * random.normal();
    for (std::size_t hour = 0; hour < times.size(); ++hour) {
      double wet = 15 + 4 * std::sin(turn * (static_cast<double>(hour) - 10) / 24);
      for (const Wave& wave : waves) {
        wet += wave.size * std::sin(km_per_degree * (0.7 * place.lon * wave.east + lat * wave.north) -
                                    wave.speed * static_cast<double>(hour) + wave.phase);
      }
      table.row().text("station", fmt::format("Z{:03}", station)).time("time", times[hour]);
      table.number("lat", lat, 4).number("lon", place.lon, 4).number("height", height, 1);
      table.number("ztd", air[hour].ztd() + wet * std::exp(-height / 2500) + bias + 2 * random.normal(), 1);
    }
  }
  return table.finish();
}

/// Three layers of loam that fill with rain, drain downwards above field capacity and dry with the season.
Table probe(Random& random) {
  constexpr std::array thickness{100.0, 200.0, 400.0};  // mm
  constexpr std::array roots{0.45, 0.35, 0.2};
  std::array moisture{0.28, 0.29, 0.3};
  bool raining = false;
  TableBuilder table;
  for (Time time = std::chrono::sys_days{2023y / 1 / 1}; time < std::chrono::sys_days{2024y / 6 / 1}; time += 6h) {
    raining = random.uniform() < (raining ? 0.5 : 0.05);
    const double rain = raining ? -5 * std::log(1 - random.uniform()) : 0;
    const double demand = 0.6 + 0.45 * season(time, 195);  // mm in a step.
    double inflow = rain;
    table.row().time("time", time);
    for (std::size_t layer = 0; layer < moisture.size(); ++layer) {
      double& water = moisture[layer];
      water += inflow / thickness[layer];
      inflow = thickness[layer] * std::max({0.25 * (water - 0.28), water - 0.43, 0.0});
      water -= (inflow + demand * roots[layer] * std::min((water - 0.09) / 0.15, 1.0)) / thickness[layer];
      table.number(std::array{"sm_5cm", "sm_20cm", "sm_50cm"}[layer], water + 0.0007 * random.normal(), 3);
    }
    table.number("precip", rain, 1).number("temp", 14 + 9 * season(time, 200) + 2 * random.normal(), 1);
  }
  return table.finish();
}

/// A dry week but for one storm, after the probe's last reading.
Table rain_forecast(Time last) {
  TableBuilder table;
  for (int step = 1; step <= 28; ++step) {
    table.row().time("time", last + step * 6h).number("precip", step == 13 || step == 14 ? 7 : 0);
  }
  return table.finish();
}

/// Five stations in two districts, whose ozone follows heat, sunshine and yesterday's; and three days' weather ahead.
std::pair<Table, Table> city(Random& random) {
  const Time end = std::chrono::sys_days{2024y / 7 / 10};
  double warmth = 0;
  double cloud = 0;
  double carried = 0;
  TableBuilder air;
  TableBuilder forecast;
  for (Time day = std::chrono::sys_days{2020y / 7 / 1}; day < end + 3 * one_day; day += one_day) {
    warmth = 0.75 * warmth + 2 * random.normal();
    cloud = 0.45 * cloud + 0.9 * random.normal();
    const double clear = 1 / (1 + std::exp(1.5 * cloud));
    const double temperature = 18 + 11 * season(day, 200) + warmth + 3 * clear;
    const double radiation = (190 + 110 * season(day, 172)) * (0.3 + 0.8 * clear);
    if (day >= end) {
      forecast.row().time("time", day).number("temp_max", temperature, 1).number("radiation", radiation, 0);
      continue;
    }
    const double made = 22 + 0.2 * radiation + 1.7 * std::max(temperature - 16, 0.0);
    carried = (made + 0.3 * carried) * std::exp(0.11 * random.normal());
    const std::array districts{0.06 * random.normal(), 0.06 * random.normal()};
    for (std::size_t s = 0; const char* name : {"Centre", "Harbour", "Station", "Hill", "Forest"}) {
      const std::size_t district = s++ / 3;
      const double ozone =
          carried * std::exp(0.08 * static_cast<double>(district) + districts[district] + 0.035 * random.normal());
      air.row().time("time", day).text("station", name).number("o3", ozone, 0);
      air.number("temp_max", temperature, 1).number("radiation", radiation, 0);
    }
  }
  return {air.finish(), forecast.finish()};
}

}  // namespace

std::vector<Example> synthetic_examples(std::uint64_t seed) {
  Random random(seed);
  std::vector<Example> examples{{"synthetic-velocities.csv", velocities(random)},
                                {"synthetic-delays.csv", delays(random)},
                                {"synthetic-probe.csv", probe(random)}};
  examples.push_back({"synthetic-rain.csv", rain_forecast(examples.back().table.times("time").back())});
  auto [air, weather] = city(random);
  examples.push_back({"synthetic-ozone.csv", std::move(air)});
  examples.push_back({"synthetic-weather.csv", std::move(weather)});
  return examples;
}

}  // namespace terracast
