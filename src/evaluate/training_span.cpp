#include "terracast/evaluate/training_span.hpp"

#include "terracast/core/error.hpp"
#include "terracast/core/text.hpp"

namespace terracast {

Time TrainingSpan::end(Time first, Time last) const {
  if (const auto* time = std::get_if<Time>(&extent)) return *time;
  return first + std::chrono::floor<Duration>(std::get<double>(extent) * (last - first)) + Duration{1};
}

TrainingSpan Spelling<TrainingSpan>::parse(std::string_view text) {
  const auto number = parse_number(text);
  if (!number || *number >= 10'000) return {Spelling<Time>::parse(text)};
  if (*number <= 0 || *number > 1) {
    throw InputError("{} is neither a fraction above 0 and up to 1, nor a time", quote(text));
  }
  return {*number};
}

std::string Spelling<TrainingSpan>::show(const TrainingSpan& value) {
  return std::visit([]<class T>(T extent) { return Spelling<T>::show(extent); }, value.extent);
}

}  // namespace terracast
