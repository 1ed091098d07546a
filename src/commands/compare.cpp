#include "reports/compare.hpp"

#include "demo.hpp"
#include "factories.hpp"
#include "terracast/evaluate/comparison.hpp"
#include "terracast/formats/predictions.hpp"

namespace terracast {
namespace {

class Compare final : public Command {
 protected:
  void describe(OptionSet& options) override {
    options.add("rows", inputs_, "Files written by evaluate -o").file().positional().required();
    settings_.describe(options);
    describe_report(options);
  }

  [[nodiscard]] Result compute(const Context& /*context*/) const override {
    Comparison comparison = compare(to_evaluation(read(inputs_, read_predictions)), settings_);
    make_report([&](const Context&) { return report::comparison_page(comparison, settings_.level); });
    return {std::move(comparison.overall), [by_lead = std::move(comparison.by_lead)] { return by_lead; }};
  }

 private:
  std::vector<std::string> inputs_;
  ComparisonOptions settings_;
};

}  // namespace

WorkflowInfo standalone_commands() {
  return {"",
          "",
          {
              {"compare", "Test whether methods differ; -o writes the tests by lead",
               "terracast compare rows.csv --baseline ls-ar -o leads.csv", make_command<Compare>},
              demo_command(),
          }};
}

}  // namespace terracast
