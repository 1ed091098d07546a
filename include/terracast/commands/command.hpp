#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <set>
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

namespace report {
struct Page;
}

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
  /// Checks the options and runs. It writes the `report`, if one is asked for, and no other file.
  [[nodiscard]] Result run();
  /// Runs, and writes the result where the options say. Where the format has no room for provenance(), that goes to
  /// `FILE.provenance.json`, or for standard output into a notice.
  /// @param aligned  print scores as aligned columns for a person, not as CSV.
  void execute(bool aligned);
  /// The settings, and every file that the last run read.
  [[nodiscard]] Provenance provenance();

  void on_notice(std::function<void(const std::string&)> listener) { listener_ = std::move(listener); }
  void on_progress(std::function<void(double)> listener) { progress_ = std::move(listener); }
  /// Hears the result before execute() writes it. Scores then go here alone, and not to standard output.
  void on_result(std::function<void(const Result&)> listener) { result_listener_ = std::move(listener); }
  void set_part(Part part) { context_.part = part; }
  /// Records and notices name the files in this folder without it: they stand for values in the caller's memory.
  void set_scratch_folder(const std::string& folder) { scratch_prefix_ = folder + '/'; }
  [[nodiscard]] std::string without_scratch_folder(const std::string& text) const;
  /// Hears that the work is over, before any result is printed.
  void on_done(std::function<void()> listener) { done_ = std::move(listener); }
  /// Where execute() puts the scores when `-o` takes the rows; standard output by default.
  void send_scores_to(std::string path) { scores_path_ = std::move(path); }
  /// The opening sentences of the last run's report, if it had one.
  [[nodiscard]] const std::string& headline() const { return headline_; }

 protected:
  virtual void describe(OptionSet& options) = 0;
  /// Runs before the options are checked, and may set them.
  virtual void settle_options() {}
  [[nodiscard]] virtual Result compute(const Context& context) const = 0;

  /// Declares an input, and records its checksum. open() and read() call it.
  /// @throws InputError if the output would overwrite this input.
  void protect(const std::string& path) const;
  [[nodiscard]] LineReader open(const std::string& path) const { return open(path, reading_); }
  [[nodiscard]] LineReader open(const std::string& path, ReadOptions options) const;
  [[nodiscard]] bool was_given(const std::string& option) const { return given_.contains(option); }
  [[nodiscard]] bool has_output() const { return output_.has_value(); }
  [[nodiscard]] bool wants_json() const { return json_; }
  /// Reads the files into one table.
  [[nodiscard]] Table read(const std::vector<std::string>& paths,
                           const std::function<Table(LineReader&)>& reader) const;

  /// Declares `--format`, for a command that can write more than CSV.
  void describe_format(OptionSet& options, std::vector<std::string> formats);
  /// From `--format`, or else from the output's name.
  [[nodiscard]] std::string format() const;

  /// Declares `--report`. compute() must then call make_report().
  void describe_report(OptionSet& options);
  [[nodiscard]] bool wants_report() const { return report_.has_value(); }
  /// If a report is wanted, builds it for run() to write.
  /// @param build  gets a context without listeners, for any further work.
  void make_report(const std::function<report::Page(const Context& silent)>& build) const;

 private:
  struct Input {
    std::string path;
    Sha256 checksum{};
  };

  void check_report_path() const;
  /// These return whether the output holds the provenance.
  bool write_result(Result result, const std::string& path, bool aligned);
  bool write_text(const Table& table, bool aligned, TextOutput& output);

  Context context_;
  std::set<std::string> given_;
  std::vector<std::string> formats_;
  std::optional<std::string> format_;
  ReadOptions reading_;
  std::optional<std::string> output_;
  std::optional<std::string> report_;
  std::string scores_path_ = "-";
  std::string scratch_prefix_;
  bool json_ = false;
  bool quiet_ = false;
  std::function<void(const std::string&)> listener_;
  std::function<void(double)> progress_;
  std::function<void(const Result&)> result_listener_;
  std::function<void()> done_;
  std::vector<std::string> notices_;
  mutable std::shared_ptr<report::Page> page_;
  std::string headline_;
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
