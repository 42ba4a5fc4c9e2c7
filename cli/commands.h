// The commands, each defined in the file of its name. Each returns its exit status.
#pragma once

#include <string>
#include <vector>

namespace hint::cli {

constexpr int fine = 0;
/// The thing examined is faulty.
constexpr int faulty = 1;
/// The command could not do its job.
constexpr int failed = 2;

/// The flags of all commands; main.cpp says which command takes which.
struct Flags {
  std::string spec, model, file = "-";
  std::string data, out, cache, emit, system, encoding, format, from, to, scheme, sequence, executor,
      candidates, url, name, revision;
  std::vector<std::string> set, only, columns, labels, constraints, tasks, fields, files;
  double executor_timeout = 30;
  size_t nbest = 0, top = 5, show = 3, step = 0;
  bool json = false, strict = false, no_cache = false, marginals = false, text = false, cut = false,
       check = false;
};

int check(const Flags& flags);
int compile(const Flags& flags);
int run(const Flags& flags);
int train(const Flags& flags);
int plan(const Flags& flags);
int step(const Flags& flags);
int tag(const Flags& flags);
int eval(const Flags& flags);
int convert(const Flags& flags);
int audit(const Flags& flags);
int decode(const Flags& flags);
int explain(const Flags& flags);
int test(const Flags& flags);
int init(const Flags& flags);
int format(const Flags& flags);
int doc(const Flags& flags);
int lsp(const Flags& flags);
int add(const Flags& flags);
int fetch(const Flags& flags);

}  // namespace hint::cli
