#include "factories.hpp"
#include "terracast/core/registry.hpp"
#include "terracast/data/datasets.hpp"
#include "terracast/data/locate.hpp"

namespace terracast {
namespace {

class List final : public Command {
 protected:
  void describe(OptionSet& /*options*/) override {}

  [[nodiscard]] Result compute(const Context& /*context*/) const override {
    TableBuilder table;
    for (const Dataset& dataset : datasets()) {
      const std::vector<std::string> found = find_data({{dataset.file}});
      table.row()
          .text("name", dataset.name)
          .text("summary", dataset.summary)
          .text("path", found.empty() ? "" : found.front());
      table.text("url", fmt::format("{}/{}", dataset.folder_url, dataset.file));
    }
    const Table listing = table.finish();
    return {listing, [listing] { return Table(listing); }};
  }
};

class Fetch final : public Command {
 protected:
  void describe(OptionSet& options) override {
    options.add("name", names_, "What to fetch").one_of(names_of(datasets())).positional().required();
    settings_.describe(options);
  }

  [[nodiscard]] Result compute(const Context& context) const override {
    Paths paths;
    for (const std::string& name : names_) paths.push_back(fetch(named(datasets(), name), settings_, context));
    return {paths};
  }

 private:
  std::vector<std::string> names_;
  FetchOptions settings_;
};

class Path final : public Command {
 protected:
  void describe(OptionSet& options) override {
    options.add("name", name_, "A file to find; by default, the folder to fetch into")
        .one_of(names_of(datasets()))
        .positional();
  }

  [[nodiscard]] Result compute(const Context& /*context*/) const override {
    return {Paths{name_ ? installed_path(named(datasets(), *name_)) : user_data_folder()}};
  }

 private:
  std::optional<std::string> name_;
};

}  // namespace

WorkflowInfo data_commands() {
  return {"data",
          "Model data: the GPT3 grids, IERS series and leap seconds",
          {
              {"list", "Show what can be fetched, and what is installed", "terracast data list", make_command<List>},
              {"fetch", "Download model data; the only command that uses the network",
               "terracast data fetch gpt3_5 finals", make_command<Fetch>},
              {"path", "Print where a file is, or where files are fetched to", "terracast data path gpt3_5",
               make_command<Path>},
          }};
}

}  // namespace terracast
