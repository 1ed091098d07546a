// Usage: library_call WORKFLOW COMMAND OPTION=VALUE...
// Prints the CPU seconds that a C++ program spends in one call, from its files to values, or with `output` to a file.
#include <algorithm>
#include <ctime>
#include <exception>

#include "terracast/commands/command.hpp"
#include "terracast/core/registry.hpp"

int main(int argc, char** argv) try {
  using namespace terracast;
  if (argc < 3) return 2;
  const std::clock_t began = std::clock();
  const auto command = named(std::span(named(workflows(), argv[1]).commands), argv[2]).make();
  const OptionSet options = command->options();
  bool writes = false;
  for (const std::string_view pair : std::span(argv + 3, argv + argc)) {
    const std::string_view name = pair.substr(0, pair.find('='));
    const auto option = std::ranges::find(options.all(), name, &Option::name);
    if (option == options.all().end()) return 2;
    option->set({{std::string(pair.substr(name.size() + 1))}});
    writes = writes || name == "output";
  }
  if (writes) {
    command->execute(false);
  } else {
    std::ignore = command->run();
  }
  fmt::print("{}\n", static_cast<double>(std::clock() - began) / CLOCKS_PER_SEC);
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
