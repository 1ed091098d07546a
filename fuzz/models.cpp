// The model loader, and the prediction that follows it. An input is a model file without its first line, which is made
// here with the right checksum. Any outcome but a result or an InputError is a fault.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

#include "scratch.hpp"
#include "terracast/commands/command.hpp"
#include "terracast/core/random.hpp"
#include "terracast/core/text.hpp"

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names
extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t most);

namespace terracast {
namespace {

std::string ozone_days() {
  std::string text = "time,o3,temp_max\n";
  for (int day = 0; day < 100; ++day) {
    text += fmt::format("{},{:.1f},{:.1f}\n",
                        format_date(std::chrono::sys_days{std::chrono::year{2020} / 1 / 1} + day * one_day),
                        100 + 20 * std::sin(day / 5.0), 20 + 8 * std::sin(day * day));
  }
  return text;
}

void predict(const WorkflowInfo& workflow, std::string_view body) {
  static const std::string points =
      saved_as("at.csv", "lon,lat,height,time\n100,35,0,2020-01-05\n9,46,300,2020-01-05\n");
  static const std::string days = saved_as("air.csv", ozone_days());
  Sha256 checksum;
  checksum.add(body);
  const std::string model =
      saved_as("in.model", fmt::format("{{\"format\":\"terracast model\",\"format_version\":1,\"sha256\":\"{}\",\n{}",
                                       checksum.hex(), body));
  const auto command = std::ranges::find(workflow.commands, "predict", &CommandInfo::name)->make();
  for (const OptionSet options = command->options(); const Option& option : options.all()) {
    if (option.name == "model") option.set({{model}});
    if (option.name == "threads") option.set({{"1"}});
    if (option.name == "at") option.set({{points}});
    if (option.name == "input" && workflow.name == "ozone") option.set({{days}});
  }
  std::ignore = command->run();
}

/// Bytes changed at random nearly always break the JSON. This changes one number, mostly the first of a field, or
/// lengthens or shortens its list.
void change_a_number(std::string& text, Random& random) {
  constexpr auto values =
      std::to_array<std::string_view>({"0", "-1", "1", "2", "3", "0.5", "7", "100", "5000", "1000000", "2147483647",
                                       "1e15", "1e300", "-1e300", "1e-300", "null", "1,1", ""});
  std::vector<std::size_t> starts;
  const bool anywhere = random.index(4) == 0;
  for (std::size_t at = 1; at < text.size(); ++at) {
    const bool begins = std::string_view(anywhere ? ", " : ":[=\"").contains(text[at - 1]);
    if (begins && (is_digit(text[at]) || text[at] == '-')) starts.push_back(at);
  }
  if (starts.empty()) return;
  const std::size_t start = starts[random.index(starts.size())];
  const std::string_view value = values[random.index(values.size())];
  const std::size_t end = std::min(text.find_first_not_of("0123456789.e+-", start), text.size());
  text.replace(start, end - start + (value.empty() ? 1 : 0), value);
}

}  // namespace
}  // namespace terracast

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t most, unsigned seed) {
  terracast::Random random(seed);
  if (random.index(5) == 0) return LLVMFuzzerMutate(data, size, most);
  std::string text(data, data + size);
  terracast::change_a_number(text, random);
  text.resize(std::min(text.size(), most));
  std::ranges::copy(text, data);
  return text.size();
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace terracast;
  const std::string_view body(reinterpret_cast<const char*>(data), size);
  for (const WorkflowInfo& workflow : workflows()) {
    const bool saves = std::ranges::contains(workflow.commands, "fit", &CommandInfo::name);
    if (!saves || !body.starts_with(fmt::format(R"("workflow":"{}")", workflow.name))) continue;
    try {
      predict(workflow, body);
    } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): a refusal is a right answer
    }
  }
  return 0;
}
// NOLINTEND(readability-identifier-naming)
