#include "terracast/workflows/velocity/network.hpp"

#include <algorithm>
#include <numeric>

#include "columns.hpp"
#include "terracast/core/error.hpp"
#include "terracast/core/text.hpp"
#include "terracast/geo/neighbours.hpp"
#include "terracast/stats/summary.hpp"

namespace terracast::velocity {
namespace {

constexpr double same_place = 0.01;  // km
constexpr double same_name_reach = 1;
constexpr double unstated_sigma = 0.1;  // mm/yr; small, so that the fitted nugget decides.

Network read_stations(const Table& table, std::size_t count) {
  Network network{std::vector<Station>(table.rows()), count};
  const auto components = component_names(network);
  const Numbers& lon = table.numbers("lon");
  const Numbers& lat = table.numbers("lat");
  const Numbers corr = table.numbers_or_missing(components.size() == 2 ? "corr" : "");

  for (std::size_t row = 0; row < table.rows(); ++row) {
    network.stations[row] = {.name = table.has("station") ? table.texts("station")[row] : "",
                             .row = row,
                             .lon = wrap_longitude(lon[row]),
                             .lat = lat[row],
                             .frame = frame_at(lon[row], lat[row]),
                             .corr = std::isnan(corr[row]) ? 0 : std::clamp(corr[row], -0.99, 0.99)};
  }
  for (std::size_t c = 0; c < components.size(); ++c) {
    const Numbers& velocity = table.numbers(components[c].velocity);
    const Numbers sigma = table.numbers_or_missing(components[c].sigma);
    for (Station& station : network.stations) {
      station.velocity[c] = velocity[station.row];
      station.sigma[c] = sigma[station.row];
    }
  }
  std::erase_if(network.stations,
                [](const Station& s) { return std::isnan(s.lon + s.lat + s.velocity[0] + s.velocity[1]); });
  return network;
}

void fill_errors(Network& network, const Table& table, const Context& context) {
  const auto components = component_names(network);
  for (std::size_t c = 0; c < components.size(); ++c) {
    std::vector<double> stated;
    for (const Station& station : network.stations) {
      if (station.sigma[c] > 0) stated.push_back(station.sigma[c]);
    }
    const std::size_t unstated = network.stations.size() - stated.size();
    if (unstated == 0) continue;
    const double typical = stated.empty() ? unstated_sigma : median(stated);
    for (Station& station : network.stations) station.sigma[c] = station.sigma[c] > 0 ? station.sigma[c] : typical;
    context.notice("{}: {} is zero or missing in {}; using {:.3g} mm/yr", table.source(), components[c].sigma,
                   count_of(unstated, "row"), typical);
  }
}

/// Returns whether the rows disagree by more than three standard errors.
bool merge_into(Station& kept, const Network& network, const std::vector<std::size_t>& rows) {
  bool disagree = false;
  for (std::size_t c = 0; c < network.components; ++c) {
    double weights = 0;
    double shift = 0;
    double squares = 0;
    for (const std::size_t i : rows) {
      const Station& other = network.stations[i];
      const double weight = 1 / (other.sigma[c] * other.sigma[c]);
      const double difference = other.velocity[c] - kept.velocity[c];
      weights += weight;
      shift += weight * difference;
      squares += weight * difference * difference;
      disagree =
          disagree || std::abs(difference) > 3 * std::hypot(other.sigma[c], network.stations[rows.front()].sigma[c]);
      kept.sigma[c] = std::min(kept.sigma[c], other.sigma[c]);
      kept.row = std::min(kept.row, other.row);
    }
    kept.velocity[c] += shift / weights;
    const double scatter = std::max(0.0, squares / weights - std::pow(shift / weights, 2));
    kept.sigma[c] = std::sqrt(kept.sigma[c] * kept.sigma[c] + scatter);
  }
  return disagree;
}

void merge_duplicates(Network& network, const Table& table, const Context& context) {
  auto& all = network.stations;
  // An order of their own, so that the order of the rows has no say in what is merged.
  std::ranges::sort(all, {}, [](const Station& s) { return std::tie(s.lat, s.lon, s.sigma, s.velocity, s.row); });
  const NeighbourIndex index(network.positions());
  std::vector<bool> taken(all.size());
  std::vector<Station> merged;
  std::vector<std::size_t> conflicts;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (taken[i]) continue;
    std::vector<std::size_t> rows;
    for (const auto& [j, distance] : index.within(all[i].frame.up, same_name_reach)) {
      if (taken[j] || (distance > same_place && (all[i].name.empty() || all[i].name != all[j].name))) continue;
      taken[j] = true;
      rows.push_back(j);
    }
    std::ranges::sort(rows);
    if (merge_into(merged.emplace_back(all[i]), network, rows)) conflicts.push_back(merged.back().row);
  }
  if (merged.size() < all.size()) {
    context.notice("{}: merged {} into others of the same station", table.source(),
                   count_of(all.size() - merged.size(), "row"));
  }
  if (!conflicts.empty()) {
    context.notice("{}: merged rows disagree by over 3 sigma here, and at {} in all; their errors are widened",
                   table.where(std::ranges::min(conflicts)), count_of(conflicts.size(), "station"));
  }
  std::ranges::sort(merged, {}, &Station::row);
  all = std::move(merged);
}

Network make_network(const Table& table, std::size_t components, const Context& context) {
  if (table.rows() > most_stations) {
    throw InputError("{}: more than the limit of {} stations", table.source(), most_stations);
  }
  Network network = read_stations(table, components);
  if (network.stations.empty()) return network;
  if (const std::size_t dropped = table.rows() - network.stations.size(); dropped > 0) {
    context.notice("{}: left out {} without a position or {}", table.source(), count_of(dropped, "row"),
                   network.is_horizontal() ? "velocity" : "vu from the vertical field");
  }
  fill_errors(network, table, context);
  merge_duplicates(network, table, network.is_horizontal() ? context : Context{});  // The same rows: say it once.
  return network;
}

}  // namespace

std::vector<Vector3> Network::positions() const {
  std::vector<Vector3> result(stations.size());
  std::ranges::transform(stations, result.begin(), [](const Station& station) { return station.frame.up; });
  return result;
}

Pair Network::typical_sigma() const {
  Pair typical{};
  std::vector<double> sigmas(stations.size());
  for (std::size_t c = 0; c < components; ++c) {
    std::ranges::transform(stations, sigmas.begin(), [c](const Station& station) { return station.sigma[c]; });
    typical[c] = median(sigmas);
  }
  return typical;
}

Network Network::subset(std::span<const std::size_t> indices) const {
  Network result{{}, components};
  result.stations.reserve(indices.size());
  for (const std::size_t i : indices) result.stations.push_back(stations[i]);
  return result;
}

Network in_fitting_order(Network network) {
  std::ranges::sort(network.stations, {}, [](const Station& s) { return std::pair(s.lat, s.lon); });
  return network;
}

Network horizontal_network(const Table& table, const Context& context) {
  Network network = make_network(table, 2, context);
  if (network.stations.size() < fewest_stations) {
    throw InputError("{}: there are velocities for {}; at least {} are needed", table.source(),
                     count_of(network.stations.size(), "distinct station"), fewest_stations);
  }
  return network;
}

std::vector<Network> networks_of(const Table& table, const Context& context) {
  std::vector networks{horizontal_network(table, context)};
  if (!table.has("vu")) return networks;
  Network vertical = make_network(table, 1, context);
  if (vertical.stations.size() >= fewest_stations) {
    networks.push_back(std::move(vertical));
  } else {
    context.notice("{}: too few stations have vu for a vertical field", table.source());
  }
  return networks;
}

}  // namespace terracast::velocity
