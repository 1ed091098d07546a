#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "terracast/core/context.hpp"
#include "terracast/core/forecaster.hpp"
#include "terracast/workflows/ztd/residual_model.hpp"

namespace terracast::ztd {

struct SpaceSettings {
  double base_error = 0;           ///< The climatology's typical error, mm.
  std::string_view optimizer;      ///< For a method that searches.
  const Stored* learnt = nullptr;  ///< From ResidualModel::learnt(); it replaces the training.
};

/// A method corrects a climatology: in space from other stations, ahead from a station's own past, or both.
struct Method {
  std::string_view name;
  /// The climatology: `gpt3`, `unb3m`, `none`, or empty for the one that the user chose.
  std::string_view base;
  std::unique_ptr<ResidualModel> (*in_space)(std::vector<Residuals>, const SpaceSettings&, const Context&);
  /// Forecasts a series with one variable per station. A station without a recent reading gets NaN.
  std::unique_ptr<Forecaster> (*ahead)();
  /// The variant that looks at a test station's own residuals, if the method's paper has one.
  const char* look_ahead = nullptr;
  bool takes_new_epochs = true;  ///< Once trained, it can be given other observations.
};

[[nodiscard]] std::span<const Method> methods();

}  // namespace terracast::ztd
