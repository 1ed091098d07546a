#include "terracast/data/datasets.hpp"

#include <algorithm>
#include <array>
#include <filesystem>

#include "download.hpp"
#include "terracast/data/locate.hpp"
#include "terracast/formats/eop.hpp"
#include "terracast/formats/leap_seconds.hpp"
#include "terracast/formats/ztd.hpp"
#include "terracast/io/output_file.hpp"

namespace terracast {
namespace {

Time parse_grid(LineReader& lines) {
  std::ignore = read_gpt3_grid(lines);
  return no_time;
}

Time parse_series(LineReader& lines) { return std::ranges::max(read_eop(lines, {}).times("time")); }

Time parse_leap_seconds(LineReader& lines) { return std::ranges::max(read_leap_seconds(lines).times("time")); }

Time last_entry(const Dataset& dataset, const std::string& path) {
  LineReader lines(path);
  return dataset.parse(lines);
}

/// A damaged old file must not stand in the way of a new one.
Time last_installed_entry(const Dataset& dataset, const std::string& path) {
  try {
    return last_entry(dataset, path);
  } catch (const InputError&) {
    return no_time;
  }
}

}  // namespace

std::span<const Dataset> datasets() {
  static constexpr std::array all{
      Dataset{"gpt3_5", "gpt3_5.grd", "GPT3 on a 5 degree grid (TU Wien)", "https://vmf.geo.tuwien.ac.at/codes",
              parse_grid},
      Dataset{"gpt3_1", "gpt3_1.grd", "GPT3 on a 1 degree grid (TU Wien)", "https://vmf.geo.tuwien.ac.at/codes",
              parse_grid},
      Dataset{"finals", "finals2000A.all", "Rapid Earth orientation since 1973 (IERS)",
              "https://datacenter.iers.org/data/9", parse_series},
      Dataset{"c04", "eopc04.1962-now", "Final Earth orientation since 1962 (IERS)",
              "https://hpiers.obspm.fr/iers/eop/eopc04", parse_series},
      Dataset{"leap_seconds", "Leap_Second.dat", "TAI-UTC (IERS)", "https://hpiers.obspm.fr/iers/bul/bulc",
              parse_leap_seconds},
  };
  return all;
}

std::string installed_path(const Dataset& dataset) {
  const std::vector<std::string> found = find_data({{dataset.file}});
  if (found.empty()) {
    throw InputError("{} is not installed; get it with: terracast data fetch {}", dataset.file, dataset.name);
  }
  return found.front();
}

std::string fetch(const Dataset& dataset, const FetchOptions& options, const Context& context) {
  std::string url = options.mirror.value_or(std::string(dataset.folder_url));
  url += fmt::format("{}{}", url.ends_with('/') ? "" : "/", dataset.file);
  std::filesystem::create_directories(user_data_folder());
  const std::string path = fmt::format("{}/{}", user_data_folder(), dataset.file);
  StagedFile staged(path);
  context.notice("fetching {}", url);
  download(url, staged.path(), options.timeout, context);
  Time last = no_time;
  try {
    last = last_entry(dataset, staged.path());
  } catch (const InputError& error) {
    std::string cause = error.what();
    if (cause.starts_with(staged.path())) cause.replace(0, staged.path().size(), dataset.file);
    throw std::runtime_error(fmt::format("{} did not give the file, so nothing was changed: {}", url, cause));
  }
  if (last != no_time && last < last_installed_entry(dataset, path)) {
    throw std::runtime_error(
        fmt::format("{} ends on {}, before the installed copy, which was kept", url, format_time(last)));
  }
  staged.commit();
  return path;
}

}  // namespace terracast
