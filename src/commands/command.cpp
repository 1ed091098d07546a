#include "terracast/commands/command.hpp"

#include <filesystem>

#include "json_output.hpp"
#include "terracast/io/output_file.hpp"
#include "terracast/io/table_writer.hpp"

namespace terracast {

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

Result Command::run() {
  options().check();
  notices_.clear();
  context_.on_notice = [this](const std::string& text) {
    notices_.push_back(text);
    if (listener_ && !quiet_) listener_(text);
  };
  return compute(context_);
}

void Command::execute(bool aligned) {
  const std::string path = output_.value_or("-");
  TextOutput output(path);  // Opened first, so that a bad path fails before the work is done.
  const Result result = run();
  const auto write_answer = [&](TextOutput& to) {
    if (json_) {
      write_json(result.table, options(), notices_, to);
    } else if (aligned && result.rows) {
      write_aligned(result.table, to);
    } else {
      write_csv(result.table, to);
    }
    to.commit();
  };
  if (!result.rows || !output_) {
    write_answer(output);
    return;
  }
  write_csv(result.rows(), output);
  output.commit();
  if (path == "-") return;
  TextOutput screen("-");
  write_answer(screen);
}

Table Command::read(const std::vector<std::string>& paths, const std::function<Table(LineReader&)>& reader) const {
  std::vector<Table> tables;
  for (const std::string& path : paths) {
    std::error_code absent;
    if (output_ && std::filesystem::equivalent(path == "-" ? "/dev/stdin" : path, *output_, absent)) {
      throw InputError("the output would overwrite the input {}", *output_);
    }
    LineReader lines(path, reading_);
    tables.push_back(reader(lines));
  }
  return stacked(std::move(tables));
}

}  // namespace terracast
