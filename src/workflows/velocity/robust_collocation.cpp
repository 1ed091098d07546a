#include <algorithm>

#include "local_model.hpp"
#include "methods_impl.hpp"
#include "mixture.hpp"
#include "terracast/core/error.hpp"
#include "terracast/core/parallel.hpp"
#include "terracast/stats/summary.hpp"

namespace terracast::velocity {
namespace {

constexpr double fastest_plate = 300;  // mm/yr; the fastest crust, in Tonga, moves about 240.
constexpr double suspect_misfit = 5;
constexpr double gross_misfit = 50;      // Beyond any real step; such a station loses weight under Gaussian noise too.
constexpr std::size_t wide_patch = 120;  // Stations.
constexpr std::size_t narrow_patch = 40;

std::vector<double> speeds(const Network& network) {
  std::vector<double> result;
  for (const Station& station : network.stations) {
    result.push_back(std::hypot(station.velocity[0], station.velocity[1]));
  }
  return result;
}

Network slower_than(double limit, const std::vector<double>& speed, const Network& network) {
  std::vector<std::size_t> kept;
  for (std::size_t i = 0; i < speed.size(); ++i) {
    if (speed[i] <= limit) kept.push_back(i);
  }
  return kept.size() < fewest_stations ? network : network.subset(kept);
}

/// Leaves out stations on ice, landslides or faulty solutions, unless such speeds are the network's norm.
Network without_runaways(const Network& network, std::vector<Suspect>& suspects) {
  const std::vector<double> speed = speeds(network);
  const double limit = std::max(fastest_plate, 10 * median(speed));
  Network kept = slower_than(limit, speed, network);
  for (std::size_t i = 0; i < speed.size() && kept.stations.size() < speed.size(); ++i) {
    if (speed[i] > limit) suspects.push_back({network.stations[i].row, std::numeric_limits<double>::infinity()});
  }
  return kept;
}

Rotation robust_rotation(const Network& network) {
  Rotation rotation = fit_rotation(network.stations);
  for (int pass = 0; pass < 2; ++pass) {
    Network rest = network;
    subtract(rotation, rest);
    const std::vector<double> speed = speeds(rest);
    rotation = fit_rotation(slower_than(5 * quantile(speed, 0.9), speed, network).stations);
  }
  return rotation;
}

/// The parameters of each patch.
struct Learnt {
  std::vector<LocalParameters> wide;
  std::vector<LocalParameters> narrow;

  void store(Archive& archive) { archive("wide_patches", wide)("narrow_patches", narrow); }
};

/// Adds one level of local models. Returns each station's misfit, from the patch in which it is most central.
/// @param fits  searched for if empty.
std::vector<double> add_level(Mosaic& mosaic, const Network& network, std::size_t size, NoiseModel noise,
                              std::vector<LocalParameters>& fits, int threads) {
  Cover patches = cover(network.positions(), size, size / 2);
  const bool is_known = !fits.empty();
  if (is_known && fits.size() != patches.size()) {
    throw InputError("the saved model is damaged: its patches do not fit its stations");
  }
  fits.resize(patches.size());
  Fields fields(patches.size());
  parallel_for(patches.size(), threads, [&](std::size_t j) {
    const Network members = members_of(patches[j], network);
    if (!is_known) fits[j] = fit_local_model(members, patches[j].radius, noise);
    fields[j] = local_model(members, patches[j].radius, fits[j]);
  });
  std::vector<double> misfits(network.stations.size());
  std::vector<std::size_t> best_rank(network.stations.size(), size);
  for (std::size_t j = 0; j < patches.size(); ++j) {
    for (std::size_t rank = 0; rank < fits[j].misfits.size(); ++rank) {
      const std::size_t i = patches[j].members[rank].index;
      if (rank >= best_rank[i]) continue;
      best_rank[i] = rank;
      misfits[i] = fits[j].misfits[rank];
    }
  }
  mosaic.add_level(std::move(patches), std::move(fields));
  return misfits;
}

class RobustCollocation final : public Field {
 public:
  RobustCollocation(const Network& all, const MethodSettings& settings, int threads) {
    if (settings.learnt != nullptr) learnt_ = loaded<Learnt>(*settings.learnt);
    Network network = without_runaways(all, suspects_);
    const Rotation rotation = network.is_horizontal() ? robust_rotation(network) : Rotation{};
    subtract(rotation, network);

    // Student-t noise alone mistakes real steps for bad stations, and Gaussian noise alone follows bad stations.
    auto mosaic = std::make_unique<Mosaic>();
    const std::vector<double> misfits =
        add_level(*mosaic, network, wide_patch, NoiseModel::student, learnt_.wide, threads);
    for (std::size_t i = 0; i < network.stations.size(); ++i) {
      Station& station = network.stations[i];
      if (misfits[i] > suspect_misfit) suspects_.push_back({station.row, misfits[i]});
      for (double& sigma : station.sigma) sigma *= std::max(1.0, std::pow(misfits[i] / gross_misfit, 2));
    }
    add_level(*mosaic, network, narrow_patch, NoiseModel::gaussian, learnt_.narrow, threads);
    std::ranges::stable_sort(suspects_, std::greater{}, &Suspect::score);
    field_ = rotated(std::move(mosaic), rotation);
  }

  [[nodiscard]] std::vector<Estimate> at(std::span<const Frame> points, Detail detail, int threads) const override {
    return field_->at(points, detail, threads);
  }
  [[nodiscard]] std::vector<Suspect> suspects() const override { return suspects_; }
  [[nodiscard]] Stored learnt() const override { return stored(learnt_); }

 private:
  std::unique_ptr<Field> field_;
  std::vector<Suspect> suspects_;
  Learnt learnt_;
};

}  // namespace

std::unique_ptr<Field> robust_collocation(const Network& all, const MethodSettings& settings, const Context& context) {
  return std::make_unique<RobustCollocation>(all, settings, context.threads);
}

}  // namespace terracast::velocity
