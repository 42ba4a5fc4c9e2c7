#include "tools/manual/page.h"

#include <llvm/ADT/StringExtras.h>

#include "runtime/base/lists.h"
#include "runtime/base/match.h"
#include "runtime/base/wording.h"
#include "runtime/report/markup.h"
#include "tools/manual/markdown.h"

namespace hint::page {
namespace {

constexpr const char* signature = "<!-- Written by hint doc. -->\n";

constexpr const char* head = R"(<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
body { font: 15px/1.5 system-ui, sans-serif; max-width: 960px; margin: 2em auto; padding: 0 1em; color: #111; background: #fff }
h2 { border-top: 1px solid #ccc; margin-top: 1.6em; padding-top: .6em } nav a { margin-right: .6em }
pre { background: #f4f4f4; padding: .6em; white-space: pre-wrap; overflow-wrap: anywhere; max-height: 24em; overflow: auto }
summary { cursor: pointer; color: #555 } svg { max-width: 100%; font: 12px monospace }
td { padding: .1em .7em } thead td { font-weight: 600; background: #eee } .n { text-align: right }
</style>
)";

std::string escaped_lines(llvm::StringRef text) {
  std::vector<std::string> lines;
  for (const llvm::StringRef line : llvm::split(text, '\n')) lines.push_back(escaped(line));
  return join(lines, "\n");
}

std::string code_html(const std::string& code) { return "<pre>" + escaped_lines(code) + "</pre>\n"; }

std::string prose_html(const std::string& text) {
  std::string html;
  for (const llvm::StringRef paragraph : llvm::split(text, "\n\n")) {
    html += "<p>";
    bool is_code = true;
    for (const std::string& piece : split_at_code(paragraph))
      html += (is_code = !is_code) ? "<code>" + escaped(piece) + "</code>" : escaped(piece);
    html += "</p>\n";
  }
  return html;
}

std::string block_html(const Block& block) {
  return match(
      block,
      [](const Heading& heading) {
        return fmt::format("<h{0} id=\"{1}\">{1}</h{0}>\n", heading.level, escaped(heading.text));
      },
      [](const Prose& prose) { return prose_html(prose.text); },
      [](const Code& code) { return code_html(code.text); },
      [](const Figure& figure) {
        return fmt::format("<details><summary>{}</summary>\n{}{}{}</details>\n", escaped(figure.caption),
                           code_html(figure.legend), figure.svg,
                           figure.table.rows.empty() ? "" : html_table(figure.table));
      });
}

std::string block_markdown(const Block& block) {
  return match(
      block,
      [](const Heading& heading) {
        return std::string(heading.level, '#') + " " + markdown_prose(heading.text);
      },
      [](const Prose& prose) { return markdown_prose(prose.text); },
      [](const Code& code) { return markdown_code(code.text, "hint"); },
      [](const Figure& figure) {
        return fmt::format("<details><summary>{}</summary>\n\n{}\n\n{}\n</details>", escaped(figure.caption),
                           markdown_code(figure.legend, "text"),
                           figure.table.rows.empty() ? "" : markdown_table(figure.table));
      });
}

}  // namespace

std::string html(const Page& page) {
  std::string contents;
  for (const Block& block : page) {
    if (const auto* heading = std::get_if<Heading>(&block); heading != nullptr && heading->level == 2)
      contents += fmt::format("<a href=\"#{0}\">{0}</a>\n", escaped(heading->text));
  }
  std::vector<std::string> blocks = mapped(page, block_html);
  blocks[0] += "<nav>" + contents + "</nav>\n";
  return fmt::format("{}<title>{}</title>\n{}{}", head, escaped(std::get<Heading>(page[0]).text),
                     join(blocks, ""), signature);
}

std::string markdown(const Page& page) {
  return join(mapped(page, block_markdown), "\n\n") + "\n\n" + signature;
}

bool is_page(std::string_view text) {
  return llvm::StringRef(text).rtrim().endswith(llvm::StringRef(signature).rtrim());
}

}  // namespace hint::page
