// hint eval: conlleval's figures for a file whose last two columns are gold and predicted.
#include "cli/commands.h"
#include "cli/input.h"
#include "cli/json.h"
#include "cli/terminal.h"
#include "runtime/evaluation/tally.h"

namespace hint::cli {
namespace {

Json to_json(const Agreement& counts) {
  return {{"f1", counts.f1()},   {"precision", counts.precision()}, {"recall", counts.recall()},
          {"gold", counts.gold}, {"predicted", counts.predicted},   {"correct", counts.correct}};
}

}  // namespace

int eval(const Flags& flags) {
  ReadOptions options = read_options(file_options(flags), {"gold", "predicted"});
  check_columns(columns_of(options), {"gold", "predicted"}, "eval");
  options.fit = flags.columns.empty() ? ColumnLayout::Fit::last : ColumnLayout::Fit::exact;
  options.whole_documents = false;
  Tally tally{flags.strict ? Tally::Units::well_formed_spans : Tally::Units::spans};
  read_files({flags.file}, options)([&](const Corpus& batch) {
    tally.add(batch.column("gold"), batch.column("predicted"), batch.sequences);
    return true;
  });
  Json json = to_json(tally.all);
  json.update({{"accuracy", tally.accuracy()},
               {"sequences", tally.sequences},
               {"tokens", tally.tokens},
               {"labels", Json::object()}});
  for (const auto& [label, counts] : tally.by_label) json["labels"][label] = to_json(counts);
  write_out(flags.json ? json_line(json) : to_text(tally));
  return fine;
}

}  // namespace hint::cli
