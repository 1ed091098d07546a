#include "terracast/commands/command.hpp"

#include <fmt/ranges.h>

#include <filesystem>

#include "json_output.hpp"
#include "terracast/core/text.hpp"
#include "terracast/formats/netcdf.hpp"
#include "terracast/formats/velocity.hpp"
#include "terracast/io/output_file.hpp"
#include "terracast/io/table_writer.hpp"

namespace terracast {
namespace {

std::string history_of(const OptionSet& options) {
  std::string history = fmt::format("terracast {}:", version());
  for (const Option& option : options.all()) {
    const auto values = option.values();
    const bool shapes_result = option.name != "threads" && option.name != "output" && option.name != "quiet";
    if (shapes_result && !values.empty()) history += fmt::format(" {}={}", option.name, fmt::join(values, ","));
  }
  return history;
}

}  // namespace

Result scores_and_rows(Results results, int decimals) {
  return {std::move(results.scores),
          [rows = std::move(results.predictions), decimals] { return to_table(rows, decimals); }};
}

OptionSet Command::options() {
  OptionSet set;
  describe(set);
  set.add("output", output_, "File to write; gzipped if it ends in .gz").file().abbreviated('o');
  set.add("json", json_, "Give the result as JSON, with the settings and notices");
  set.add("quiet", quiet_, "Print no notices").abbreviated('q');
  reading_.describe(set);
  context_.describe(set);
  return set;
}

void Command::describe_format(OptionSet& options, std::vector<std::string> formats) {
  formats_ = std::move(formats);
  options.add("format", format_, "Format of the output; by default from its name (.nc, .psvelo)").one_of(formats_);
}

std::string Command::format() const {
  if (format_) return *format_;
  const std::string name = lower(output_.value_or(""));
  const auto ends_with = [&](const std::string& suffix) {
    return name.ends_with(suffix) || name.ends_with(suffix + ".gz");
  };
  if (ends_with(".nc") || ends_with(".grd")) return "netcdf";
  return ends_with(".psvelo") || ends_with(".gmt") ? "psvelo" : "csv";
}

Result Command::run() {
  options().check();
  notices_.clear();
  context_.on_notice = [this](const std::string& text) {
    notices_.push_back(text);
    if (listener_ && !quiet_) listener_(text);
  };
  context_.on_progress = quiet_ ? nullptr : progress_;
  return compute(context_);
}

void Command::execute(bool aligned) {
  const std::string path = output_.value_or("-");
  if (format() != "csv" && (json_ || !std::ranges::contains(formats_, format()))) {
    throw InputError("{} cannot be written as {}", json_ ? "--json" : "this command's result", format());
  }
  if (format() == "netcdf" && (path == "-" || path.ends_with(".gz"))) {
    throw InputError("NetCDF needs a plain file; add -o FILE.nc");
  }
  if (path != "-") std::ignore = StagedFile(path);  // A bad path should fail before the work is done.
  Result result = run();
  if (format() == "netcdf") {
    StagedFile file(path);
    write_netcdf(std::get<Gridded>(result.answer), history_of(options()), file.path());
    file.commit();
    return;
  }
  TextOutput output(path);
  if (const auto* gridded = std::get_if<Gridded>(&result.answer)) result.answer = to_table(*gridded);
  if (const auto* paths = std::get_if<Paths>(&result.answer)) {
    if (!json_) {
      output.write(fmt::format("{}\n", fmt::join(*paths, "\n")));
      output.commit();
      return;
    }
    TableBuilder table;
    for (const std::string& found : *paths) table.row().text("path", found);
    result.answer = table.finish();
  }
  const Table& answer = std::get<Table>(result.answer);
  if (!result.rows || !output_) {
    write_text(answer, aligned && result.rows, output);
    return;
  }
  write_csv(result.rows(), output);
  output.commit();
  if (path == "-") return;
  TextOutput screen("-");
  write_text(answer, aligned, screen);
}

void Command::write_text(const Table& table, bool aligned, TextOutput& output) {
  if (json_) {
    write_json(table, options(), notices_, output);
  } else if (format() == "psvelo") {
    write_psvelo(table, output);
  } else if (aligned) {
    write_aligned(table, output);
  } else {
    write_csv(table, output);
  }
  output.commit();
}

void Command::protect(const std::string& path) const {
  std::error_code absent;
  if (output_ && std::filesystem::equivalent(path == "-" ? "/dev/stdin" : path, *output_, absent)) {
    throw InputError("the output would overwrite the input {}", *output_);
  }
}

LineReader Command::open(const std::string& path, const ReadOptions& options) const {
  protect(path);
  return LineReader(path, options);
}

Table Command::read(const std::vector<std::string>& paths, const std::function<Table(LineReader&)>& reader) const {
  std::vector<Table> tables;
  for (const std::string& path : paths) {
    LineReader lines = open(path);
    tables.push_back(reader(lines));
  }
  return stacked(std::move(tables));
}

}  // namespace terracast
