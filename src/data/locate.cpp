#include "terracast/data/locate.hpp"

#include <cstdlib>
#include <filesystem>

#include "terracast/core/text.hpp"

namespace terracast {
namespace {

namespace fs = std::filesystem;

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

}  // namespace

std::string user_data_folder() {
  const std::string data_home = environment("XDG_DATA_HOME");
  return (data_home.empty() ? environment("HOME") + "/.local/share" : data_home) + "/terracast";
}

std::vector<std::string> data_folders() {
  std::vector<std::string> folders;
  const std::string chosen = environment("TERRACAST_DATA");
  for (const std::string_view folder : split(chosen, ':')) {
    if (!folder.empty()) folders.emplace_back(folder);
  }
  folders.push_back(user_data_folder());
  // conda rewrites this path inside the installed file, so its length must not be taken at compile time.
  const char* volatile const packaged = TERRACAST_SITE_PACKAGES "/astropy_iers_data/data";
  folders.emplace_back(packaged);
  return folders;
}

std::vector<std::string> find_data(std::span<const std::string_view> names) {
  std::vector<std::string> found;
  for (const fs::path folder : data_folders()) {
    for (const std::string_view name : names) {
      for (const char* suffix : {"", ".gz"}) {
        const fs::path path = (folder / name) += suffix;
        std::error_code unreadable;
        if (fs::is_regular_file(path, unreadable)) found.push_back(path);
      }
    }
  }
  return found;
}

}  // namespace terracast
