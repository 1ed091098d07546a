#include <algorithm>
#include <array>

#include "methods_impl.hpp"
#include "residuals.hpp"
#include "terracast/core/error.hpp"
#include "terracast/geo/neighbours.hpp"
#include "terracast/learn/dense_network.hpp"
#include "terracast/optim/optimizers.hpp"
#include "terracast/optim/pso.hpp"
#include "terracast/stats/summary.hpp"
#include "terracast/workflows/ztd/physics.hpp"

// The paper fixes the inputs, the swarm's role and the normalisation. The sizes and rates are our choices.
namespace terracast::ztd {
namespace {

constexpr std::size_t input_count = 6;
constexpr std::size_t most_training_rows = 1'000'000;
constexpr std::size_t most_validation_rows = 8192;
constexpr std::size_t swarm_rows = 4096;
constexpr PsoOptions swarm{
    .inertia = 0.9, .final_inertia = 0.4, .own_pull = 1.5, .swarm_pull = 1.5, .speed_limit = 0.1};
constexpr TrainingOptions training{.batches = 15'000, .batch_size = 256, .rate = 0.01, .check_every = 250};
constexpr double full_age = 6 * 3600;  // Seconds from the nearest fitting epoch; the correction ends at twice this.

/// To [-1, 1] by the training range. Beyond it the network has learnt nothing, so values stop at its ends.
struct Scale {
  double middle = 0;
  double half = 1;

  void store(Archive& archive) { archive("middle", middle)("half", half); }

  Scale() = default;
  explicit Scale(std::span<const double> values) {
    const auto [low, high] = std::ranges::minmax(values);
    middle = (low + high) / 2;
    half = high > low ? (high - low) / 2 : 1;
  }
  [[nodiscard]] double operator()(double value) const { return std::clamp((value - middle) / half, -1.0, 1.0); }
};

struct Rows {
  Matrix inputs;
  std::vector<double> targets;

  [[nodiscard]] Samples samples() const { return {inputs, targets}; }
};

void set_weights(DenseNetwork& network, std::span<const double> weights) {
  std::ranges::transform(weights, network.parameters().begin(),
                         [](double weight) { return static_cast<float>(weight); });
}

struct Learnt {
  std::vector<float> weights;
  std::array<Scale, input_count> scales;
  Scale target_scale;
  double variance = 0;

  void store(Archive& archive) {
    archive("weights", weights)("scales", scales)("target_scale", target_scale)("variance", variance);
  }
};

class Mgpt3 final : public ResidualModel {
 public:
  Mgpt3(std::vector<Residuals> stations, const SpaceSettings& settings, const Context& context)
      : stations_(std::move(stations)),
        base_variance_(base_variance(stations_, settings.base_error)),
        positions_(positions_of(stations_)),
        index_(positions_),
        random_(static_cast<std::uint64_t>(context.seed)),
        network_(input_count, {32, 32}, Activation::tanh, random_) {
    survey();
    if (settings.learnt != nullptr) {
      restore(*settings.learnt);
      return;
    }
    std::vector<std::size_t> kept;
    std::vector<std::size_t> aside;
    for (std::size_t s = 0; s < stations_.size(); ++s) (s % 6 == 3 ? aside : kept).push_back(s);
    Rows fitting = draw(kept, most_training_rows, false);
    Rows validation = draw(aside, most_validation_rows, true);
    Rows for_swarm = draw(kept, swarm_rows, false);
    for (std::size_t c = 0; c < input_count; ++c) scales_[c] = Scale(fitting.inputs.col(c));
    target_scale_ = Scale(fitting.targets);
    for (Rows* rows : {&fitting, &validation, &for_swarm}) {
      normalize(rows->inputs);
      for (double& target : rows->targets) target = (target - target_scale_.middle) / target_scale_.half;
    }
    start_by_swarm(for_swarm.samples(), settings.optimizer, context.threads);
    network_.train(fitting.samples(), validation.samples(), training, random_);
    variance_ = network_.mean_squared_error(validation.samples()) * target_scale_.half * target_scale_.half;
  }

  [[nodiscard]] Corrections at(std::span<const Location> sites, std::span<const Query> queries,
                               std::span<const Residuals> answers) const override {
    std::vector<double> means;
    std::vector<double> nearness;
    for (std::size_t i = 0; i < sites.size(); ++i) {
      const Vector3 up = frame_at(sites[i].lon, sites[i].lat).up;
      means.push_back(answers.empty() ? interpolated_mean(up, stations_.size()) : mean(answers[i].values));
      nearness.push_back(fade(index_.nearest(up).distance, full_reach_));
    }
    Matrix inputs(queries.size(), input_count);
    for (std::size_t q = 0; q < queries.size(); ++q) {
      set_inputs(inputs, q, sites[queries[q].site], queries[q].time, means[queries[q].site]);
    }
    normalize(inputs);
    Corrections result;
    for (std::size_t q = 0; const double output : network_.predict(inputs)) {
      const double weight = nearness[queries[q].site] * recency(queries[q].time);
      result.values.push_back(
          faded({target_scale_.middle + target_scale_.half * output, variance_, 1}, weight, base_variance_));
      ++q;
    }
    return result;
  }

  [[nodiscard]] Stored learnt() const override {
    return stored(Learnt{{std::from_range, network_.parameters()}, scales_, target_scale_, variance_});
  }

 private:
  void restore(const Stored& content) {
    const auto learnt = loaded<Learnt>(content);
    Archive::loading(content).require(learnt.weights.size() == network_.parameters().size() && learnt.variance >= 0);
    std::ranges::copy(learnt.weights, network_.parameters().begin());
    scales_ = learnt.scales;
    target_scale_ = learnt.target_scale;
    variance_ = learnt.variance;
  }

  /// Each station's mean, and how far the data reach in space and time.
  void survey() {
    std::vector<double> longitudes;
    std::vector<double> spacings;
    for (std::size_t s = 0; s < stations_.size(); ++s) {
      means_.push_back(mean(stations_[s].values));
      longitudes.push_back(stations_[s].location.lon);
      spacings.push_back(index_.nearest(positions_[s], 2).back().distance);
      std::vector<Time> both;
      std::ranges::set_union(epochs_, stations_[s].times, std::back_inserter(both));
      epochs_ = std::move(both);
    }
    middle_lon_ = Scale(continuous_longitudes(longitudes)).middle;
    full_reach_ = std::clamp(3 * median(spacings), 100.0, 1500.0);
  }

  /// The network memorises the weather of its training dates, and is worse than the climatology on any other.
  [[nodiscard]] double recency(Time time) const {
    if (time < epochs_.front() || time > epochs_.back()) return 0;
    const auto next = std::ranges::lower_bound(epochs_, time);
    return *next == time ? 1
                         : fade(static_cast<double>(std::min(*next - time, time - *std::prev(next)).count()), full_age);
  }

  /// With weights 1 / max(d, 1 km)^2, from all stations but one.
  [[nodiscard]] double interpolated_mean(const Vector3& up, std::size_t except) const {
    double total = 0;
    double weights = 0;
    for (std::size_t s = 0; s < stations_.size(); ++s) {
      const double distance = std::max(chord(up, positions_[s]), 1.0);
      const double weight = s == except ? 0 : 1 / (distance * distance);
      total += weight * means_[s];
      weights += weight;
    }
    return total / weights;
  }

  void set_inputs(Matrix& inputs, std::size_t row, const Location& at, Time time, double mean_residual) const {
    const double day = day_of_year(time);
    const std::array values{at.lat,          wrap_longitude(at.lon - middle_lon_), at.height,
                            std::floor(day), 24 * (day - std::floor(day)),         mean_residual};
    inputs.place({values.data(), 1, input_count, 1}, row);
  }

  void normalize(Matrix& inputs) const {
    for (std::size_t c = 0; c < input_count; ++c) {
      std::ranges::transform(inputs.col(c), inputs.col(c).begin(), scales_[c]);
    }
  }

  /// All the stations' readings, or `most` at random. `as_new` treats each station as a site that is not yet known.
  Rows draw(std::span<const std::size_t> from, std::size_t most, bool as_new) {
    std::size_t left = 0;
    for (const std::size_t s : from) left += stations_[s].times.size();
    const std::size_t count = std::min(left, most);
    Rows rows{Matrix(count, input_count), {}};
    for (const std::size_t s : from) {
      const Residuals& station = stations_[s];
      const double mean_residual = as_new ? interpolated_mean(positions_[s], s) : means_[s];
      for (std::size_t i = 0; i < station.times.size(); ++i, --left) {
        if (random_.index(left) >= count - rows.targets.size()) continue;
        set_inputs(rows.inputs, rows.targets.size(), station.location, station.times[i], mean_residual);
        rows.targets.push_back(station.values[i]);
      }
    }
    return rows;
  }

  void start_by_swarm(const Samples& samples, std::string_view name, int threads) {
    const std::size_t size = network_.parameters().size();
    const Problem problem{std::vector(size, -1.0), std::vector(size, 1.0), [&](std::span<const double> weights) {
                            DenseNetwork candidate = network_;
                            set_weights(candidate, weights);
                            return candidate.mean_squared_error(samples);
                          }};
    const Pso published(swarm);
    const Optimizer& optimizer = name == "pso" ? published : optimizer_named(name);
    const Optimum best =
        optimizer.minimize(problem, {.agents = 30, .iterations = 50, .seed = random_.next(), .threads = threads});
    set_weights(network_, best.point);
  }

  std::vector<Residuals> stations_;
  double base_variance_;
  std::vector<Vector3> positions_;
  NeighbourIndex index_;
  Random random_;
  DenseNetwork network_;
  std::vector<double> means_;
  std::vector<Time> epochs_;
  double middle_lon_ = 0;
  double full_reach_ = 0;  ///< km from the nearest station; the correction ends at twice this.
  std::array<Scale, input_count> scales_;
  Scale target_scale_;
  double variance_ = 0;  ///< On the validation stations.
};

}  // namespace

std::unique_ptr<ResidualModel> mgpt3(std::vector<Residuals> stations, const SpaceSettings& settings,
                                     const Context& context) {
  if (stations.size() < 4) throw InputError("mgpt3 needs at least 4 stations to fit, and has {}", stations.size());
  return std::make_unique<Mgpt3>(std::move(stations), settings, context);
}

}  // namespace terracast::ztd
