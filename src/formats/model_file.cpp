#include "terracast/formats/model_file.hpp"

#include <fmt/compile.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "terracast/io/checksum.hpp"

namespace terracast {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::string_view format_name = "terracast model";
constexpr std::size_t most_bytes = std::size_t{512} << 20U;
constexpr int most_depth = 32;

std::string json_text(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

/// Lines stay short, and every number keeps all its digits.
struct Writer {
  std::string* out;

  void operator()(double number) const {
    if (!std::isfinite(number)) {
      *out += "null";
    } else {
      fmt::format_to(std::back_inserter(*out), FMT_COMPILE("{}"), number);
      if (number == 0 && std::signbit(number)) *out += ".0";
    }
  }
  void operator()(const std::string& text) const { *out += json_text(text); }
  void operator()(const Numbers& numbers) const {
    *out += '[';
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      if (i > 0) *out += i % 16 == 0 ? ",\n" : ",";
      (*this)(numbers[i]);
    }
    *out += ']';
  }
  void operator()(const Stored::List& list) const {
    *out += '[';
    for (const Stored& item : list) {
      if (&item != list.data()) *out += ",\n";
      std::visit(*this, item.value);
    }
    *out += ']';
  }
  void operator()(const Stored::Fields& fields) const {
    *out += '{';
    for (const auto& field : fields) {
      *out += fmt::format("{}{}:", &field == fields.data() ? "" : ",\n", json_text(field.name));
      std::visit(*this, field.content.value);
    }
    *out += '}';
  }
};

bool is_number(const Json& json) { return json.is_number() || json.is_null(); }
double number_in(const Json& json) { return json.is_null() ? missing : json.get<double>(); }

Stored to_stored(const Json& json) {
  if (is_number(json)) return {number_in(json)};
  if (json.is_object()) {
    Stored::Fields fields;
    for (const auto& [name, value] : json.items()) fields.emplace_back(name, to_stored(value));
    return {std::move(fields)};
  }
  if (!json.is_array()) return {json.get<std::string>()};
  if (std::ranges::all_of(json, is_number)) {
    Numbers numbers;
    for (const Json& item : json) numbers.push_back(number_in(item));
    return {std::move(numbers)};
  }
  Stored::List list;
  for (const Json& item : json) list.push_back(to_stored(item));
  return {std::move(list)};
}

std::string checksum_of(std::string_view body) {
  Sha256 checksum;
  checksum.add(body);
  return checksum.hex();
}

/// Returns the checksum that the first line states.
std::string read_first_line(LineReader& lines) {
  std::string first(lines.next().value_or(""));
  if (first.ends_with(',')) first.back() = '}';
  const Json head = Json::parse(first.substr(0, 1000), nullptr, false);
  if (!head.is_object() || head.value("format", Json()) != format_name) {
    throw InputError("{} is not a saved model; make one with the workflow's fit command", lines.name());
  }
  if (const int version = head.at("format_version").get<int>(); version != ModelFile::format_version) {
    throw InputError("{} has format version {}, and this terracast reads version {}; use a newer terracast",
                     lines.name(), version, ModelFile::format_version);
  }
  return head.at("sha256").get<std::string>();
}

}  // namespace

void write_model(const ModelFile& file, TextOutput& output) {
  std::string body =
      fmt::format("\"workflow\":{},\n\"made_by\":{},\n\"settings\":{},\n\"model\":", json_text(file.workflow),
                  json_text(file.made_by), json_text(file.settings));
  std::visit(Writer{&body}, file.model.value);
  body += "}\n";
  if (body.size() > most_bytes)
    throw InputError("the model would exceed the limit of 512 MiB; fit on fewer stations or a shorter period");
  output.write(fmt::format("{{\"format\":\"{}\",\"format_version\":{},\"sha256\":\"{}\",\n", format_name,
                           ModelFile::format_version, checksum_of(body)));
  output.write(body);
}

ModelFile read_model(LineReader& lines) try {
  const std::string checksum = read_first_line(lines);
  std::string body = "{";
  while (const auto line = lines.next()) {
    (body += *line) += '\n';
    if (body.size() > most_bytes + 1) throw InputError("{} exceeds the limit of 512 MiB for a model", lines.name());
  }
  if (checksum_of(std::string_view(body).substr(1)) != checksum) {
    throw InputError("{} is damaged or cut short: its checksum does not match", lines.name());
  }
  const Json json = Json::parse(body, [&](int depth, Json::parse_event_t /*event*/, const Json& /*parsed*/) {
    if (depth > most_depth) throw InputError("{} is damaged: it is nested too deeply", lines.name());
    return true;
  });
  return {json.at("workflow"), json.at("made_by"), json.at("settings"), to_stored(json.at("model"))};
} catch (const Json::exception&) {
  throw InputError("{} is damaged: it does not have the layout of a saved model", lines.name());
}

}  // namespace terracast
