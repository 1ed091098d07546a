#include <algorithm>

#include "methods_impl.hpp"
#include "mixture.hpp"
#include "terracast/core/parallel.hpp"
#include "terracast/workflows/velocity/clusters.hpp"

namespace terracast::velocity {
namespace {

constexpr std::size_t smallest_cluster = 10;  // A smaller one also borrows this many stations nearest its centre.
constexpr double margin = 0.1;                // The blend reaches to (d2 - d1) / (d2 + d1) = margin.

class Klsc final : public Field {
 public:
  Klsc(const Network& network, const MethodSettings& settings, const Context& context)
      : rule_(settings.assign),
        clusters_(network, settings.clusters, context),
        stations_(network.positions()),
        centres_(clusters_.centres()),
        fields_(clusters_.count()) {
    context.notice("klsc: {} clusters", clusters_.count());
    parallel_for(fields_.size(), context.threads, [&](std::size_t k) {
      fields_[k] = tlsc(network.subset(members(k)), settings, {.threads = context.threads});
    });
  }

  [[nodiscard]] std::vector<Estimate> at(std::span<const Frame> points, Detail detail, int threads) const override {
    std::vector<Contribution> parts = no_shares();
    for (std::size_t p = 0; p < points.size(); ++p) {
      if (rule_ == "station") {
        parts[clusters_.labels()[stations_.nearest(points[p].up).index]].shares.push_back({p, 1});
        continue;
      }
      const std::vector<Neighbour> near = centres_.nearest(points[p].up, 2);
      const Share second =
          rule_ == "blend" && near.size() == 2 ? second_share(p, points[p], near[0], near[1]) : Share{};
      parts[near[0].index].shares.push_back({p, 1 - second.weight, {-second.slope[0], -second.slope[1]}});
      if (second.weight > 0) parts[near[1].index].shares.push_back(second);
    }
    return mix(parts, points, detail, threads);
  }

  [[nodiscard]] std::vector<Estimate> with_answers(const Network& check, int threads) const {
    std::vector<Contribution> parts = no_shares();
    for (std::size_t p = 0; const std::size_t label : clusters_.labels_of(check)) {
      parts[label].shares.push_back({p++, 1});
    }
    return mix(parts, check.frames(), {.errors = true}, threads);
  }

 private:
  [[nodiscard]] std::vector<std::size_t> members(std::size_t cluster) const {
    std::vector<std::size_t> indices;
    for (std::size_t i = 0; i < clusters_.labels().size(); ++i) {
      if (clusters_.labels()[i] == cluster) indices.push_back(i);
    }
    if (indices.size() >= smallest_cluster) return indices;
    for (const Neighbour& near : stations_.nearest(clusters_.centres()[cluster], smallest_cluster)) {
      if (clusters_.labels()[near.index] != cluster) indices.push_back(near.index);
    }
    return indices;
  }

  [[nodiscard]] std::vector<Contribution> no_shares() const {
    std::vector<Contribution> parts;
    for (const auto& field : fields_) parts.push_back({field.get()});
    return parts;
  }

  [[nodiscard]] Share second_share(std::size_t index, const Frame& point, const Neighbour& first,
                                   const Neighbour& second) const {
    const double d1 = first.distance;
    const double d2 = second.distance;
    if (d2 - d1 >= margin * (d2 + d1)) return {};
    // A chord d to the centre c changes by -R (c . direction) / d per km.
    const Vector3 pull = earth_radius / (margin * (d1 + d2) * (d1 + d2)) *
                         (d1 / d2 * clusters_.centres()[second.index] - d2 / d1 * clusters_.centres()[first.index]);
    return {index, (1 - (d2 - d1) / (d2 + d1) / margin) / 2, {dot(pull, point.east), dot(pull, point.north)}};
  }

  std::string rule_;
  StationClusters clusters_;
  NeighbourIndex stations_;
  NeighbourIndex centres_;
  Fields fields_;
};

}  // namespace

std::unique_ptr<Field> klsc(const Network& network, const MethodSettings& settings, const Context& context) {
  return std::make_unique<Klsc>(network, settings, context);
}

std::vector<Estimate> klsc_with_answers(const Network& network, const Network& check, const MethodSettings& settings,
                                        const Context& context) {
  return Klsc(network, settings, context).with_answers(check, context.threads);
}

}  // namespace terracast::velocity
