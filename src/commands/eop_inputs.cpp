#include "eop_inputs.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "terracast/data/locate.hpp"
#include "terracast/formats/angular_momentum.hpp"
#include "terracast/formats/leap_seconds.hpp"
#include "terracast/workflows/eop/angular_momentum.hpp"

namespace terracast {
namespace {

constexpr std::array<std::string_view, 3> iers_series{"finals2000A.all", "eopc04.1962-now", "eopc04_20.1962-now"};
constexpr std::array<std::string_view, 2> leap_tables{"Leap_Second.dat", "tai-utc.dat"};

bool has_ut1(const Table& table) {
  return table.has("ut1_utc") &&
         std::ranges::any_of(table.numbers("ut1_utc"), [](double value) { return !std::isnan(value); });
}

/// The columns of the groups that are wanted, and of the pole, which sets the cutoff.
Table wanted_columns(const Table& table, const eop::Choices& choices) {
  Table result{.files = table.files, .lines = table.lines};
  for (const Column& column : table.columns) {
    const auto holds = [&](eop::Group group) {
      return (group == eop::Group::pole || choices.wants(group)) &&
             std::ranges::contains(eop::columns_of(group), column.name);
    };
    if (column.name == "time" || std::ranges::any_of(eop::groups, holds)) result.columns.push_back(column);
  }
  return result;
}

}  // namespace

void EopCommand::Files::add(EopFile file) {
  Table more = std::exchange(file.observed, {});
  observed = observed.rows() == 0 ? std::move(more) : stacked({std::move(observed), std::move(more)});
  if (file.predicted.rows() > 0) predictions.push_back(std::move(file));
}

void EopCommand::describe(OptionSet& options) {
  options
      .add("input", inputs_, "IERS, CelesTrak or IGS files, or tidy CSV; by default the newest installed IERS series")
      .file()
      .positional();
  options.add("until", until_, "Ignore later observations");
  options.add("leap_seconds", leap_seconds_, "Leap_Second.dat or tai-utc.dat; by default the newest installed").file();
}

void EopCommand::describe_formats(OptionSet& options) {
  std::vector<std::string> formats = eop_output_formats();
  formats.insert(formats.begin(), "csv");
  describe_format(options, std::move(formats));
}

EopFile EopCommand::read_newest_series(const Context& context) const {
  EopFile newest;
  Time latest = no_time;
  std::vector<std::string> its_notices;
  for (const std::string& path : find_data(iers_series)) {
    std::vector<std::string> notices;
    LineReader lines(path);
    EopFile file = read_eop_file(lines, {.on_notice = [&](const std::string& text) { notices.push_back(text); }});
    const Time last = std::ranges::max(file.observed.times("time"));
    if (last <= latest) continue;
    latest = last;
    newest = std::move(file);
    its_notices = std::move(notices);
  }
  if (latest == no_time)
    throw InputError("no IERS series is installed; give an input file, or get one with: terracast data fetch finals");
  protect(newest.observed.source());
  for (const std::string& text : its_notices) context.notice("{}", text);
  return newest;
}

EopCommand::Files EopCommand::read_files(const Context& context) const {
  Files files;
  if (inputs_.empty()) files.add(read_newest_series(context));
  for (const std::string& path : inputs_) {
    LineReader lines = open(path);
    files.add(read_eop_file(lines, context));
  }
  return files;
}

eop::LeapSeconds EopCommand::read_leaps(const Files& files, const Context& context) const {
  Table newest;
  const auto reach = [](const Table& table) {
    return std::pair(table.times("time").back(), table.times("expires").back());
  };
  if (leap_seconds_) newest = read({*leap_seconds_}, read_leap_seconds);
  for (const std::string& path : leap_seconds_ ? Paths{} : find_data(leap_tables)) {
    LineReader lines(path);
    Table table = read_leap_seconds(lines);
    if (newest.rows() == 0 || reach(table) > reach(newest)) newest = std::move(table);
  }
  if (newest.rows() == 0)
    throw InputError("UT1 needs a table of leap seconds; get it with: terracast data fetch leap_seconds");
  if (!leap_seconds_) protect(newest.source());
  eop::LeapSeconds leap_seconds(newest);
  leap_seconds.learn_from(files.observed, context);
  for (const EopFile& file : files.predictions) leap_seconds.learn_from(file.predicted, context);
  return leap_seconds;
}

eop::Inputs EopCommand::prepare(const Files& files, const eop::Choices& choices, const Paths& fluids,
                                const Context& context) const {
  for (const EopFile& file : files.predictions) report_left_out(file, context);
  eop::Inputs inputs;
  const Table table = wanted_columns(files.observed, choices);
  if (has_ut1(table)) inputs.leap_seconds = read_leaps(files, context);
  inputs.observed = eop::observed_orientation(table, inputs.leap_seconds, until_, context);
  for (const EopFile& file : files.predictions) {
    if (file.predicted_by_iers && !inputs.predicted.has(eop::Group::ut1))
      inputs.predicted = eop::predictions_after(inputs.observed, file.predicted);
  }
  inputs.angular_momentum =
      read_fluids(fluids, [&](const std::string& path) { return read({path}, read_angular_momentum); }, context);
  context.notice("using {}; the last observation is of {}", table.source(),
                 format_time(inputs.observed[eop::Group::pole].view().end()));
  return inputs;
}

Result EopCommand::in_format(EopFile file, const eop::LeapSeconds& leap_seconds, const Context& context) const {
  for (Table* table : {&file.observed, &file.predicted}) {
    if (table->rows() == 0) continue;
    Numbers tai_utc = table->numbers_or_missing("tai_utc");
    const Times& time = table->times("time");
    for (std::size_t row = 0; row < time.size(); ++row) {
      if (std::isnan(tai_utc[row])) tai_utc[row] = leap_seconds.tai_utc(time[row]);
    }
    table->remove("tai_utc");
    table->columns.push_back({"tai_utc", std::move(tai_utc)});
  }
  Result result{file.predicted.rows() > 0 ? file.predicted : file.observed};
  result.write = [file = std::move(file), name = format(), context](const std::string& record, TextOutput& output) {
    return write_eop(file, name, record, output, context);
  };
  return result;
}

void describe_fluids(OptionSet& options, Paths& paths) {
  options.add("eam", paths, "Effective angular momentum: GFZ's files, or tidy CSV").file();
}

Series read_fluids(const Paths& paths, const std::function<Table(const std::string&)>& read, const Context& context) {
  if (paths.empty()) return {};
  std::vector<Table> tables;
  std::ranges::transform(paths, std::back_inserter(tables), read);
  return eop::angular_momentum_series(eop::daily_means(tables, context));
}

}  // namespace terracast
