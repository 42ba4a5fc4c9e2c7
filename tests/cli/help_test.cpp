// --help, and completion in real shells.
#include <regex>

#include "tests/support/workspace.h"

namespace hint::testing {
namespace {

using Words = std::vector<std::string>;

Words matches(const std::string& text, const char* pattern) {
  const std::regex regex(pattern);
  return {std::sregex_token_iterator(text.begin(), text.end(), regex, 1), {}};
}

class Help : public Workspace {
 protected:
  Words commands() const {
    const std::string help = output("hint --help");
    const size_t begin = help.find("Subcommands:");
    Words names = matches(help.substr(begin, help.find("Example:") - begin), "\n  (\\w+)");
    EXPECT_GE(names.size(), 18);
    return names;
  }

  /// What the screen shows after each line is typed into an interactive shell and Tab is pressed.
  void expect_completions(const std::string& shell, const std::string& setup) const {
    output("mkdir folder; touch 'my spec.hint' fodder");
    write("keys.zsh", R"sh(zmodload zsh/zpty
zpty shell "TERM=dumb HOME=$PWD HISTFILE= $1"
zpty -w shell "$2"'; hint() { local IFS="|"; echo "<$*>" >> typed; }; echo rea"dy"'
zpty -r shell screen '*ready*'
for line in "${@:3}"; do zpty -w shell "$line"; done
zpty -w shell 'echo fini"shed"'
zpty -r shell screen '*finished*'
zpty -d shell
)sh");
    output("timeout 60 zsh -f keys.zsh '" + shell + "' '" + setup +
           R"(' $'hint conv\t' $'hint -j 2 run my\t--no-c\t' $'hint compile a --emit au\t' )"
           R"($'hint tag --format=rec\t' $'hint run --data fo\tx' $'hint completion z\t')");
    EXPECT_THAT(lines_of(read("typed")),
                ElementsAre("<convert>", "<-j|2|run|my spec.hint|--no-cache>", "<compile|a|--emit|automata>",
                            "<tag|--format=records>", "<run|--data|folder/x>", "<completion|zsh>"));
  }
};

TEST_F(Help, EveryCommandHasAnExampleThatItAccepts) {
  for (const std::string& command : commands()) {
    const Words example = matches(output("hint " + command + " --help"), "Example:\n  (hint .*)");
    ASSERT_EQ(example.size(), 1) << command;
    EXPECT_THAT(example[0], ::testing::StartsWith("hint " + command));
    // Its files are not here, but the command line must get past the parser.
    EXPECT_THAT(run("mkdir -p a/b; cd a/b; " + example[0]).err, Not(HasSubstr("--help"))) << example[0];
  }
  EXPECT_THAT(run("hint run a.hint --no-such-flag").err, HasSubstr("--help"));
}

TEST_F(Help, BashAndFishOfferEveryCommandAndOption) {
  output("hint completion bash > hint.bash; hint completion fish > hint.fish");
  for (const std::string& command : commands()) {
    const Words bash = lines_of(output("source hint.bash; COMP_WORDS=(hint " + command +
                                       " --); COMP_CWORD=2; _hint hint -- " + command +
                                       R"(; printf '%s\n' "${COMPREPLY[@]}")"));
    const Words fish = lines_of(
        output("HOME=$PWD fish -Nc 'source hint.fish; complete -C \"hint " + command + " --\"' | cut -f 1"));
    Words options = matches(output("hint " + command + " --help"), "\n  (?:-\\w,)?(--[\\w-]+)");
    options.emplace_back("--jobs");
    EXPECT_THAT(bash, ::testing::UnorderedElementsAreArray(options));
    EXPECT_THAT(fish, ::testing::UnorderedElementsAreArray(options));
  }
}

TEST_F(Help, TabCompletesInBash) { expect_completions("bash --norc -i", "source <(hint completion bash)"); }

TEST_F(Help, TabCompletesInZsh) {
  expect_completions("zsh -fi",
                     "hint completion zsh > _hint; fpath+=($PWD); autoload compinit; compinit -u -D");
}

TEST_F(Help, FishCompletesCommandsChoicesAndFiles) {
  EXPECT_EQ(output(R"(touch spec.hint; HOME=$PWD fish -Nc 'hint completion fish | source
for line in conv "compile a --emit au" "run sp" "completion z"; complete -C "hint $line"; end' | cut -f 1)"),
            "convert\nautomata\nspec.hint\nzsh\n");
}

}  // namespace
}  // namespace hint::testing
