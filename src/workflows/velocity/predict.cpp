#include <fmt/ranges.h>

#include <algorithm>

#include "columns.hpp"
#include "targets.hpp"
#include "terracast/core/indices.hpp"
#include "terracast/core/parallel.hpp"
#include "terracast/stats/distributions.hpp"
#include "terracast/workflows/velocity/velocity.hpp"

namespace terracast::velocity {
namespace {

constexpr std::size_t points_at_once =
    2048;  // Their estimates stay in cache, and a small grid still keeps threads busy.

void report_suspects(const Field& field, const Network& network, const Table& stations, const Context& context) {
  const std::vector<Suspect> suspects = field.suspects();
  if (suspects.empty()) return;
  std::vector<std::string> worst;
  for (const Suspect& suspect : std::span(suspects).first(std::min<std::size_t>(suspects.size(), 5))) {
    const std::string name = stations.has("station") ? stations.texts("station")[suspect.row] : "";
    worst.push_back(name.empty() ? stations.where(suspect.row) : quote(name));
  }
  context.notice(
      "{} with a suspect {} velocity got less weight or none, the worst being {}; velocity screen lists them",
      count_of(suspects.size(), "station"), network.is_horizontal() ? "horizontal" : "vertical",
      fmt::join(worst, ", "));
}

/// One network's fitted field, and what is to be written of it.
struct Fitted {
  const Field* field;
  Detail detail;

  Fitted(const Field& fitted, const Network& network, const PredictOptions& options)
      : field(&fitted), detail{.errors = !options.no_errors, .gradient = options.strain && network.is_horizontal()} {}

  /// Calls use(row, estimate) for each row, in any order and from any thread.
  template <class Use>
  void estimate(std::span<const std::size_t> rows, const std::function<Frame(std::size_t)>& frame_of, int threads,
                const Use& use) const {
    parallel_chunks(rows.size(), points_at_once, threads, [&](std::size_t first, std::size_t count) {
      const auto part = rows.subspan(first, count);
      std::vector<Frame> frames(part.size());
      std::ranges::transform(part, frames.begin(), frame_of);
      const std::vector<Estimate> estimates = field->at(frames, detail, threads);
      for (std::size_t i = 0; i < part.size(); ++i) use(part[i], estimates[i]);
    });
  }
};

void add_at_points(Table& result, const Network& network, const Fitted& fitted, const Table& points, double level,
                   int threads) {
  const Numbers& lon = points.numbers("lon");
  const Numbers& lat = points.numbers("lat");
  const std::vector<std::size_t> rows = first_indices(points.rows());
  const auto names = component_names(network);
  const Pair typical = network.typical_sigma();
  const double critical = normal_critical(level);
  std::vector<Numbers> sigmas;
  for (const ComponentNames& name : names) sigmas.push_back(points.numbers_or_missing(name.sigma));
  std::vector<Numbers> bounds(2 * names.size(), Numbers(rows.size()));

  FieldColumns columns(network, fitted.detail, rows.size());
  fitted.estimate(
      rows, [&](std::size_t row) { return frame_at(lon[row], lat[row]); }, threads,
      [&](std::size_t row, const Estimate& estimate) {
        columns.set(row, estimate);
        for (std::size_t c = 0; c < names.size(); ++c) {
          const double half_width =
              critical * observation_error(estimate, c, sigmas[c][row] > 0 ? sigmas[c][row] : typical[c]);
          bounds[2 * c][row] = estimate.velocity[c] - half_width;
          bounds[2 * c + 1][row] = estimate.velocity[c] + half_width;
        }
      });
  columns.move_to(result);
  for (std::size_t i = 0; i < bounds.size() && fitted.detail.errors; ++i) {
    result.columns.push_back(
        {fmt::format("{}_{}", names[i / 2].velocity, i % 2 == 0 ? "lo" : "hi"), std::move(bounds[i]), decimals});
  }
}

/// Applies the chosen filter, and reports the paper's two indices for all five.
void smooth(Column& column, const Grid& grid, std::string_view chosen, const Context& context) {
  auto& values = std::get<Numbers>(column.cells);
  const Matrix plain(MatrixView(values.data(), grid.lon.size(), grid.lat.size(), grid.lon.size()));
  context.notice("{} unfiltered: roughness {:.4g}", column.name, roughness(plain));
  for (std::size_t i = 0; i < grid_filter_names.size(); ++i) {
    const Matrix result = filtered(plain, static_cast<GridFilter>(i));
    const bool used = grid_filter_names[i] == chosen;
    context.notice("{} {}: mean squared change {:.4g}, roughness {:.4g}{}", column.name, grid_filter_names[i],
                   mean_squared_change(plain, result), roughness(result), used ? " (used)" : "");
    if (used) std::ranges::copy(result.values(), values.begin());
  }
}

}  // namespace

void SavedModel::store(Archive& archive) {
  archive("stations", stations)("learnt", learnt);
  archive.require(stations.has("lon") && stations.has("lat") &&
                  std::ranges::all_of(stations.numbers("lat"), [](double lat) { return std::abs(lat) <= 90; }) &&
                  std::ranges::all_of(stations.numbers("lon"), [](double lon) { return std::abs(lon) <= 360; }));
}

Predictor::Predictor(const Table& stations, const PredictOptions& options, const Context& context)
    : stations_(&stations), fitting_(options) {
  check_options(options);
  networks_ = networks_of(stations, context);
}

const Field& Predictor::field_of(const Network& network, const Context& context) {
  std::unique_ptr<Field>& field = network.is_horizontal() ? fields_.front() : fields_.back();
  if (field) return *field;
  MethodSettings settings = fitting_.settings;
  if (!fitting_.learnt.empty()) {
    settings.learnt = network.is_horizontal() ? &fitting_.learnt.front() : &fitting_.learnt.back();
  }
  field = named(methods(), fitting_.method).fit(in_fitting_order(network), settings, context);
  report_suspects(*field, network, *stations_, context);
  return *field;
}

SavedModel Predictor::saved(const Context& context) {
  SavedModel model{*stations_, {}};
  for (const Network& network : networks_) model.learnt.push_back(field_of(network, context).learnt());
  return model;
}

Table Predictor::at(const Table& points, const PredictOptions& options, const Context& context) {
  check_options(options);
  Numbers distances = distances_to(horizontal(), points, context);
  Table result;
  result.columns = {{"station", points.has("station") ? points.texts("station") : Texts(points.rows(), "")},
                    {"lon", points.numbers("lon")},
                    {"lat", points.numbers("lat")}};
  for (const Network& network : networks_) {
    add_at_points(result, network, Fitted(field_of(network, context), network, options), points, options.level,
                  context.threads);
  }
  result.columns.push_back({"distance", std::move(distances), 3});
  return result;
}

Gridded Predictor::on_grid(const GridOptions& grid_options, const PredictOptions& options, const Context& context) {
  check_options(options);
  check_options(grid_options);
  if (!grid_options.spacing) throw InputError("a grid needs a spacing, such as -I 0.1");
  if (grid_options.filter && options.strain) {
    throw InputError("--filter does not go with --strain, which comes from the unfiltered field");
  }
  const Region region = grid_options.region.value_or(region_of(horizontal(), *grid_options.spacing));
  Gridded result{make_grid(region, *grid_options.spacing, context), {}, "Crustal velocity field"};
  const Grid& grid = result.grid;
  for (const Network& network : networks_) {
    std::vector<std::size_t> nodes = unmasked_nodes(grid, network, grid_options, context);
    keep_part(nodes, grid, context.part);
    const Fitted fitted(field_of(network, context), network, options);
    FieldColumns columns(network, fitted.detail, grid.size());
    fitted.estimate(nodes, NodeFrames(grid), context.threads,
                    [&](std::size_t node, const Estimate& estimate) { columns.set(node, estimate); });
    columns.move_to(result.layers);
    if (!grid_options.filter) continue;
    for (const ComponentNames& names : component_names(network)) {
      smooth(result.layers.column(names.velocity), grid, *grid_options.filter, context);
    }
  }
  return result;
}

SavedModel fit(const Table& stations, const PredictOptions& options, const Context& context) {
  return Predictor(stations, options, context).saved(context);
}

Table predict_at(const Table& stations, const Table& points, const PredictOptions& options, const Context& context) {
  return Predictor(stations, options, context).at(points, options, context);
}

Gridded predict_grid(const Table& stations, const GridOptions& grid_options, const PredictOptions& options,
                     const Context& context) {
  return Predictor(stations, options, context).on_grid(grid_options, options, context);
}

Table screen(const Table& stations, const Context& context) {
  std::vector<std::size_t> rows;
  Texts motions;
  Numbers misfits;
  for (const Network& network : networks_of(stations, context)) {
    for (const Suspect& suspect : named(methods(), "auto").fit(in_fitting_order(network), {}, context)->suspects()) {
      rows.push_back(suspect.row);
      motions.push_back(network.is_horizontal() ? "horizontal" : "vertical");
      misfits.push_back(std::isinf(suspect.score) ? missing : suspect.score);
    }
  }
  Table result = stations.select(rows);
  result.columns.push_back({"row", Numbers(rows.begin(), rows.end())});
  result.columns.push_back({"motion", std::move(motions)});
  result.columns.push_back({"misfit", std::move(misfits), 1, "left out"});
  return result;
}

}  // namespace terracast::velocity
