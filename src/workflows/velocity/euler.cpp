#include "terracast/workflows/velocity/euler.hpp"

#include "terracast/core/error.hpp"
#include "terracast/core/linalg.hpp"
#include "terracast/core/text.hpp"
#include "terracast/core/vectorized.hpp"
#include "terracast/stats/least_squares.hpp"

namespace terracast::velocity {
namespace {

/// Two equations per station, in omega's three components.
struct Equations {
  Matrix design;
  Matrix targets;

  Equations(std::span<const Station> stations, bool whiten)
      : design(2 * stations.size(), 3), targets(2 * stations.size(), 1) {
    for (std::size_t row = 0; const Station& s : stations) {
      const auto set = [&](Matrix& matrix, std::size_t col, double east, double north) {
        matrix(row, col) = whiten ? east / s.sigma[0] : east;
        matrix(row + 1, col) =
            whiten ? (north / s.sigma[1] - s.corr * east / s.sigma[0]) / std::sqrt(1 - s.corr * s.corr) : north;
      };
      for (std::size_t axis = 0; axis < 3; ++axis) {
        set(design, axis, earth_radius * s.frame.north[axis], -earth_radius * s.frame.east[axis]);
      }
      set(targets, 0, s.velocity[0], s.velocity[1]);
      row += 2;
    }
  }
};

Rotation rotation_of(const Matrix& solution) { return {{solution(0, 0), solution(1, 0), solution(2, 0)}}; }

struct Pole {
  double lon;
  double lat;
  double rate;
};

Pole pole_of(const Vector3& omega) {
  return {std::atan2(omega.y, omega.x) / degree, std::atan2(omega.z, std::hypot(omega.x, omega.y)) / degree,
          norm(omega) / degree};
}

}  // namespace

Rotation Rotation::from_pole(double lon, double lat, double rate) { return {rate * degree * frame_at(lon, lat).up}; }

Rotation fit_rotation(std::span<const Station> stations) {
  const Equations equations(stations, false);
  return rotation_of(LeastSquares(equations.design).solve(equations.targets));
}

PoleFit fit_pole(std::span<const Station> stations) {
  Equations equations(stations, true);
  const LeastSquares solver(equations.design);
  const Matrix solution = solver.solve(equations.targets);
  add_product(equations.targets, equations.design, solution, -1);
  const auto count = static_cast<double>(equations.targets.rows());

  PoleFit fit{.rotation = rotation_of(solution), .covariance = Matrix(3, 3), .stations = stations.size()};
  fit.reduced_chi_square = dot(equations.targets.values(), equations.targets.values()) / (count - 3);
  for (std::size_t axis = 0; axis < 3; ++axis) fit.covariance(axis, axis) = std::max(1.0, fit.reduced_chi_square);
  fit.covariance = solver.covariance_times(fit.covariance);
  for (const Station& station : stations) {
    const Pair rigid = fit.rotation.velocity(station.frame);
    fit.rms += std::pow(station.velocity[0] - rigid[0], 2) + std::pow(station.velocity[1] - rigid[1], 2);
  }
  fit.rms = std::sqrt(fit.rms / count);
  return fit;
}

Table to_table(const PoleFit& fit) {
  const Vector3& omega = fit.rotation.omega;
  const Pole pole = pole_of(omega);
  const Frame at = frame_at(pole.lon, pole.lat);
  const auto covariance = [&](const Vector3& a, const Vector3& b) {
    double sum = 0;
    for (std::size_t i = 0; i < 9; ++i) sum += a[i / 3] * fit.covariance(i / 3, i % 3) * b[i % 3];
    return sum / (degree * degree);
  };
  const auto deviation = [&](const Vector3& along) { return std::sqrt(covariance(along, along)); };
  TableBuilder table;
  table.number("lon", pole.lon, 6).number("lat", pole.lat, 6).number("rate", pole.rate, 8);
  table.number("lon_se", std::min(180.0, deviation(at.east) / std::hypot(omega.x, omega.y)), 6);
  table.number("lat_se", std::min(90.0, deviation(at.north) / norm(omega)), 6).number("rate_se", deviation(at.up), 8);
  constexpr std::string_view axes = "xyz";
  for (std::size_t i = 0; i < 3; ++i) table.number(fmt::format("w{}", axes[i]), omega[i] / degree, 8);
  for (std::size_t i = 0; i < 3; ++i) {
    for (std::size_t j = i; j < 3; ++j) {
      table.number(fmt::format("cov_{}{}", axes[i], axes[j]), fit.covariance(i, j) / (degree * degree));
    }
  }
  table.count("n", fit.stations).number("rms", fit.rms, 4).number("reduced_chi2", fit.reduced_chi_square, 4);
  return table.finish();
}

void change_frame(Table& table, const FrameChange& change, const Context& context) {
  const Rotation rotation =
      change.rotation ? *change.rotation : fit_pole(horizontal_network(table, {}).stations).rotation;
  const Pole pole = pole_of(rotation.omega);
  context.notice("removed a rotation of {:.6f} degrees per million years about {:.4f} E, {:.4f} N", pole.rate, pole.lon,
                 pole.lat);
  const Numbers& lon = table.numbers("lon");
  const Numbers& lat = table.numbers("lat");
  for (std::size_t c = 0; const char* name : {"ve", "vn"}) {
    Column& column = table.column(name);
    column.decimals = 6;
    for (std::size_t row = 0; row < table.rows(); ++row) {
      std::get<Numbers>(column.cells)[row] -= rotation.velocity(frame_at(lon[row], lat[row]))[c];
    }
    ++c;
  }
}

}  // namespace terracast::velocity

terracast::velocity::FrameChange terracast::Spelling<terracast::velocity::FrameChange>::parse(std::string_view text) {
  if (lower(text) == "fit") return {std::nullopt, "fit"};
  std::vector<double> parts;
  for (const std::string_view part : split(text, '/')) parts.push_back(parse_number(part).value_or(missing));
  if (parts.size() != 3 || has_missing(parts) || std::abs(parts[0]) > 360 || std::abs(parts[1]) > 90) {
    throw InputError("{} is not longitude/latitude/degrees per million years, or the word fit", quote(text));
  }
  return {velocity::Rotation::from_pole(parts[0], parts[1], parts[2]), std::string(text)};
}
