#include "plan.hpp"
#include "terracast/workflows/eop/eop.hpp"
#include "terracast/workflows/eop/pole.hpp"

namespace terracast::eop {

Table predict(const Series& pole, const PredictOptions& options, const Context& context) {
  check_options(options);
  const BacktestPlan plan = make_plan({{pole.view().end()}}, options.horizon, options.level, context);
  const MethodSettings settings = make_settings(options.window, pole, context);
  TableBuilder table;
  for (const std::string& name : options.methods) {
    Forecast forecast = backtest(*named(methods(), name).make(settings), position(pole), plan).front();
    allow_for_provisional_values(forecast, pole, options.level);
    Time time = forecast.cutoff;
    for (std::size_t row = 0; row < plan.steps; ++row) {
      time += one_day;
      table.row();
      if (options.methods.size() > 1) table.text("method", name);
      table.time("time", time).number("mjd", to_mjd(time));
      for (std::size_t axis = 0; axis < 2; ++axis) table.number(pole.names[axis], forecast.value(row, axis), decimals);
      for (std::size_t axis = 0; axis < 2; ++axis) {
        table.number(pole.names[axis] + "_lo", forecast.value(row, axis) - forecast.half_width(row, axis), decimals);
        table.number(pole.names[axis] + "_hi", forecast.value(row, axis) + forecast.half_width(row, axis), decimals);
      }
    }
  }
  return table.finish();
}

}  // namespace terracast::eop
