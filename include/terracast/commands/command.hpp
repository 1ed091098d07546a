#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "terracast/commands/provenance.hpp"
#include "terracast/core/context.hpp"
#include "terracast/core/grid.hpp"
#include "terracast/core/options.hpp"
#include "terracast/core/table.hpp"
#include "terracast/evaluate/evaluation.hpp"
#include "terracast/io/checksum.hpp"
#include "terracast/io/line_reader.hpp"
#include "terracast/io/output_file.hpp"

namespace terracast {

using Paths = std::vector<std::string>;

struct Result {
  std::variant<Table, Gridded, Paths> answer;  ///< Predictions, converted rows or scores.
  std::function<Table()> rows{};  ///< For scores, makes the rows behind them. Then those are what `-o` writes.
  /// Writes a format of the command's own instead of the answer. Returns whether it had room for the record.
  std::function<bool(const std::string& record, TextOutput&)> write{};
};

[[nodiscard]] Result scores_and_rows(Results results, int decimals);

/// Reads files, runs a workflow and returns values. A front end fills in the options, then calls execute().
class Command {
 public:
  virtual ~Command() = default;

  /// The command's own options, then those that all share.
  [[nodiscard]] OptionSet options();
  /// Checks the options and runs.
  [[nodiscard]] Result run();
  /// Runs, and writes the result where the options say. Where the format has no room for provenance(), that goes to
  /// `FILE.provenance.json`, or for standard output into a notice.
  /// @param aligned  print scores as aligned columns for a person, not as CSV.
  void execute(bool aligned);
  /// The settings, and every file that the last run read.
  [[nodiscard]] Provenance provenance();

  void on_notice(std::function<void(const std::string&)> listener) { listener_ = std::move(listener); }
  void on_progress(std::function<void(double)> listener) { progress_ = std::move(listener); }

 protected:
  virtual void describe(OptionSet& options) = 0;
  /// Runs before the options are checked, and may set them.
  virtual void settle_options() {}
  [[nodiscard]] virtual Result compute(const Context& context) const = 0;

  /// Declares an input, and records its checksum. open() and read() call it.
  /// @throws InputError if the output would overwrite this input.
  void protect(const std::string& path) const;
  [[nodiscard]] LineReader open(const std::string& path) const { return open(path, reading_); }
  [[nodiscard]] LineReader open(const std::string& path, const ReadOptions& options) const;
  [[nodiscard]] bool has_output() const { return output_.has_value(); }
  /// Reads the files into one table.
  [[nodiscard]] Table read(const std::vector<std::string>& paths,
                           const std::function<Table(LineReader&)>& reader) const;

  /// Declares `--format`, for a command that can write more than CSV.
  void describe_format(OptionSet& options, std::vector<std::string> formats);
  /// From `--format`, or else from the output's name.
  [[nodiscard]] std::string format() const;

 private:
  struct Input {
    std::string path;
    Sha256 checksum{};
  };

  /// These return whether the output holds the provenance.
  bool write_result(Result result, const std::string& path, bool aligned);
  bool write_text(const Table& table, bool aligned, TextOutput& output);

  Context context_;
  std::vector<std::string> formats_;
  std::optional<std::string> format_;
  ReadOptions reading_;
  std::optional<std::string> output_;
  bool json_ = false;
  bool quiet_ = false;
  std::function<void(const std::string&)> listener_;
  std::function<void(double)> progress_;
  std::vector<std::string> notices_;
  mutable std::deque<Input> inputs_read_;
};

struct CommandInfo {
  std::string_view name;
  std::string_view summary;
  std::string_view examples;
  std::unique_ptr<Command> (*make)();
};

struct WorkflowInfo {
  std::string_view name;  ///< Empty for the commands that stand alone.
  std::string_view summary;
  std::vector<CommandInfo> commands;
};

[[nodiscard]] std::span<const WorkflowInfo> workflows();

[[nodiscard]] std::string_view version();

}  // namespace terracast
