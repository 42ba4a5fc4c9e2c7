// The language server: one editor, over one pair of streams. It reads specs, never data, and runs nothing.
#pragma once

#include <functional>
#include <string_view>

namespace hint::lsp {

/// Answers the messages on a descriptor until the editor leaves. Returns whether it asked to shut down first.
bool serve(int input, const std::function<void(std::string_view)>& write);

}  // namespace hint::lsp
