#include "denoising.hpp"

#include <cmath>

#include "terracast/forecast/combine.hpp"
#include "terracast/signal/gaps.hpp"
#include "terracast/signal/wavelet.hpp"

namespace terracast::eop {

Series denoised(SeriesView series) {
  Series result = copy_of(series);
  for (std::size_t v = 0; v < result.values.cols(); ++v) {
    fill_gaps(result.values.col(v));
    std::ranges::transform(wavelet_smooth(result.values.col(v), 3), series.values.col(v), result.values.col(v).begin(),
                           [](double smooth, double observed) { return std::isnan(observed) ? missing : smooth; });
  }
  return result;
}

std::unique_ptr<Forecaster> on_denoised(std::unique_ptr<Forecaster> forecaster) {
  return on_prepared([](SeriesView history, Series& storage) { return (storage = denoised(history)).view(); },
                     std::move(forecaster));
}

}  // namespace terracast::eop
