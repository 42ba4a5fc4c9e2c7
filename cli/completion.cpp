#include "cli/completion.h"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <span>

#include "runtime/base/lists.h"
#include "runtime/base/wording.h"

namespace hint::cli {
namespace {

/// An option, or with no names a positional argument.
struct Argument {
  enum class Takes { nothing, text, choice, file, folder };
  std::vector<std::string> names;
  std::string help;
  Takes takes = Takes::nothing;
  /// With spaces between them.
  std::string choices;
  bool repeats = false;
};
using Takes = Argument::Takes;

struct Command {
  std::string name, help;
  std::vector<Argument> arguments;
};

/// What an option takes shows in its help: `DIR`, `FILE`, or for a choice `TEXT:{a,b}`.
Argument argument_of(const CLI::Option* option) {
  Argument argument{.help = option->get_description(), .repeats = option->get_expected_max() > 1};
  for (const std::string& name : option->get_snames()) argument.names.push_back("-" + name);
  for (const std::string& name : option->get_lnames()) argument.names.push_back("--" + name);
  const std::string type = option->get_type_name();
  argument.choices = llvm::StringRef(type).split('{').second.split('}').first;
  std::ranges::replace(argument.choices, ',', ' ');
  const bool is_file = argument.names.empty() || contains(std::array{"FILE", "MODEL", "COMMAND"}, type);
  argument.takes = option->get_items_expected_max() == 0 ? Takes::nothing
                   : !argument.choices.empty()           ? Takes::choice
                   : type == "DIR"                       ? Takes::folder
                   : is_file                             ? Takes::file
                                                         : Takes::text;
  return argument;
}

/// The first is `hint` itself, which has no name and takes the name of another.
std::vector<Command> commands_of(const CLI::App& app) {
  std::vector<Command> commands{{"", "", mapped(app.get_options(), argument_of)}};
  for (const CLI::App* sub : app.get_subcommands({})) {
    std::vector<const CLI::Option*> options = sub->get_options();
    for (const CLI::Option* shared : app.get_options()) {
      if (shared != app.get_help_ptr() && shared != app.get_version_ptr()) options.push_back(shared);
    }
    commands.push_back({sub->get_name(), sub->get_description(), mapped(options, argument_of)});
  }
  return commands;
}

std::string names_of(const std::vector<Command>& commands, const char* separator) {
  return join(mapped(std::span(commands).subspan(1), [](const Command& command) { return command.name; }),
              separator);
}

/// With a backslash before each of the marks.
std::string escaping(const std::string& text, std::string_view marks) {
  std::string result;
  for (const char c : text) result += contains(marks, c) ? std::string{'\\', c} : std::string{c};
  return result;
}

std::string bash_action(const Argument& argument) {
  if (argument.takes == Takes::choice) return fmt::format("words='{}'", argument.choices);
  if (argument.takes == Takes::text) return ":";
  return argument.takes == Takes::file ? "compopt -o default" : "compopt -o dirnames";
}

std::string bash_script(const std::vector<Command>& commands) {
  std::string values, options, positions = fmt::format("    :*) words='{}' ;;\n", names_of(commands, " "));
  for (const auto& [command, help, arguments] : commands) {
    std::vector<std::string> names;
    std::string positional = ":";
    for (const Argument& argument : arguments) {
      append(names, argument.names);
      if (argument.names.empty()) positional = bash_action(argument);
      if (argument.names.empty() || argument.takes == Takes::nothing) continue;
      values += fmt::format("    {}:{}:*) {} ;;\n", command, join(argument.names, ":* | " + command + ":"),
                            bash_action(argument));
    }
    options += fmt::format("    {}:*:-*) words='{}' ;;\n", command, join(names, " "));
    if (!command.empty()) positions += fmt::format("    {}:*) {} ;;\n", command, positional);
  }
  return fmt::format(R"sh(_hint() {{
  local current=$2 previous=$3 command='' words='' word
  # Bash splits --option=value at the sign.
  [[ $previous == = ]] && previous=${{COMP_WORDS[COMP_CWORD - 2]}}
  for word in "${{COMP_WORDS[@]:1:COMP_CWORD-1}}"; do
    case $word in {}) command=$word && break ;; esac
  done
  case $command:${{previous//:/}}:$current in
{}{}{}  esac
  COMPREPLY=()
  for word in $words; do
    if [[ $word == "$current"* ]]; then COMPREPLY+=("$word"); fi
  done
}}
complete -F _hint hint
)sh",
                     names_of(commands, " | "), values, options, positions);
}

std::string zsh_quoted(const std::string& text) { return "\"" + escaping(text, "\\\"$`") + "\""; }

std::string zsh_arguments(const Command& command) {
  std::string text;
  for (const Argument& argument : command.arguments) {
    const std::string action = argument.takes == Takes::nothing  ? ""
                               : argument.takes == Takes::choice ? ":value:(" + argument.choices + ")"
                               : argument.takes == Takes::folder ? ":folder:_files -/"
                               : argument.takes == Takes::file   ? ":file:_files"
                                                                 : ":value: ";
    if (argument.names.empty()) text += " \\\n      " + zsh_quoted((argument.repeats ? "*" : "") + action);
    for (const std::string& name : argument.names) {
      const char* joint = action.empty() ? "" : name.starts_with("--") ? "=" : "+";
      text += " \\\n      " +
              zsh_quoted(fmt::format("*{}{}[{}]{}", name, joint, escaping(argument.help, "[]\\"), action));
    }
  }
  return text;
}

std::string zsh_script(const std::vector<Command>& commands) {
  std::string list, cases;
  for (const Command& command : std::span(commands).subspan(1)) {
    list += "    " + zsh_quoted(command.name + ":" + command.help) + "\n";
    cases += fmt::format("    {}) _arguments{} ;;\n", command.name, zsh_arguments(command));
  }
  return fmt::format(R"sh(#compdef hint
_hint() {{
  local curcontext=$curcontext state state_descr line
  local -A opt_args
  local -a summaries=(
{}  )
  _arguments -C{} \
      ':command:{{_describe command summaries}}' '*::argument:->argument' && return
  [[ $state == argument ]] || return
  case $words[1] in
{}  esac
}}
# The first is for a file in $fpath, and the second for one that is sourced.
if [[ $funcstack[1] == _hint ]]; then _hint "$@"; else compdef _hint hint; fi
)sh",
                     list, zsh_arguments(commands[0]), cases);
}

std::string fish_action(const Argument& argument) {
  if (argument.takes == Takes::choice) return fmt::format(" -f -a '{}'", argument.choices);
  if (argument.takes == Takes::folder) return " -f -a '(__fish_complete_directories)'";
  return argument.takes == Takes::file ? " -F" : " -f";
}

std::string fish_script(const std::vector<Command>& commands) {
  std::string text = fmt::format(R"sh(function __hint_command_is
    set -l command (string match --regex -- '^(?:{})$' (commandline -opc)[2..]) ''
    test "$command[1]" = "$argv[1]"
end
complete -c hint -f
)sh",
                                 names_of(commands, "|"));
  const auto add = [&](const std::string& command, const std::string& what, const std::string& help) {
    text += fmt::format("complete -c hint -n '__hint_command_is {}'{} -d '{}'\n", command, what,
                        escaping(help, "\\'"));
  };
  for (const auto& [command, help, arguments] : commands) {
    if (!command.empty()) add("", " -a " + command, help);
    for (const Argument& argument : arguments) {
      std::string what;
      for (const std::string& name : argument.names)
        what += name.starts_with("--") ? " -l " + name.substr(2) : " -s " + name.substr(1);
      if (argument.takes != Takes::nothing) what += (what.empty() ? "" : " -r") + fish_action(argument);
      add(command, what, argument.help);
    }
  }
  return text;
}

const std::map<std::string, std::string (*)(const std::vector<Command>&)> shells{
    {"bash", bash_script}, {"fish", fish_script}, {"zsh", zsh_script}};

}  // namespace

std::vector<std::string> shell_names() {
  return mapped(shells, [](const auto& shell) { return shell.first; });
}

std::string completion_script(const CLI::App& app, const std::string& shell) {
  return shells.at(shell)(commands_of(app));
}

}  // namespace hint::cli
