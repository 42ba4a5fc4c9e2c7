// hint eval: conlleval's figures for a file whose last two columns are gold and predicted.
#include "cli/commands.h"
#include "cli/json.h"
#include "cli/terminal.h"
#include "runtime/data/column_reader.h"
#include "runtime/evaluation/tally.h"

namespace hint::cli {
namespace {

Json to_json(const Agreement& counts) {
  return {{"f1", counts.f1()},   {"precision", counts.precision()}, {"recall", counts.recall()},
          {"gold", counts.gold}, {"predicted", counts.predicted},   {"correct", counts.correct}};
}

}  // namespace

int eval(const Flags& flags) {
  ColumnReader reader(LineReader(flags.file, flags.encoding),
                      {{"gold", "predicted"}, ColumnLayout::Fit::last});
  Tally tally{flags.strict ? Tally::Units::well_formed_spans : Tally::Units::spans};
  while (const auto batch = reader.next())
    tally.add(batch->column("gold"), batch->column("predicted"), batch->sequences);
  if (tally.sequences == 0) fail_no_sentences(reader.name());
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
