// The first files of a new project.
#pragma once

#include "tools/starter/survey.h"

namespace hint {

/// A spec that scores a tagger for the surveyed file, and trains one on all of it as the system `tagger`.
/// `path` is the file as the spec should name it.
std::string starter_spec(const Survey& survey, const std::string& path);

/// A few made-up sentences with inline tags, for a project that has no data yet.
std::string_view sample_corpus();

}  // namespace hint
