#pragma once

#include <memory>

#include "terracast/geo/blending.hpp"
#include "terracast/workflows/velocity/euler.hpp"
#include "terracast/workflows/velocity/field.hpp"

/// Fields made of other fields.
namespace terracast::velocity {

using Fields = std::vector<std::unique_ptr<Field>>;

/// The points at which one field has weight; each share's index is a point's.
struct Contribution {
  const Field* field = nullptr;
  std::vector<Share> shares{};
};

/// The weighted mean of fields whose weights sum to 1 at every point. Its gradient includes the weights' own slopes,
/// and its covariances include the disagreement between the fields.
[[nodiscard]] std::vector<Estimate> mix(std::span<const Contribution> parts, std::span<const Frame> points,
                                        Detail detail, int threads);

/// The mean of levels, each of which has one field per patch, blended by blend_weights().
class Mosaic final : public Field {
 public:
  void add_level(Cover patches, Fields fields);
  [[nodiscard]] std::vector<Estimate> at(std::span<const Frame> points, Detail detail, int threads) const override;

 private:
  [[nodiscard]] std::vector<Contribution> parts_of(const Tile& tile, std::span<const Frame> points, bool slopes) const;

  std::vector<Cover> covers_;
  std::vector<Fields> fields_;
};

/// The field plus a rigid rotation.
[[nodiscard]] std::unique_ptr<Field> rotated(std::unique_ptr<Field> field, const Rotation& rotation);

void subtract(const Rotation& rotation, Network& network);

[[nodiscard]] Network members_of(const Patch& patch, const Network& network);

}  // namespace terracast::velocity
