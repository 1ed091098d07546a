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

class Mosaic final : public Field {
 public:
  Mosaic(std::vector<Patch> patches, std::vector<std::unique_ptr<Field>> fields)
      : patches_(std::move(patches)), fields_(std::move(fields)) {}

  [[nodiscard]] std::vector<Estimate> at(std::span<const Frame> points, Detail detail, int threads) const override {
    const std::vector<Tile> tiles = make_tiles(points, patches_);
    std::vector<Estimate> result(points.size());
    parallel_for(tiles.size(), threads, [&](std::size_t t) {
      const Tile& tile = tiles[t];
      std::vector<Contribution> parts;
      for (const std::size_t patch : tile.patches) parts.push_back({fields_[patch].get()});
      std::vector<Frame> frames;
      std::vector<Share> shares;
      for (const std::size_t point : tile.points) {
        blend_weights(points[point], patches_, tile.patches, shares);
        for (const Share& share : shares) {
          parts[share.index].shares.push_back({frames.size(), share.weight, share.slope});
        }
        frames.push_back(points[point]);
      }
      const std::vector<Estimate> mixed = mix(parts, frames, detail, 1);
      for (std::size_t i = 0; i < mixed.size(); ++i) result[tile.points[i]] = mixed[i];
    });
    return result;
  }

 private:
  std::vector<Patch> patches_;
  std::vector<std::unique_ptr<Field>> fields_;
};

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

  [[nodiscard]] std::vector<Suspect> suspects() const override { return field_->suspects(); }
  [[nodiscard]] Stored learnt() const override { return field_->learnt(); }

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

std::unique_ptr<Field> mosaic(std::vector<Patch> patches, std::vector<std::unique_ptr<Field>> fields) {
  return std::make_unique<Mosaic>(std::move(patches), std::move(fields));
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
