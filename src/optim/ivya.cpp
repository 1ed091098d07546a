#include <algorithm>
#include <cmath>
#include <numbers>

#include "search.hpp"
#include "terracast/core/vectorized.hpp"
#include "terracast/optim/optimizers.hpp"

namespace terracast {
namespace {

struct Plant {
  std::vector<double> point;
  std::vector<double> growth;
  double value;
};

/// Box and Muller's transform on whole arrays, since these draws would otherwise cost as much as a small objective.
std::vector<double> normals(std::size_t count, Random& random) {
  std::vector<double> draws(2 * ((count + 1) / 2));
  const auto cosines = std::span(draws).first(draws.size() / 2);
  const auto sines = std::span(draws).last(cosines.size());
  std::vector<double> radii(cosines.size());
  for (std::size_t i = 0; i < radii.size(); ++i) {
    radii[i] = std::sqrt(-2 * std::log(1 - random.uniform()));
    cosines[i] = sines[i] = 2 * std::numbers::pi * random.uniform();
  }
  cos_in_place(cosines);
  sin_in_place(sines);
  multiply(cosines, radii);
  multiply(sines, radii);
  return draws;
}

void add_plants(std::vector<Plant>& plants, const Matrix& points, Search& search, const Problem& problem) {
  const std::vector<double> values = search.evaluate(points);
  for (std::size_t i = 0; i < points.cols(); ++i) {
    Plant& plant =
        plants.emplace_back(std::vector(std::from_range, points.col(i)), std::vector<double>(points.rows()), values[i]);
    for (std::size_t j = 0; j < points.rows(); ++j) {
      const double width = problem.upper[j] - problem.lower[j];
      plant.growth[j] = width > 0 ? plant.point[j] / width : 0;
    }
  }
}

}  // namespace

Optimum Ivya::minimize(const Problem& problem, const SearchOptions& options) const {
  Search search(problem, options);
  Random random(options.seed);
  Matrix children = search.scatter(random);
  std::vector<Plant> plants;
  add_plants(plants, children, search, problem);

  while (search.next_iteration()) {
    const Plant& first = plants.front();
    for (std::size_t i = 0; i < plants.size(); ++i) {
      Plant& parent = plants[i];
      const Plant& neighbour = plants[(i + 1) % plants.size()];
      const bool climbs = parent.value < (1 + random.uniform() / 2) * first.value;
      const double shrink = random.uniform();
      const double fade = std::pow(random.uniform(), 2);
      const std::vector<double> z = normals(3 * children.rows(), random);
      for (std::size_t j = 0; j < children.rows(); ++j) {
        const double spread = z[3 * j] * parent.growth[j];
        children(j, i) =
            climbs ? parent.point[j] + std::abs(z[3 * j + 1]) * (neighbour.point[j] - parent.point[j]) + spread
                   : first.point[j] * (shrink + spread);
        parent.growth[j] *= fade * z[3 * j + 2];
      }
      search.clip(children.col(i));
    }
    add_plants(plants, children, search, problem);
    std::ranges::stable_sort(plants, {}, &Plant::value);
    plants.resize(options.agents);
  }
  return search.best();
}

}  // namespace terracast
