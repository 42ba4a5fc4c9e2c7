// A spec's comments and code as Markdown, in which they stay text: no link, image or tag takes effect.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace hint {

/// A comment's pieces, of which every second one stood between backticks.
std::vector<std::string> split_at_code(std::string_view comment);

std::string markdown_prose(std::string_view comment);
std::string markdown_code(std::string_view code, std::string_view language);

}  // namespace hint
