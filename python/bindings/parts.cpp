// The numerical parts, on arrays whose values the package has checked.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <array>
#include <ranges>

#include "bindings.hpp"
#include "terracast/core/registry.hpp"
#include "terracast/formats/ztd.hpp"
#include "terracast/gp/regression.hpp"
#include "terracast/learn/fast_network.hpp"
#include "terracast/optim/optimizers.hpp"
#include "terracast/signal/tvfemd.hpp"
#include "terracast/workflows/ozone/rules.hpp"
#include "terracast/workflows/ztd/gpt3.hpp"
#include "terracast/workflows/ztd/physics.hpp"
#include "terracast/workflows/ztd/unb3m.hpp"

namespace terracast::python {
namespace {

using namespace nb::literals;
using Doubles = VectorIn<double>;

ArrayOut<double> decompose(const Doubles& signal, double bandwidth, int order, int most_components) {
  return to_array(unlocked([&] { return tvfemd(span_of(signal), {bandwidth, order, most_components}); }));
}

/// Keeps the interpreter's lock, and with one thread calls the objective on the caller's.
nb::tuple minimize(const nb::callable& objective, std::vector<double> lower, std::vector<double> upper,
                   std::string_view optimizer, std::size_t agents, std::size_t iterations,
                   std::optional<std::size_t> most_evaluations, std::uint64_t seed) {
  const Problem problem{std::move(lower), std::move(upper), [&](std::span<const double> point) {
                          if (PyErr_CheckSignals() != 0) throw nb::python_error();
                          return static_cast<double>(nb::float_(objective(to_array(Numbers(std::from_range, point)))));
                        }};
  Optimum best = optimizer_named(optimizer).minimize(
      problem, {agents, iterations, most_evaluations.value_or(SearchOptions{}.most_evaluations), seed, 1});
  return nb::make_tuple(to_array(std::move(best.point)), best.value, best.evaluations,
                        to_array(std::move(best.history)));
}

/// The rows of `places` are lon, lat and height.
nb::list air_at(const ztd::Climatology& model, const MatrixIn& places, const VectorIn<std::int64_t>& seconds,
                bool orthometric) {
  return to_columns(unlocked([&] {
    std::vector<ztd::Location> locations;
    Times times;
    for (std::size_t i = 0; i < seconds.size(); ++i) {
      locations.push_back({places(i, 0), places(i, 1), places(i, 2), missing, orthometric});
      times.emplace_back(Duration(seconds(i)));
    }
    const std::vector<ztd::Atmosphere> air = model.at(locations, times);
    Table table;
    const auto add = [&](const char* name, auto quantity) {
      table.columns.push_back({name, Numbers(std::from_range, air | std::views::transform(quantity))});
    };
    add("ztd", &ztd::Atmosphere::ztd);
    add("zhd", &ztd::Atmosphere::zhd);
    add("zwd", &ztd::Atmosphere::zwd);
    add("pressure", &ztd::Atmosphere::pressure);
    add("temp", [](const ztd::Atmosphere& a) { return a.temperature - ztd::zero_celsius; });
    add("vapour_pressure", &ztd::Atmosphere::vapour_pressure);
    add("tm", &ztd::Atmosphere::mean_temperature);
    table.columns.append_range(model.extras(locations, times).columns);
    return table;
  }));
}

void bind_climatologies(nb::module_& module) {
  nb::class_<ztd::Climatology>(module, "Climatology").def("at", air_at, "places"_a, "seconds"_a, "orthometric"_a);
  nb::class_<ztd::Unb3m, ztd::Climatology>(module, "Unb3m").def(nb::init());
  nb::class_<ztd::Gpt3, ztd::Climatology>(module, "Gpt3")
      .def("__init__", [](ztd::Gpt3* self, const nb::bytes& path, bool seasonal) {
        LineReader lines(std::string(path.c_str(), path.size()));
        new (self) ztd::Gpt3(unlocked([&] { return read_gpt3_grid(lines); }), seasonal);
      });
}

Shape shape_named(std::string_view name) {
  struct Named {
    std::string_view name;
    Shape shape;
  };
  static constexpr std::array all{Named{"gaussian", Shape::gaussian}, Named{"matern32", Shape::matern32},
                                  Named{"exponential", Shape::exponential}};
  return named(std::span<const Named>(all), name).shape;
}

void bind_regression(nb::module_& module) {
  using Scales = std::tuple<std::vector<double>, double, double>;
  nb::class_<Regression>(module, "Regression")
      .def_static("fit_scales",
                  [](std::string_view shape, const MatrixIn& inputs, const Doubles& targets) {
                    const auto [lengths, amplitude, noise] = unlocked(
                        [&] { return Regression::fit_scales(shape_named(shape), view_of(inputs), span_of(targets)); });
                    return Scales{lengths, amplitude, noise};
                  })
      .def("__init__",
           [](Regression* self, std::string_view shape, const MatrixIn& inputs, const Doubles& targets, Scales scales) {
             const nb::gil_scoped_release release;
             new (self) Regression(shape_named(shape), view_of(inputs), span_of(targets),
                                   std::make_from_tuple<Regression::Scales>(std::move(scales)));
           })
      .def("predict", [](const Regression& self, const MatrixIn& points, bool with_deviation) {
        auto [mean, deviation] = unlocked([&] { return self.predict(view_of(points), with_deviation); });
        return std::pair(to_array(std::move(mean)), to_array(std::move(deviation)));
      });
}

nb::tuple fit_network(const MatrixIn& inputs, const Doubles& targets, double penalty, std::string_view optimizer,
                      std::size_t agents, std::size_t iterations, std::uint64_t seed) {
  std::vector<double> history;
  FastNetwork network = unlocked([&] {
    HiddenLayerSearch found =
        search_hidden_layer(view_of(inputs), span_of(targets), penalty, optimizer_named(optimizer),
                            {.agents = agents, .iterations = iterations, .seed = seed});
    history = std::move(found.history);
    return solve_fast_network(view_of(inputs), MatrixView(span_of(targets)), std::move(found.hidden), penalty);
  });
  return nb::make_tuple(to_array(std::move(network.hidden)), to_array(std::move(network.output)),
                        to_array(std::move(history)));
}

ArrayOut<double> run_network(const MatrixIn& hidden, const MatrixIn& output, const MatrixIn& inputs) {
  if (inputs.shape(1) + 1 != hidden.shape(0) || inputs.shape(1) + hidden.shape(1) != output.shape(0)) {
    throw InputError("the network has {} inputs, not {}", hidden.shape(0) - 1, inputs.shape(1));
  }
  return to_array(
      unlocked([&] { return FastNetwork{Matrix(view_of(hidden)), Matrix(view_of(output))}.predict(view_of(inputs)); }));
}

/// Each day's maximum, its valid windows, and whether the day is valid.
ArrayOut<double> daily_maxima(const Doubles& hours, std::string_view rule_name) {
  return to_array(unlocked([&] {
    const ozone::Rule rule = ozone::rule_named(rule_name);
    Matrix days((hours.size() + 23) / 24, 3);
    for (std::size_t day = 0; day < days.rows(); ++day) {
      const ozone::DailyMaximum maximum = ozone::daily_maximum(span_of(hours), day, rule);
      days(day, 0) = maximum.value;
      days(day, 1) = maximum.windows;
      days(day, 2) = maximum.valid ? 1 : 0;
    }
    return days;
  }));
}

}  // namespace

void bind_parts(nb::module_& module) {
  module.def("tvfemd", decompose);
  module.def("minimize", minimize, "objective"_a, "lower"_a, "upper"_a, "optimizer"_a, "agents"_a, "iterations"_a,
             "most_evaluations"_a.none(), "seed"_a);
  module.def("fit_network", fit_network);
  module.def("run_network", run_network);
  module.def("daily_maxima", daily_maxima);
  bind_climatologies(module);
  bind_regression(module);
}

}  // namespace terracast::python
