#pragma once

#include <string>
#include <utility>
#include <vector>

#include "terracast/report/plot.hpp"

namespace terracast::report {

struct Figure {
  std::string title;
  std::string caption{};
  std::vector<Plot> plots{};  ///< A figure without any is left out.
  bool wide = false;          ///< Each plot takes the page's width, as a long series needs.
};

struct TitledTable {
  std::string title;
  Table table;
  std::string caption{};
};

/// An entry of an index page.
struct Link {
  std::string title;
  std::string file;  ///< Beside the page.
  std::string text;
  std::string command;
};

/// What made the page.
struct Origin {
  std::string command{};
  std::string version{};
  std::vector<std::string> notices{};
  Table inputs{};
  Table settings{};
};

struct Page {
  std::string title;
  std::string answer{};                 ///< A sentence or two.
  std::vector<std::string> cautions{};  ///< What a reader must know before quoting the answer.
  std::vector<Figure> figures{};
  std::vector<TitledTable> tables{};
  std::vector<Link> links{};
  Origin origin{};
};

/// Whether a method's label marks a protocol that sees later or held-out observations.
[[nodiscard]] inline bool looks_ahead(std::string_view method) { return method.contains("(look-ahead)"); }
/// `ls-ar`, of `ls-ar[window=1460d]` or `ls-ar (look-ahead)`.
[[nodiscard]] inline std::string_view family_of(std::string_view method) {
  return method.substr(0, std::min(method.find('['), method.find(" (")));
}

/// One file that needs no network. Plots and tables are thinned to keep it under 15 MB, and say so where they are.
[[nodiscard]] std::string to_html(Page page);

}  // namespace terracast::report
