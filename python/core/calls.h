// Calls into the runtime without the GIL, and brings its diagnostics back as exceptions and warnings.
#pragma once

#include "python/core/module.h"

namespace hint::python {

/// Makes a `hint.Error` the current exception.
void set_error(const std::vector<Diagnostic>& diagnostics);
void warn(const std::vector<Diagnostic>& diagnostics);

using Work = std::function<void(const Observer&)>;

/// `threads` is 0 for all cores.
void unlocked(size_t threads, const Work& work);

/// For long work. The caller's thread waits for signals, and after a Ctrl-C the work ends at its next report
/// of progress.
void interruptible(size_t threads, const Work& work);

}  // namespace hint::python
