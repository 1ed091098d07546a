#include "fixed_line.hpp"

#include <cmath>
#include <iterator>

#include "terracast/core/error.hpp"

namespace terracast {

FixedLine& FixedLine::text(std::string_view piece) {
  line_ += piece;
  return *this;
}

FixedLine& FixedLine::pad_to(std::size_t length) {
  line_.resize(length, ' ');
  return *this;
}

FixedLine& FixedLine::number(double value, int width, int decimals) {
  const std::size_t end = line_.size() + static_cast<std::size_t>(width);
  if (!std::isnan(value)) fmt::format_to(std::back_inserter(line_), "{:{}.{}f}", value, width, decimals);
  if (line_.size() > end)
    throw InputError("{} on {} is too large for the format; check its unit", value, format_time(time_));
  return pad_to(end);
}

}  // namespace terracast
