#include "header.hpp"

#include <algorithm>

#include "terracast/core/text.hpp"
#include "terracast/io/cells.hpp"
#include "time_parts.hpp"

namespace terracast {
namespace {

constexpr std::size_t most_title_lines = 200;
constexpr std::size_t most_columns = 10'000;

std::string without(std::string_view characters, std::string_view text) {
  std::string result = lower(text);
  std::erase_if(result, [characters](char c) { return characters.contains(c); });
  return result;
}

std::string name_key(std::string_view text) { return without(" \t_-.", text); }

/// Whether a header cell is the one that the user named, with or without its unit.
bool is_named(std::string_view cell, std::string_view name) {
  return name_key(cell) == name_key(name) || name_key(cell.substr(0, cell.find_first_of("(["))) == name_key(name);
}

/// A header cell, split into its name and any unit in brackets.
struct Label {
  std::string key;
  std::string unit;
  std::string text;
};

/// As in a logger's `VWC_Avg(2)`, where the bracket holds no unit.
bool ends_in_index(std::string_view cell, std::size_t bracket) {
  return bracket > 0 && bracket < cell.size() && !is_blank(cell[bracket - 1]) &&
         cell.find_first_not_of("(0123456789,)", bracket) == std::string_view::npos;
}

std::vector<Label> labels_of(const Cells& cells, char separator) {
  std::vector<Label> labels;
  for (std::size_t i = 0; i < std::min(cells.filled(), most_columns + 1); ++i) {
    const std::size_t bracket = std::min(cells[i].find_first_of("(["), cells[i].size());
    Label label{name_key(cells[i].substr(0, bracket)), std::string(cells[i].substr(bracket)), std::string(cells[i])};
    if (ends_in_index(cells[i], bracket)) label.unit.clear();
    if (separator == ' ' && bracket == 0 && !labels.empty()) {
      labels.back().unit = label.unit;
    } else {
      labels.push_back(std::move(label));
    }
  }
  return labels;
}

/// Whether --columns has given this cell to other columns only.
bool is_given_away(const Label& label, const ColumnSpec& spec, std::span<const ColumnName> renamed) {
  const auto names_it = [&](const ColumnName& name) { return is_named(label.text, name.in_file); };
  return std::ranges::any_of(renamed, names_it) && std::ranges::none_of(renamed, [&](const ColumnName& name) {
           return names_it(name) && name_key(name.tidy) == name_key(spec.name);
         });
}

/// The cells that hold the column, under the best of its names that occurs. `x_mas` counts as `x (mas)`.
std::vector<Binding> find_column(const ColumnSpec& spec, const std::vector<Label>& labels,
                                 std::span<const ColumnName> renamed, bool is_of_time = false) {
  is_of_time = is_of_time || spec.kind == ColumnSpec::Kind::time;
  std::vector<std::string_view> names{spec.name};
  names.insert(names.end(), spec.aliases.begin(), spec.aliases.end());
  for (const ColumnName& name : renamed) {
    if (name_key(name.tidy) == name_key(spec.name)) names.insert(names.begin(), name.in_file);
  }
  std::vector<Binding> found;
  for (std::size_t n = 0; n < names.size() && found.empty(); ++n) {
    const std::string key = name_key(names[n]);
    for (std::size_t cell = 0; cell < labels.size(); ++cell) {
      const bool named_in_full = labels[cell].text == names[n];
      if (!named_in_full && !labels[cell].key.starts_with(key)) continue;
      if (is_of_time && is_given_away(labels[cell], spec, renamed)) continue;  // As by mjd=time, or time=Day.
      const std::string suffix = named_in_full ? "" : labels[cell].key.substr(key.size());
      if (suffix.empty()) {
        found.push_back({spec, cell, labels[cell].unit});
      } else if (suffix.size() > 1 && std::ranges::contains(spec.units, suffix, &Unit::name)) {
        found.push_back({spec, cell, suffix});
      }
    }
  }
  return found;
}

Header match(std::string_view line, char separator, const Schema& schema, std::span<const ColumnName> renamed) {
  Header header;
  header.text = line;
  header.separator = separator;
  Cells cells;
  cells.split(line.substr(std::min(line.find_first_not_of("#%*! "), line.size())), separator);
  const std::vector<Label> labels = labels_of(cells, separator);
  header.width = labels.size();
  for (const Label& label : labels) header.cells.push_back(label.text);
  for (const ColumnSpec& spec : schema) {
    std::vector<Binding> found = is_composite_time(spec) ? std::vector<Binding>{} : find_column(spec, labels, renamed);
    if (is_composite_time(spec)) {
      std::vector<std::string> names;
      for (const ColumnSpec& part : time_parts(spec)) {
        for (Binding& binding : find_column(part, labels, renamed, true)) {
          names.push_back(part.name);
          found.push_back(std::move(binding));
        }
      }
      if (!parts_make_a_time(names, spec)) found.clear();
    }
    if (found.empty() && spec.required) header.absent.push_back(spec.name);
    header.bindings.insert(header.bindings.end(), found.begin(), found.end());
  }
  return header;
}

bool has_words(std::string_view line) {
  return std::ranges::any_of(line, [](char c) { return is_letter(c) || static_cast<unsigned char>(c) >= 0x80; });
}

/// Numbers alone, or a quoted text that runs on to the next line.
bool is_plainly_data(std::string_view line, char separator) {
  return has_words(line) ? !Cells().split(line, separator) : std::ranges::any_of(line, is_digit);
}

void check(const Header& header, const LineReader& lines) {
  const std::string place = fmt::format("{}:{}", lines.name(), lines.line_number() + header.lines_before + 1);
  if (header.width > most_columns) throw InputError("{}: more than the limit of {} columns", place, most_columns);
  const auto twice = std::ranges::adjacent_find(header.bindings, {}, [](const Binding& b) { return b.spec.name; });
  if (twice != header.bindings.end()) {
    throw InputError("{}: columns {} and {} are both '{}'; rename one", place, twice->cell + 1,
                     std::next(twice)->cell + 1, twice->spec.name);
  }
}

}  // namespace

ColumnName Spelling<ColumnName>::parse(std::string_view text) {
  const std::size_t equals = text.find('=');
  if (equals == 0 || equals >= text.size() - 1)
    throw InputError("{} is not a pair such as precip=Rain_mm", quote(text));
  return {lower(trim(text.substr(0, equals))), std::string(trim(text.substr(equals + 1)))};
}

void ReadOptions::check_columns_found() const {
  for (const ColumnName& name : columns) {
    if (*name.found) continue;
    throw InputError("--columns: no input has a column {} that this command reads as {}; the order is OURS=YOURS",
                     quote(name.in_file), quote(name.tidy));
  }
}

void mark_columns_found(const Header& header, const ReadOptions& options) {
  for (const ColumnName& name : options.columns) {
    for (const Binding& binding : header.bindings) {
      const bool is_ours = name_key(binding.spec.name) == name_key(name.tidy) ||
                           std::ranges::contains(binding.spec.aliases, name.in_file);
      if (is_ours && name_key(header.cells[binding.cell]).starts_with(name_key(name.in_file))) *name.found = true;
    }
  }
}

Header find_header(const LineReader& lines, const Schema& schema) {
  Header best = match("", ',', schema, {});
  const auto rank = [](const Header& h) { return std::pair(-std::ssize(h.absent), h.bindings.size()); };
  std::string_view ahead = lines.peek();
  for (std::size_t i = 0; i < most_title_lines && !ahead.empty(); ++i) {
    const std::string_view line = ahead.substr(0, ahead.find('\n'));
    ahead.remove_prefix(std::min(line.size() + 1, ahead.size()));
    if (best.absent.empty() && is_plainly_data(line, best.separator)) break;
    if (!has_words(line)) continue;
    for (const char separator : {',', ';', '\t', '|', ' '}) {
      if (!line.contains(separator)) continue;
      Header candidate = match(line, separator, schema, lines.options().columns);
      candidate.lines_before = i;
      // A title can name the columns too; of equals, the line nearest to the data is the header.
      const bool later_equal = rank(candidate) == rank(best) && candidate.absent.empty() && i > best.lines_before &&
                               candidate.text != best.text && !line.starts_with('#');
      if (rank(candidate) > rank(best) || later_equal) best = std::move(candidate);
    }
    if (best.absent.empty() && i > best.lines_before + 10) break;
  }
  if (best.absent.empty()) check(best, lines);
  return best;
}

std::optional<double> unit_factor(const ColumnSpec& spec, std::string_view unit) {
  const std::string key = without(" ()[]", unit);
  if (key.empty() || spec.units.empty()) return 1;
  const auto known = std::ranges::find(spec.units, key, &Unit::name);
  return known == spec.units.end() ? std::nullopt : std::optional(known->factor);
}

}  // namespace terracast
