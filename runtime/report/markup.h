// Tables in each export format. Whatever a cell holds stays text.
#pragma once

#include "runtime/report/tables.h"

namespace hint {

/// For HTML and SVG.
std::string escaped(std::string_view text);

std::string html_table(const Table& table);
std::string csv_table(const Table& table);
std::string markdown_table(const Table& table);
std::string latex_table(const Table& table);

}  // namespace hint
