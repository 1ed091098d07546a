#include "terracast/commands/command.hpp"

#include <fmt/ranges.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <array>
#include <boost/algorithm/string/erase.hpp>
#include <filesystem>

#include "json_output.hpp"
#include "origin.hpp"
#include "terracast/commands/suggestion.hpp"
#include "terracast/core/heap.hpp"
#include "terracast/core/text.hpp"
#include "terracast/formats/netcdf.hpp"
#include "terracast/formats/velocity.hpp"
#include "terracast/io/output_file.hpp"
#include "terracast/io/table_writer.hpp"

namespace terracast {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view sidecar_suffix = ".provenance.json";

/// Pipes and devices can be read only once, and have no folder to put a second file in.
bool is_stream(const std::string& path) {
  std::error_code unreadable;
  return path == "-" || fs::is_other(path, unreadable);
}

void check_with_suggestions(const OptionSet& options) {
  for (const Option& option : options.all()) {
    try {
      option.check();
    } catch (const InputError& error) {
      const std::vector<std::string> values = option.values();
      const auto unknown = std::ranges::find_if(
          values, [&](const std::string& value) { return !std::ranges::contains(option.choices, value); });
      throw InputError("{}{}", error.what(), unknown == values.end() ? "" : suggestion(*unknown, option.choices));
    }
  }
}

std::size_t terminal_width() {
  winsize size{};
  return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 120;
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
  set.on_set([this](const std::string& name) { given_.insert(name); });
  return set;
}

void Command::describe_format(OptionSet& options, std::vector<std::string> formats) {
  formats_ = std::move(formats);
  options.add("format", format_, "Format of the output; by default from its name").one_of(formats_);
}

void Command::describe_report(OptionSet& options) {
  options.add("report", report_, "Also write a page with the answer and its plots, which works offline").file();
}

void Command::make_report(const std::function<report::Page(const Context&)>& build) const {
  if (!report_) return;
  Context silent = context_;
  silent.on_notice = nullptr;
  silent.on_progress = nullptr;
  page_ = std::make_shared<report::Page>(build(silent));
}

void Command::check_report_path() const {
  if (!report_) return;
  if (report_->empty() || report_->starts_with('-'))
    throw InputError("--report needs a file's name, such as report.html");
  std::ignore = StagedFile(*report_);  // A bad path should fail before the work is done.
  const auto resolved = [](const std::string& path) { return fs::weakly_canonical(fs::absolute(path)); };
  for (const std::string_view suffix : {std::string_view(), sidecar_suffix}) {
    if (output_ && !is_stream(*report_) && resolved(*report_) == resolved(*output_ + std::string(suffix))) {
      throw InputError("--report and -o would both write {}", *report_);
    }
  }
  // As when a shell expands `--report *.csv`, and the first input becomes the report.
  if (fs::is_regular_file(*report_) && fs::file_size(*report_) > 0 && !lower(*report_).contains(".htm")) {
    throw InputError("--report would overwrite {}, which is not named as a page; end the name with .html", *report_);
  }
}

std::string Command::format() const {
  if (format_) return *format_;
  const std::string name = lower(output_.value_or(""));
  const auto ends_with = [&](const std::string& suffix) {
    return name.ends_with(suffix) || name.ends_with(suffix + ".gz");
  };
  if (ends_with(".nc") || ends_with(".grd")) return "netcdf";
  if (ends_with(".erp")) return "erp";
  if (std::ranges::any_of(std::array{"finals2000a.all", "finals2000a.data", "finals2000a.daily"}, ends_with))
    return "finals";
  return ends_with(".psvelo") || ends_with(".gmt") ? "psvelo" : "csv";
}

Result Command::run() {
  notices_.clear();
  inputs_read_.clear();
  page_.reset();
  settle_options();
  check_with_suggestions(options());
  check_report_path();
  context_.on_notice = [this](const std::string& text) {
    notices_.push_back(without_scratch_folder(text));
    if (listener_ && !quiet_) listener_(text);
  };
  context_.on_progress = quiet_ ? nullptr : progress_;
  keep_freed_memory();
  Result result = compute(context_);
  reading_.check_columns_found();
  if (report_ && page_) {
    report::Page page = std::move(*std::exchange(page_, nullptr));
    add_origin(page, *this, notices_);
    headline_ = page.answer;
    const std::string html = report::to_html(std::move(page));
    TextOutput output(*report_);
    output.write(html);
    output.commit();
  }
  if (done_) done_();
  return result;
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
  if (write_result(run(), path, aligned) || inputs_read_.empty()) return;
  if (is_stream(path) || path.starts_with("/dev/std") || path.starts_with("/dev/fd/")) {
    context_.notice("made by {}", provenance().line());
    return;
  }
  TextOutput sidecar(path + std::string(sidecar_suffix));
  write_json(provenance(), sidecar);
  sidecar.commit();
}

std::string Command::without_scratch_folder(const std::string& text) const {
  return boost::erase_all_copy(text, scratch_prefix_);
}

Provenance Command::provenance() {
  Provenance record{.version = std::string(version())};
  for (const OptionSet set = options(); const Option& option : set.all()) {
    std::vector<std::string> values = option.values();
    for (std::string& value : values) value = without_scratch_folder(value);
    if (!values.empty()) record.settings.emplace_back(option.name, std::move(values), option.is_list);
  }
  for (const Input& input : inputs_read_)
    record.inputs.emplace_back(without_scratch_folder(input.path), input.checksum.hex());
  return record;
}

bool Command::write_result(Result result, const std::string& path, bool aligned) {
  if (result_listener_) result_listener_(result);
  if (format() == "netcdf") {
    StagedFile file(path);
    write_netcdf(std::get<Gridded>(result.answer), provenance().line(), file.path());
    file.commit();
    return true;
  }
  TextOutput output(path);
  if (result.write) {
    const bool recorded = result.write(provenance().line(), output);
    output.commit();
    return recorded;
  }
  if (const auto* gridded = std::get_if<Gridded>(&result.answer)) result.answer = to_table(*gridded);
  if (const auto* paths = std::get_if<Paths>(&result.answer)) {
    if (!json_) {
      output.write(fmt::format("{}\n", fmt::join(*paths, "\n")));
      output.commit();
      return false;
    }
    TableBuilder table;
    for (const std::string& found : *paths) table.row().text("path", found);
    result.answer = table.finish();
  }
  const Table& answer = std::get<Table>(result.answer);
  if (!result.rows || !output_) return write_text(answer, aligned && result.rows, output);
  write_csv(result.rows(), output);
  output.commit();
  if (path != "-" && !result_listener_) {
    TextOutput screen(scores_path_);
    write_text(answer, aligned, screen);
  }
  return false;
}

bool Command::write_text(const Table& table, bool aligned, TextOutput& output) {
  if (json_) {
    write_json(table, provenance(), notices_, output);
  } else if (format() == "psvelo") {
    write_psvelo(table, output);
  } else if (aligned) {
    write_aligned(table, output, terminal_width());
  } else {
    write_csv(table, output);
  }
  output.commit();
  return json_;
}

void Command::protect(const std::string& path) const {
  for (const std::string_view suffix : {std::string_view(), sidecar_suffix}) {
    std::error_code absent;
    if (output_ && fs::equivalent(path == "-" ? "/dev/stdin" : path, *output_ + std::string(suffix), absent)) {
      throw InputError("the output would overwrite the input {}{}", *output_, suffix);
    }
  }
  if (std::error_code absent; report_ && fs::equivalent(path == "-" ? "/dev/stdin" : path, *report_, absent)) {
    throw InputError("the report would overwrite the input {}", *report_);
  }
  if (is_stream(path)) {
    inputs_read_.emplace_back(path);
  } else if (!std::ranges::contains(inputs_read_, path, &Input::path)) {
    inputs_read_.emplace_back(path).checksum.add_file(path);
  }
}

LineReader Command::open(const std::string& path, ReadOptions options) const {
  protect(path);
  options.threads = context_.threads;
  if (!is_stream(path)) return LineReader(path, std::move(options));
  return LineReader(path, std::move(options),
                    [&checksum = inputs_read_.back().checksum](std::string_view bytes) { checksum.add(bytes); });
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
