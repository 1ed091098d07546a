#include "methods_impl.hpp"
#include "residuals.hpp"
#include "terracast/forecast/simple.hpp"

namespace terracast::ztd {
namespace {

class NoCorrection final : public ResidualModel {
 public:
  explicit NoCorrection(double variance) : variance_(variance) {}

  [[nodiscard]] Corrections at(std::span<const Location> /*sites*/, std::span<const Query> queries,
                               std::span<const Residuals> /*answers*/) const override {
    return {std::vector(queries.size(), Correction{0, variance_}), {}};
  }

 private:
  double variance_;
};

/// Forecasts this multiple of the last reading: 1 is persistence, and 0 leaves the climatology.
template <int multiple>
class Repeat final : public Model {
 public:
  [[nodiscard]] Matrix forecast(SeriesView history, SeriesView /*known_future*/, std::size_t steps) const override {
    Matrix result(steps, history.values.cols());
    for (std::size_t s = 0; s < result.cols(); ++s) {
      std::ranges::fill(result.col(s), multiple * recent_value(history.values.col(s), history.step));
    }
    return result;
  }
};

}  // namespace

std::unique_ptr<ResidualModel> no_correction(std::vector<Residuals> stations, const SpaceSettings& settings,
                                             const Context& /*context*/) {
  return std::make_unique<NoCorrection>(base_variance(stations, settings.base_error));
}

std::unique_ptr<Forecaster> no_departure() { return std::make_unique<Unfitted<Repeat<0>>>(); }

std::unique_ptr<Forecaster> last_reading() { return std::make_unique<Unfitted<Repeat<1>>>(); }

}  // namespace terracast::ztd
