#include "terracast/report/page.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "assets.hpp"
#include "plot_json.hpp"
#include "thinning.hpp"

namespace terracast::report {
namespace {

constexpr std::size_t most_rows = 400;
constexpr std::size_t most_cells = 12'000;

std::string escaped(std::string_view text) {
  std::string safe;
  for (const char c : text) {
    if (std::string_view("<>&\"'").contains(c)) {
      safe += fmt::format("&#{};", static_cast<int>(c));
    } else {
      safe += static_cast<unsigned char>(c) < ' ' ? ' ' : c;
    }
  }
  return safe;
}

/// An element around text; nothing if there is no text.
std::string element(std::string_view tag, std::string_view text, std::string_view kind = "") {
  if (text.empty()) return "";
  return fmt::format("<{0}{1}>{2}</{0}>\n", tag, kind.empty() ? "" : fmt::format(" class=\"{}\"", kind), escaped(text));
}

std::string cell_of(const Column& column, std::size_t row, bool dates_only) {
  if (const auto* texts = std::get_if<Texts>(&column.cells)) return (*texts)[row];
  if (const auto* times = std::get_if<Times>(&column.cells)) {
    if ((*times)[row] == no_time) return "";
    return dates_only ? format_date((*times)[row]) : format_timestamp((*times)[row]);
  }
  const double value = std::get<Numbers>(column.cells)[row];
  if (std::isnan(value)) return column.empty_text;
  if (column.decimals) return fmt::format("{:.{}f}", value, *column.decimals);
  const bool is_short = fmt::to_string(value).size() <= 11;  // As read from a file, or a count.
  return is_short ? fmt::to_string(value) : fmt::format("{:.5g}", value);
}

std::string html_of(const Table& table) {
  if (table.rows() == 0) return "";
  const auto side = [](const Column& column) {
    return std::holds_alternative<Numbers>(column.cells) ? "" : " class=t";
  };
  std::string html = "<div class=\"table\" tabindex=\"0\"><table>\n<thead><tr>";
  for (const Column& column : table.columns) html += fmt::format("<th{}>{}", side(column), escaped(column.name));
  html += "</thead>\n";
  const std::size_t rows = std::min({table.rows(), most_rows, most_cells / table.columns.size() + 1});
  const bool dates_only = std::ranges::all_of(table.columns, [](const Column& column) {
    const auto* times = std::get_if<Times>(&column.cells);
    return times == nullptr ||
           std::ranges::all_of(*times, [](Time time) { return time == no_time || is_midnight(time); });
  });
  for (std::size_t row = 0; row < rows; ++row) {
    std::string cells;
    for (const Column& column : table.columns) {
      cells += fmt::format("<td{}>{}", side(column), escaped(cell_of(column, row, dates_only)));
    }
    html += fmt::format("<tr{}>{}\n", looks_ahead(cells) ? " class=\"look-ahead\"" : "", cells);
  }
  html += "</table></div>\n";
  if (rows < table.rows()) html += element("p", fmt::format("The first {} of {} rows.", rows, table.rows()), "note");
  return html;
}

std::string html_of(const Figure& figure) {
  std::string html = "<section>\n" + element("h2", figure.title) + element("p", figure.caption, "caption");
  Texts views;
  for (const Plot& plot : figure.plots) views.push_back(plot.view);
  if (views.levels().size() > 1) {
    html += "<label>Show <select>";
    for (const std::string& view : views.levels()) html += fmt::format("<option>{}</option>", escaped(view));
    html += "</select></label>\n";
  }
  html += fmt::format("<div class=\"plots{}\">\n", figure.wide ? " wide" : "");
  for (std::size_t i = 0; i < figure.plots.size(); ++i) {
    html += fmt::format(
        "<figure data-view=\"{}\"{}><div class=\"plot\" role=\"group\" aria-label=\"{}\"></div><figcaption>"
        "<span>{}</span><button value=\"svg\">SVG</button><button value=\"png\">PNG</button></figcaption></figure>\n",
        views.code(i), views.code(i) > 0 ? " hidden" : "", escaped(figure.plots[i].title),
        escaped(figure.plots[i].note));
  }
  return html + "</div></section>\n";
}

std::string html_of(const Origin& origin, bool has_maps) {
  std::string html = "<section>\n<h2>Data problems and notices</h2>\n<ul class=\"notices\">\n";
  for (const std::string& notice : origin.notices | std::views::take(most_rows)) html += element("li", notice);
  if (origin.notices.empty()) html += element("li", "None.");
  if (origin.notices.size() > most_rows) {
    html += element("li", fmt::format("And {} more.", origin.notices.size() - most_rows));
  }
  html += "</ul></section>\n<section>\n<h2>How this was made</h2>\n" + element("pre", origin.command);
  html += html_of(origin.inputs) + "<details><summary>All settings</summary>" + html_of(origin.settings) + "</details>";
  const std::string credits = fmt::format("terracast {}. Plots by plotly.js (MIT licence).{}", origin.version,
                                          has_maps ? " Coastlines from Natural Earth." : "");
  return html + element("p", credits, "note") + "</section>\n";
}

}  // namespace

std::string to_html(Page page) {
  std::erase_if(page.figures, [](const Figure& figure) { return figure.plots.empty(); });
  thin(page.figures);
  std::string html = fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data: blob:">
<title>{0}</title>
<style>{1}</style>
</head>
<body><main>
<h1>{0}</h1>
)",
                                 escaped(page.title), page_css());
  html += element("p", page.answer, "answer");
  for (const std::string& caution : page.cautions) html += element("p", caution, "caution");
  for (const Link& link : page.links) {
    html += fmt::format("<section><h2><a href=\"./{}\">{}</a></h2>\n{}{}</section>\n", escaped(link.file),
                        escaped(link.title), element("p", link.text), element("pre", link.command));
  }
  bool has_maps = false;
  for (const Figure& figure : page.figures) {
    html += html_of(figure);
    has_maps = has_maps || std::ranges::any_of(figure.plots, [](const Plot& plot) { return plot.map.has_value(); });
  }
  for (const auto& [title, table, caption] : page.tables) {
    if (table.rows() == 0) continue;
    html += "<section>\n" + element("h2", title) + element("p", caption, "caption") + html_of(table) + "</section>\n";
  }
  if (!page.origin.command.empty()) html += html_of(page.origin, has_maps);
  html += "</main>\n";
  if (!page.figures.empty()) {
    html += fmt::format(
        "<script type=\"application/json\" id=\"data\">{}</script>\n<script>{}</script>\n<script>{}</script>\n",
        plots_as_json(page.figures), plotly_js(), page_js());
  }
  return html + "</body>\n</html>\n";
}

}  // namespace terracast::report
