// What an attribute's functions and tables make of a token's text.
#pragma once

#include "runtime/data/lexicon.h"
#include "runtime/program/text_functions.h"

namespace hint {

/// A last call that looks up a vector is left out, so the result is that vector's key. The lexicons must
/// outlive it.
class AttributeValues {
 public:
  AttributeValues(const Attribute& attribute, const Lexicons& lexicons = {});

  /// The text is in NFC. Valid until the next call.
  const std::vector<std::string>& operator()(std::string_view text);

 private:
  struct Call {
    const TextFunction* function = nullptr;
    size_t argument = 0;
    const Lexicon* table = nullptr;
  };

  void apply(const Call& call, std::string_view text);

  std::vector<Call> calls_;
  std::vector<std::string> values_, before_;
};

}  // namespace hint
