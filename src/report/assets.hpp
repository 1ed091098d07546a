#pragma once

#include <cstdint>
#include <span>
#include <string_view>

/// Files that cmake/report.cmake builds into the library.
namespace terracast::report {

[[nodiscard]] std::string_view plotly_js();
[[nodiscard]] std::string_view page_js();
[[nodiscard]] std::string_view page_css();
/// Natural Earth's 1:10m coastlines. Each line is its count of points, then their lon and lat in 1e-4 degree.
[[nodiscard]] std::span<const std::int32_t> packed_coastlines();

}  // namespace terracast::report
