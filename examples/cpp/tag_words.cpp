// tag_words MODEL WORD...: tags one sentence with a saved model.
#include <iostream>

#include "runtime/model/model_file.h"
#include "runtime/model/tagger.h"

int main(int argc, char** argv) {
  if (argc < 3) {
    std::cerr << "usage: tag_words MODEL WORD...\n";
    return 2;
  }
  try {
    const hint::Model model = hint::load_model(argv[1]);
    hint::Tagger tagger(model);  // One for each thread. It gets faster as it sees more text.
    hint::Corpus sentence = hint::make_sequence({{"word", {argv + 2, argv + argc}}});
    tagger.tag(sentence);
    for (size_t t = 0; t < sentence.tokens(); ++t)
      std::cout << sentence.words().text(t) << ' ' << sentence.columns.back().text(t) << '\n';
  } catch (const hint::Error& error) {
    std::cerr << error.diagnostic().place.file << ": " << error.what() << '\n';
    return 2;
  }
}
