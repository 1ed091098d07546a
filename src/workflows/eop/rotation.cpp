#include "rotation.hpp"

#include <cmath>

#include "terracast/forecast/combine.hpp"
#include "terracast/workflows/eop/tides.hpp"

namespace terracast::eop {
namespace {

SeriesView without_lod(SeriesView series, Series& storage) {
  if (series.values.cols() <= 2) return series.size() == 0 ? series : series.variables(0, 1);
  storage = copy_of(series.variables(1, series.values.cols() - 1));
  storage.values.place(series.values.col_range(0, 1), 0);
  storage.names.front() = series.names.front();
  return storage;
}

Matrix ut1_and_lod(const Model& model, SeriesView history, SeriesView known_future, std::size_t steps) {
  Series past;
  Series known;
  const Matrix ut1 = model.forecast(without_lod(history, past), without_lod(known_future, known), steps + 1);
  Matrix result(steps, 2);
  for (std::size_t row = 0; row < steps; ++row) {
    result(row, 0) = ut1(row, 0);
    result(row, 1) = ((row == 0 ? history.values.col(0).back() : ut1(row - 1, 0)) - ut1(row + 1, 0)) / 2;
  }
  return result;
}

}  // namespace

void add_known_rotation(Matrix& values, Time start, const LeapSeconds& leap_seconds, double sign) {
  const Matrix tides = zonal_tides(start, values.rows());
  for (std::size_t row = 0; row < values.rows(); ++row, start += one_day) {
    values(row, 0) += sign * (tides(row, 0) + leap_seconds.tai_utc(start));
    values(row, 1) += sign * tides(row, 1);
  }
}

void complete_lod(Matrix& values) {
  for (std::size_t row = 2; row < values.rows(); ++row) {
    if (std::isnan(values(row, 1)))
      values(row, 1) = (4 * values(row - 1, 0) - 3 * values(row, 0) - values(row - 2, 0)) / 2;
  }
}

std::unique_ptr<Forecaster> with_lod(std::unique_ptr<Forecaster> of_ut1) {
  return wrapped(without_lod, ut1_and_lod, std::move(of_ut1));
}

}  // namespace terracast::eop
