#include "terracast/workflows/velocity/velocity.hpp"

#include "support.hpp"
#include "terracast/core/linalg.hpp"
#include "terracast/core/random.hpp"
#include "terracast/gp/kernel.hpp"
#include "terracast/workflows/velocity/euler.hpp"
#include "terracast/workflows/velocity/strain.hpp"

namespace terracast::velocity {
namespace {

Station station_at(double lon, double lat, std::size_t row = 0) {
  return {.row = row, .lon = wrap_longitude(lon), .lat = lat, .frame = frame_at(lon, lat), .sigma = {0.5, 0.5}};
}

/// A noisy shear zone in the box 95-105 E, 30-40 N.
Network shear_zone(std::size_t count) {
  Random random(1);
  Network network;
  for (std::size_t i = 0; i < count; ++i) {
    Station& s = network.stations.emplace_back(station_at(95 + 10 * random.uniform(), 30 + 10 * random.uniform(), i));
    s.velocity = {20 + 6 * std::atan(2 * (s.lat - 35)) + 0.5 * random.normal(),
                  3 * std::sin(s.lon) + 0.5 * random.normal()};
  }
  return network;
}

std::unique_ptr<Field> fit(const std::string& method, const Network& network) {
  return named(methods(), method).fit(network, {.clusters = 3}, {});
}

Estimate estimate_at(const Field& field, double lon, double lat) {
  return field.at({{frame_at(lon, lat)}}, {.errors = true, .gradient = true}, 1).front();
}

TEST(Euler, GivesTheKnownVelocityAndRecoversItsPole) {
  const Rotation eurasia = Rotation::from_pole(-99.88, 55.47, 0.254);
  EXPECT_THAT(eurasia.velocity(frame_at(100, 35)), testing::Pointwise(testing::DoubleNear(1e-3), {27.695, -5.444}));

  // Over many noisy networks, the stated covariance is that of the estimates.
  Random random(2);
  Network network = shear_zone(30);
  double chi_square = 0;
  for (int trial = 0; trial < 500; ++trial) {
    for (Station& s : network.stations) {
      s.corr = 0.6;
      const double shared = random.normal();
      s.velocity = eurasia.velocity(s.frame);
      s.velocity = {s.velocity[0] + 0.5 * shared, s.velocity[1] + 0.5 * (0.6 * shared + 0.8 * random.normal())};
    }
    const PoleFit pole = fit_pole(network.stations);
    Matrix error(3, 1);
    for (std::size_t axis = 0; axis < 3; ++axis) error(axis, 0) = (pole.rotation.omega - eurasia.omega)[axis];
    error = solve_lower(cholesky(pole.covariance).value_or(Matrix(3, 3)), error);
    chi_square += cross_product(error, error)(0, 0) / 500;
  }
  EXPECT_NEAR(chi_square, 3, 0.4);
}

TEST(Strain, OfSimpleShearByHand) {
  Estimate estimate{.gradient = {0, 0.2, 0, 0}};  // East velocity grows northward.
  estimate.gradient_covariance[1][1] = 0.02 * 0.02;
  std::vector<double> values;
  std::vector<double> errors;
  for (const Measured& quantity : strain_of(estimate)) {
    values.push_back(quantity.value);
    errors.push_back(quantity.error);
  }
  const double root = std::numbers::sqrt2;
  EXPECT_THAT(values, testing::Pointwise(testing::DoubleNear(1e-9),
                                         std::vector<double>{0, 0, 100, -100, 0, 100, 100, -100, 45, 100 * root}));
  EXPECT_THAT(errors, testing::Pointwise(testing::DoubleNear(1e-9),
                                         std::vector<double>{0, 0, 10, 10, 0, 10, 10, 10, 0, 10 * root}));
}

class EveryField : public testing::TestWithParam<std::string> {};

TEST_P(EveryField, RigidRotationHasNoStrain) {
  const Rotation eurasia = Rotation::from_pole(-99.88, 55.47, 0.254);
  Network network = shear_zone(200);
  for (Station& s : network.stations) s.velocity = eurasia.velocity(s.frame);
  const auto strain = strain_of(estimate_at(*fit(GetParam(), network), 100, 35));
  EXPECT_NEAR(strain.back().value, 0, 1e-6);
  EXPECT_NEAR(strain[3].value, 0.159, 1e-3);
}

TEST_P(EveryField, GradientMatchesCentralDifferencesOnTheSphere) {
  const auto field = fit(GetParam(), shear_zone(300));
  Random random(3);
  constexpr double h = 1e-4;  // Degrees.
  for (int i = 0; i < 60; ++i) {
    const double lon = random.uniform(93, 107);
    const double lat = random.uniform(28, 42);
    const Estimate here = estimate_at(*field, lon, lat);
    const auto slope = [&](double east, double north, std::size_t c) {
      return (estimate_at(*field, lon + east, lat + north).velocity[c] -
              estimate_at(*field, lon - east, lat - north).velocity[c]) /
             (2 * h * degree * earth_radius * (east > 0 ? std::cos(lat * degree) : 1));
    };
    const double turning = std::tan(lat * degree) / earth_radius;
    EXPECT_THAT(here.gradient, testing::Pointwise(testing::DoubleNear(1e-6),
                                                  {slope(h, 0, 0) - turning * here.velocity[1], slope(0, h, 0),
                                                   slope(h, 0, 1) + turning * here.velocity[0], slope(0, h, 1)}));
  }
}

TEST_P(EveryField, HardNetworksGiveFiniteAnswers) {
  Network line;
  Network globe;
  Random random(4);
  for (std::size_t i = 0; i < 30; ++i) {
    line.stations.push_back(station_at(100, 30 + 0.1 * static_cast<double>(i), i));
    globe.stations.push_back(station_at(random.uniform(-180, 180),
                                        i < 2 ? 90 - 180.0 * static_cast<double>(i) : random.uniform(-80, 80), i));
    globe.stations.back().velocity = {10 * random.normal(), 10 * random.normal()};
  }
  Network wild = shear_zone(50);
  wild.stations[7].velocity[0] = 1e6;
  for (const Network& network : {line, globe, wild, shear_zone(4)}) {
    const auto field = fit(GetParam(), network);
    for (const double lat : {-90.0, 31.0, 90.0}) {
      for (const Measured& quantity : strain_of(estimate_at(*field, 100.5, lat))) {
        EXPECT_TRUE(std::isfinite(quantity.value + quantity.error));
      }
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Velocity, EveryField, testing::ValuesIn(names_of(methods())));

// A seam is a jump, which does not shrink with the step. A continuous strain rate's largest change shrinks in
// proportion.
TEST(RobustCollocation, StrainHasNoSeams) {
  const auto field = fit("auto", shear_zone(400));
  const auto largest_change = [&](int steps) {
    std::vector<Frame> line;
    for (int i = 0; i <= steps; ++i) line.push_back(frame_at(94 + 12.0 * i / steps, 31 + 8.0 * i / steps));
    const std::vector<Estimate> estimates = field->at(line, {.gradient = true}, 0);
    double largest = 0;
    for (std::size_t i = 1; i < estimates.size(); ++i) {
      for (std::size_t k = 0; k < 4; ++k) {
        largest = std::max(largest, std::abs(estimates[i].gradient[k] - estimates[i - 1].gradient[k]));
      }
    }
    return largest;
  };
  const double fine = largest_change(100'000);
  EXPECT_LT(fine, 0.12 * largest_change(10'000));
  EXPECT_LT(fine, 1e-4);  // 0.1 nanostrain/yr over 14 m.
}

TEST(RobustCollocation, TurnsWithTheGlobeOntoThePole) {
  const Network network = shear_zone(200);
  const Frame centre = frame_at(100, 35);
  const auto turn = [&](const Vector3& v) {
    return Vector3{dot(v, centre.east), dot(v, centre.north), dot(v, centre.up)};
  };
  const auto moved = [&](const Station& s) {
    const Vector3 up = turn(s.frame.up);
    const Vector3 velocity = turn(s.velocity[0] * s.frame.east + s.velocity[1] * s.frame.north);
    Station result =
        station_at(std::atan2(up.y, up.x) / degree, std::atan2(up.z, std::hypot(up.x, up.y)) / degree, s.row);
    result.velocity = {dot(velocity, result.frame.east), dot(velocity, result.frame.north)};
    return result;
  };
  Network polar;
  std::ranges::transform(network.stations, std::back_inserter(polar.stations), moved);
  const auto field = fit("auto", in_fitting_order(network));
  const auto polar_field = fit("auto", in_fitting_order(polar));
  for (Station point : {station_at(100, 35), station_at(97, 38)}) {
    const Estimate before = estimate_at(*field, point.lon, point.lat);
    point.velocity = before.velocity;
    const Station expected = moved(point);
    const Estimate after = estimate_at(*polar_field, expected.lon, expected.lat);
    EXPECT_THAT(after.velocity, testing::Pointwise(testing::DoubleNear(1e-5), expected.velocity));
    EXPECT_NEAR(strain_of(after).back().value, strain_of(before).back().value, 1e-3);
    EXPECT_NEAR(strain_of(after).back().error, strain_of(before).back().error, 1e-3);
  }
}

TEST(RobustCollocation, NamesBadStationsAndSparesTheirNeighbours) {
  Network network = shear_zone(200);
  const auto clean = fit("auto", network);
  network.stations[10].velocity[0] = 9000;
  network.stations[20].velocity[1] += 150;
  const auto field = fit("auto", network);
  EXPECT_THAT(field->suspects(),
              testing::ElementsAre(testing::Field(&Suspect::row, 10), testing::Field(&Suspect::row, 20)));
  for (const Station& s : {network.stations[10], network.stations[20]}) {
    EXPECT_THAT(estimate_at(*field, s.lon + 0.1, s.lat).velocity,
                testing::Pointwise(testing::DoubleNear(1), estimate_at(*clean, s.lon + 0.1, s.lat).velocity));
  }
}

// Each point is flanked by two more, 1 km to either side, which give the simulated field's true east-east strain.
TEST(RobustCollocation, StrainIntervalsCoverOnARoughRandomField) {
  Random random(5);
  constexpr std::size_t count = 400;
  std::vector<Station> sites;
  for (std::size_t i = 0; i < count; ++i) sites.push_back(station_at(random.uniform(0, 6), random.uniform(-3, 3), i));
  for (std::size_t i = 0; i < count; ++i) {
    const Pair at{random.uniform(0.5, 5.5), random.uniform(-2.5, 2.5)};
    for (const double side : {-1, 1}) sites.push_back(station_at(at[0] + side / (earth_radius * degree), at[1]));
  }
  Matrix positions(sites.size(), 2);
  Matrix draws(sites.size(), 2);
  for (std::size_t i = 0; i < sites.size(); ++i) positions.place({Pair{sites[i].lon, sites[i].lat}.data(), 1, 2, 1}, i);
  for (double& draw : draws.values()) draw = 5 * random.normal();
  const Matrix covariance =
      stationary(Shape::matern32, lengths({0, 0})).covariance({{0.0}}, positions, positions, false).values;
  const Matrix truth = product(cholesky(covariance).value_or(Matrix()), draws);

  Network network{{sites.begin(), sites.begin() + count}};
  for (Station& s : network.stations) {
    s.velocity = {truth(s.row, 0) + 0.5 * random.normal(), truth(s.row, 1) + 0.5 * random.normal()};
  }
  const auto field = fit("auto", network);
  double covered = 0;
  for (std::size_t i = count; i < sites.size(); i += 2) {
    const Measured exx = strain_of(estimate_at(*field, (sites[i].lon + sites[i + 1].lon) / 2, sites[i].lat)).front();
    covered += std::abs(exx.value - 500 * (truth(i + 1, 0) - truth(i, 0))) < 1.96 * exx.error ? 1.0 / count : 0;
  }

  EXPECT_THAT(covered, testing::AllOf(testing::Ge(0.90), testing::Le(0.98)));
}

}  // namespace
}  // namespace terracast::velocity
