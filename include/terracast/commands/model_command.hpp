#pragma once

#include <initializer_list>
#include <optional>
#include <string>

#include "terracast/commands/command.hpp"
#include "terracast/formats/model_file.hpp"

namespace terracast {

/// A command that can save a fitted model, or use one.
class ModelCommand : public Command {
 protected:
  using Names = std::initializer_list<std::string_view>;

  /// The options that shape a fit in soil and series.
  static constexpr Names rolling_fit_options{"method",    "optimizer", "train",      "step",   "column",
                                             "bandwidth", "order",     "components", "agents", "iterations"};

  /// Declares `--model`.
  void describe_model(OptionSet& options);

  /// For settle_options() in predict. If there is a `--model`, reads it, and gives each option that was not given
  /// the value that the fit had.
  /// @param fixed    options that may not differ from the fit's.
  /// @param offered  options that may.
  /// @throws InputError if there is neither a model nor, where `needs_input`, an input.
  void load_model(std::string_view workflow, Names fixed, Names offered = {}, bool needs_input = true);

  /// The content of `--model`, if it was given.
  template <class Content>
  [[nodiscard]] std::optional<Content> model() const {
    if (!file_) return std::nullopt;
    return loaded<Content>(file_->model);
  }

  /// For settle_options() in fit.
  void record_settings();
  /// What fit returns: it writes the model file.
  [[nodiscard]] Result saved(std::string_view workflow, Stored content) const;

 private:
  std::optional<std::string> path_;
  std::optional<ModelFile> file_;
  std::map<std::string, std::vector<std::string>> settings_;
};

}  // namespace terracast
