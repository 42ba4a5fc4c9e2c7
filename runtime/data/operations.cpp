#include "runtime/data/operations.h"

#include <algorithm>

#include "runtime/base/lists.h"
#include "runtime/base/random.h"

namespace hint {

Dataset transformed(Dataset data, std::function<Corpus(const Corpus&)> change) {
  return [data = std::move(data), change = std::move(change)](const BatchSink& sink) {
    return data([&](const Corpus& batch) {
      const Corpus changed = change(batch);
      return changed.sequences.empty() || sink(changed);
    });
  };
}

Dataset at_positions(Dataset data, std::function<bool(size_t)> wanted) {
  return [data = std::move(data), wanted = std::move(wanted)](const BatchSink& sink) {
    size_t position = 0;
    return transformed(data, [&](const Corpus& batch) {
      std::vector<size_t> chosen;
      for (size_t s = 0; s < batch.sequences.size(); ++s) {
        if (wanted(position++)) chosen.push_back(s);
      }
      return batch.select(chosen);
    })(sink);
  };
}

Dataset take(Dataset data, size_t count) {
  return [data = std::move(data), count](const BatchSink& sink) {
    size_t left = count;
    bool going = true;
    data([&](const Corpus& batch) {
      const size_t now = std::min(left, batch.sequences.size());
      left -= now;
      if (now > 0) going = sink(batch.slice(0, now));
      return going && left > 0;
    });
    return going;
  };
}

Dataset drop(Dataset data, size_t count) {
  return at_positions(std::move(data), [count](size_t position) { return position >= count; });
}

Dataset sample(Dataset data, size_t count, uint64_t seed) {
  return [data = std::move(data), count, seed](const BatchSink& sink) {
    // Each position draws a different ticket, and the lowest tickets win.
    const auto ticket = [salt = Random(seed).bits()](size_t position) {
      return scramble(salt + scramble(position));
    };
    std::vector<uint64_t> tickets(count_sequences(data));
    if (count >= tickets.size()) return data(sink);
    for (size_t position = 0; position < tickets.size(); ++position) tickets[position] = ticket(position);
    std::ranges::nth_element(tickets, tickets.begin() + static_cast<ptrdiff_t>(count));
    return at_positions(data, [&](size_t position) { return ticket(position) < tickets[count]; })(sink);
  };
}

Dataset fold(Dataset data, size_t index, size_t folds, bool others) {
  return [data = std::move(data), index, folds, others](const BatchSink& sink) {
    const size_t size = count_sequences(data);
    return at_positions(data,
                        [&](size_t position) { return (position * folds / size == index) != others; })(sink);
  };
}

Dataset concatenate(std::vector<Dataset> parts, std::vector<std::string> columns) {
  const auto trim = [columns = std::move(columns)](Corpus batch) {
    std::erase_if(batch.columns, [&](const Column& column) { return !contains(columns, column.name); });
    return batch;
  };
  return [parts = std::move(parts), trim](const BatchSink& sink) {
    return std::ranges::all_of(parts, [&](const Dataset& part) { return transformed(part, trim)(sink); });
  };
}

Dataset weighted(Dataset data, float factor) {
  return transformed(std::move(data), [factor](Corpus batch) {
    for (Sequence& sequence : batch.sequences) sequence.weight *= factor;
    return batch;
  });
}

Dataset shuffle_tokens(Dataset data, std::vector<Task> tasks, uint64_t seed) {
  return [data = std::move(data), tasks = std::move(tasks), seed](const BatchSink& sink) {
    Random random(seed);
    return transformed(data, [&](const Corpus& batch) {
      Corpus mixed = batch;
      for (const Sequence& sequence : batch.sequences) {
        const std::vector<size_t> order = random.permutation(sequence.size());
        for (size_t c = 0; c < batch.columns.size(); ++c) {
          for (size_t t = 0; t < order.size(); ++t)
            mixed.columns[c].values[sequence.begin + t] = batch.columns[c].values[sequence.begin + order[t]];
        }
      }
      clean_labels(mixed, tasks, [](const Sequence&, size_t) { return Place(); });
      return mixed;
    })(sink);
  };
}

Dataset relabel(Dataset data, Task from, Task to, std::map<std::string, std::string, std::less<>> names) {
  return transformed(std::move(data), [from = std::move(from), to = std::move(to),
                                       names = std::move(names)](Corpus batch) {
    const bool spans = from.kind == TaskKind::spans;
    Column column = rewritten(batch.column(from.name), [&](std::string_view value) {
      if (is_partial(value)) fail("partial-gold", {}, "relabel cannot rename partial labels");
      auto renamed = names.find(spans ? span_type(value) : value);
      if (renamed == names.end()) renamed = names.find("_");
      if (renamed == names.end() || (spans && value == "O")) return std::string(value);
      return !spans ? renamed->second : renamed->second.empty() ? "O" : span_tag(value[0], renamed->second);
    });
    std::erase_if(batch.columns, [&](const Column& old) { return old.name == from.name; });
    column.name = to.name;
    batch.set(std::move(column));
    clean_labels(batch, {to}, [](const Sequence&, size_t) { return Place(); });
    return batch;
  });
}

}  // namespace hint
