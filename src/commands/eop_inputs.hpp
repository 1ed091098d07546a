#pragma once

#include "terracast/commands/command.hpp"
#include "terracast/formats/eop.hpp"
#include "terracast/workflows/eop/eop.hpp"

namespace terracast {

/// Finds and reads the files of the Earth-orientation commands.
class EopCommand : public Command {
 protected:
  /// Several files' worth of EopFile. Their predictions may overlap, so they stay apart.
  struct Files {
    Table observed;
    std::vector<EopFile> predictions;  ///< These have no observations.

    void add(EopFile file);
  };

  void describe(OptionSet& options) override;
  /// Declares `--format` with the Earth-orientation formats.
  void describe_formats(OptionSet& options);

  [[nodiscard]] const Paths& input_paths() const { return inputs_; }
  [[nodiscard]] std::optional<Time> until() const { return until_; }

  /// The inputs, or else the newest installed series.
  [[nodiscard]] Files read_files(const Context& context) const;
  /// The table that expires last, with any newer leap seconds that the files show.
  [[nodiscard]] eop::LeapSeconds read_leaps(const Files& files, const Context& context) const;
  [[nodiscard]] eop::Inputs prepare(const Files& files, const eop::Choices& choices, const Paths& fluids,
                                    const Context& context) const;

  /// A result that writes the file in format().
  [[nodiscard]] Result in_format(EopFile file, const eop::LeapSeconds& leap_seconds, const Context& context) const;

 private:
  [[nodiscard]] EopFile read_newest_series(const Context& context) const;

  Paths inputs_;
  std::optional<Time> until_;
  std::optional<std::string> leap_seconds_;
};

void describe_fluids(OptionSet& options, Paths& paths);
/// @param read  gives the table of one file.
[[nodiscard]] Series read_fluids(const Paths& paths, const std::function<Table(const std::string&)>& read,
                                 const Context& context);

}  // namespace terracast
