#include <algorithm>
#include <cmath>

#include "search.hpp"
#include "terracast/optim/optimizers.hpp"

namespace terracast {
namespace {

struct Plant {
  std::vector<double> point;
  std::vector<double> growth;
  double value;
};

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
      for (std::size_t j = 0; j < children.rows(); ++j) {
        const double spread = random.normal() * parent.growth[j];
        children(j, i) =
            climbs ? parent.point[j] + std::abs(random.normal()) * (neighbour.point[j] - parent.point[j]) + spread
                   : first.point[j] * (shrink + spread);
        parent.growth[j] *= fade * random.normal();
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
