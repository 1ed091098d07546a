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
constexpr std::size_t most_depth = 32;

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

/// Builds the content as the parser goes, with no JSON document between. An array of numbers alone becomes Numbers.
class Builder final : public Json::json_sax_t {
 public:
  [[nodiscard]] Stored& result() { return result_; }

  bool null() override { return add_number(missing); }
  bool number_integer(std::int64_t value) override { return add_number(static_cast<double>(value)); }
  bool number_unsigned(std::uint64_t value) override { return add_number(static_cast<double>(value)); }
  bool number_float(double value, const std::string& /*text*/) override { return add_number(value); }
  bool string(std::string& text) override { return add({std::move(text)}); }
  bool key(std::string& name) override {
    std::get<Stored::Fields>(open_.back().value).emplace_back(std::move(name), Stored{});
    return true;
  }
  bool start_object(std::size_t /*size*/) override { return open({Stored::Fields{}}); }
  bool start_array(std::size_t /*size*/) override { return open({Numbers{}}); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool boolean(bool /*value*/) override { return false; }
  bool binary(Json::binary_t& /*bytes*/) override { return false; }
  bool parse_error(std::size_t /*at*/, const std::string& /*token*/, const Json::exception& /*error*/) override {
    return false;
  }

 private:
  bool open(Stored empty) {
    open_.push_back(std::move(empty));
    return open_.size() <= most_depth;
  }

  bool close() {
    Stored whole = std::move(open_.back());
    open_.pop_back();
    return add(std::move(whole));
  }

  bool add_number(double value) {
    auto* const numbers = std::get_if<Numbers>(&open_.back().value);
    if (numbers == nullptr) return add({value});
    numbers->push_back(value);
    return true;
  }

  bool add(Stored item) {
    if (open_.empty()) {
      result_ = std::move(item);
    } else if (auto* const fields = std::get_if<Stored::Fields>(&open_.back().value)) {
      fields->back().content = std::move(item);
    } else {
      as_list(open_.back()).push_back(std::move(item));
    }
    return true;
  }

  static Stored::List& as_list(Stored& array) {
    if (const auto* const numbers = std::get_if<Numbers>(&array.value)) {
      Stored::List list;
      for (const double number : *numbers) list.emplace_back(number);
      array.value = std::move(list);
    }
    return std::get<Stored::List>(array.value);
  }

  std::vector<Stored> open_;  ///< The arrays and objects that have begun, outermost first.
  Stored result_;
};

/// @throws std::bad_variant_access if a field is absent or of another kind.
ModelFile to_model_file(Stored::Fields& fields) {
  Stored absent{0.0};
  const auto field = [&](std::string_view name) -> Stored& {
    const auto found = std::ranges::find(fields, name, &Stored::Field::name);
    return found == fields.end() ? absent : found->content;
  };
  ModelFile file{std::get<std::string>(field("workflow").value),
                 std::get<std::string>(field("made_by").value),
                 {},
                 std::move(field("model"))};
  for (const auto& [name, content] : std::get<Stored::Fields>(field("settings").value)) {
    for (const Stored& text : std::get<Stored::List>(content.value)) {
      file.settings[name].push_back(std::get<std::string>(text.value));
    }
  }
  return file;
}

InputError wrong_layout(const LineReader& lines) {
  return InputError("{} is damaged: it does not have the layout of a saved model", lines.name());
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
  Builder builder;
  if (!Json::sax_parse(body, &builder)) throw wrong_layout(lines);
  return to_model_file(std::get<Stored::Fields>(builder.result().value));
} catch (const Json::exception&) {
  throw wrong_layout(lines);
} catch (const std::bad_variant_access&) {
  throw wrong_layout(lines);
}

}  // namespace terracast
