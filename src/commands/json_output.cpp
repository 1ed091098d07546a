#include "json_output.hpp"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "terracast/io/table_writer.hpp"

namespace terracast {
namespace {

using Json = nlohmann::ordered_json;

Json cell(const Column& column, std::size_t row) {
  if (const auto* texts = std::get_if<Texts>(&column.cells)) return (*texts)[row];
  if (const auto* times = std::get_if<Times>(&column.cells)) {
    return (*times)[row] == no_time ? Json() : Json(format_time((*times)[row]));
  }
  const double value = as_written(std::get<Numbers>(column.cells)[row], column);
  if (std::isnan(value)) return column.empty_text.empty() ? Json() : Json(column.empty_text);
  const bool is_count = !column.decimals && value == std::trunc(value) && std::abs(value) < 1e15;
  return is_count ? Json(static_cast<std::int64_t>(value)) : Json(value);
}

/// File names need not be UTF-8.
std::string text_of(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

std::string members_of(const Provenance& provenance) {
  Json settings = Json::object();
  for (const Provenance::Setting& setting : provenance.settings) {
    settings[setting.name] = setting.is_list ? Json(setting.values) : Json(setting.values.front());
  }
  Json inputs = Json::array();
  for (const Provenance::Input& input : provenance.inputs)
    inputs.push_back({{"path", input.path}, {"sha256", input.sha256}});
  return fmt::format("\"version\":\"{}\",\n\"settings\":{},\n\"inputs\":{}", provenance.version, text_of(settings),
                     text_of(inputs));
}

}  // namespace

void write_json(const Provenance& provenance, TextOutput& output) {
  output.write(fmt::format("{{{}}}\n", members_of(provenance)));
}

void write_json(const Table& table, const Provenance& provenance, std::span<const std::string> notices,
                TextOutput& output) {
  output.write(fmt::format("{{{},\n\"notices\":{},\n\"rows\":[", members_of(provenance), text_of(notices)));
  for (std::size_t row = 0; row < table.rows(); ++row) {
    Json object;
    for (const Column& column : table.columns) object[column.name] = cell(column, row);
    output.write((row == 0 ? "\n" : ",\n") + text_of(object));
  }
  output.write("\n]}\n");
}

}  // namespace terracast
