// The formats of files of examples. Each gives the fields that it names, in that order.
#pragma once

#include "runtime/data/examples.h"

namespace hint {

/// An example a line, with at least the cells that `columns` names; those come first. The separator 0 is a
/// tab if the first row has one, or else a comma or a semicolon. A first row that has all the columns' names
/// is a header, and gives their order.
ExampleFormat table_format(std::vector<std::string> columns, bool header, char separator);

/// An example for each element called `element`. Each of `sources` is one of its attributes or children.
ExampleFormat xml_format(std::string element, std::vector<std::string> sources);

/// Blocks of `key:value` lines between blank lines.
ExampleFormat block_format(std::vector<std::string> keys);

/// Blocks with two rows of tab-separated segments, each after a name, in which `-` is a gap. The fields are
/// the two sequences, and the links between them as in `0-0 2-1`.
ExampleFormat aligned_rows_format();

/// CoNLL-U. The fields are the words, lemmas, universal tags and other tags of a sentence, and its tree: each
/// `head-dependent`, and the root on its own, from 0. Sentences of more than `longest` words are left out.
ExampleFormat tree_format(size_t longest);

}  // namespace hint
