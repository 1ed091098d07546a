#include "mixture.hpp"

#include "terracast/core/parallel.hpp"

namespace terracast::velocity {
namespace {

/// Moves a running weighted mean, and the covariance about it, by `fraction` towards one more member.
template <std::size_t N>
void absorb(std::array<double, N>& mean, std::array<std::array<double, N>, N>& covariance,
            const std::array<double, N>& value, const std::array<std::array<double, N>, N>& own, double fraction,
            bool errors) {
  for (std::size_t i = 0; errors && i < N; ++i) {
    for (std::size_t j = 0; j < N; ++j) {
      const double disagreement = (1 - fraction) * (value[i] - mean[i]) * (value[j] - mean[j]);
      covariance[i][j] += fraction * (own[i][j] + disagreement - covariance[i][j]);
    }
  }
  for (std::size_t i = 0; i < N; ++i) mean[i] += fraction * (value[i] - mean[i]);
}

class Rotated final : public Field {
 public:
  Rotated(std::unique_ptr<Field> field, const Rotation& rotation) : field_(std::move(field)), rotation_(rotation) {}

  [[nodiscard]] std::vector<Estimate> at(std::span<const Frame> points, Detail detail, int threads) const override {
    std::vector<Estimate> result = field_->at(points, detail, threads);
    for (std::size_t p = 0; p < points.size(); ++p) {
      const Pair rigid = rotation_.velocity(points[p]);
      const double spin = dot(rotation_.omega, points[p].up);
      result[p].velocity[0] += rigid[0];
      result[p].velocity[1] += rigid[1];
      result[p].gradient[1] -= spin;
      result[p].gradient[2] += spin;
    }
    return result;
  }

 private:
  std::unique_ptr<Field> field_;
  Rotation rotation_;
};

}  // namespace

std::vector<Estimate> mix(std::span<const Contribution> parts, std::span<const Frame> points, Detail detail,
                          int threads) {
  std::vector<Estimate> result(points.size());
  std::vector<double> weights(points.size());
  std::vector<std::array<double, 4>> from_weights(detail.gradient ? points.size() : 0);
  std::vector<Frame> frames;
  for (const Contribution& part : parts) {
    if (part.shares.empty()) continue;
    frames.clear();
    for (const Share& share : part.shares) frames.push_back(points[share.index]);
    const std::vector<Estimate> estimates = part.field->at(frames, detail, threads);
    for (std::size_t i = 0; i < estimates.size(); ++i) {
      const Share& share = part.shares[i];
      const Estimate& own = estimates[i];
      Estimate& mean = result[share.index];
      weights[share.index] += share.weight;
      const double fraction = share.weight > 0 ? share.weight / weights[share.index] : 0;
      absorb(mean.velocity, mean.covariance, own.velocity, own.covariance, fraction, detail.errors);
      for (std::size_t c = 0; c < 2; ++c) mean.nugget[c] += fraction * (own.nugget[c] - mean.nugget[c]);
      mean.error_scale += fraction * (own.error_scale - mean.error_scale);
      if (!detail.gradient) continue;
      absorb(mean.gradient, mean.gradient_covariance, own.gradient, own.gradient_covariance, fraction, detail.errors);
      for (std::size_t k = 0; k < 4; ++k) from_weights[share.index][k] += own.velocity[k / 2] * share.slope[k % 2];
    }
  }
  for (std::size_t p = 0; p < from_weights.size(); ++p) {
    for (std::size_t k = 0; k < 4; ++k) result[p].gradient[k] += from_weights[p][k];
  }
  return result;
}

void Mosaic::add_level(Cover patches, Fields fields) {
  covers_.push_back(std::move(patches));
  fields_.push_back(std::move(fields));
}

std::vector<Estimate> Mosaic::at(std::span<const Frame> points, Detail detail, int threads) const {
  const std::vector<Tile> tiles = make_tiles(points, covers_);
  std::vector<Estimate> result(points.size());
  parallel_for(tiles.size(), threads, [&](std::size_t t) {
    std::vector<Frame> frames(tiles[t].points.size());
    std::ranges::transform(tiles[t].points, frames.begin(), [&](std::size_t point) { return points[point]; });
    const std::vector<Estimate> mixed = mix(parts_of(tiles[t], frames, detail.gradient), frames, detail, 1);
    for (std::size_t i = 0; i < mixed.size(); ++i) result[tiles[t].points[i]] = mixed[i];
  });
  return result;
}

std::vector<Contribution> Mosaic::parts_of(const Tile& tile, std::span<const Frame> points, bool slopes) const {
  const double of_level = 1 / static_cast<double>(covers_.size());
  std::vector<Contribution> parts;
  for (std::size_t level = 0; level < covers_.size(); ++level) {
    const std::vector<std::size_t>& patches = tile.patches[level];
    for (std::size_t c = 0; std::vector<Share>& shares : blend_weights(points, covers_[level], patches, slopes)) {
      for (auto& [index, weight, slope] : shares) {
        weight *= of_level;
        slope = {of_level * slope[0], of_level * slope[1]};
      }
      parts.push_back({fields_[level][patches[c++]].get(), std::move(shares)});
    }
  }
  return parts;
}

std::unique_ptr<Field> rotated(std::unique_ptr<Field> field, const Rotation& rotation) {
  return std::make_unique<Rotated>(std::move(field), rotation);
}

void subtract(const Rotation& rotation, Network& network) {
  for (Station& station : network.stations) {
    const Pair rigid = rotation.velocity(station.frame);
    station.velocity = {station.velocity[0] - rigid[0], station.velocity[1] - rigid[1]};
  }
}

Network members_of(const Patch& patch, const Network& network) {
  std::vector<std::size_t> indices;
  for (const Neighbour& member : patch.members) indices.push_back(member.index);
  return network.subset(indices);
}

}  // namespace terracast::velocity
