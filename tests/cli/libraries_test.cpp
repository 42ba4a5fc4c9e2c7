// hint add and hint fetch, on git repositories in the test's own folder.
#include "compiler/libraries/git.h"
#include "runtime/base/diagnostic.h"
#include "tests/support/workspace.h"

namespace hint::testing {
namespace {

using ::testing::AllOf;

class Sharing : public Workspace {
 protected:
  Sharing() {
    write("setup", R"(export HOME=$PWD GIT_CONFIG_NOSYSTEM=1 XDG_CONFIG_HOME=$PWD
commit() { git -C "$1" add -A && git -C "$1" commit -qm change; }
)");
    write(".gitconfig", "[user]\nname = test\nemail = test\n[init]\ndefaultBranch = main\n");
    write("rules/rules.hint",
          "import \"more/edges.hint\"\nlexicon ports = file(\"more/ports.txt\")\n"
          "constraint docked(type): inside ports implies type\n");
    write("rules/more/edges.hint", "let edge = first or last\n");
    write("rules/more/ports.txt", "Lima\nOslo\n");
    write("project/a.hint",
          "import \"rules\" as r\nimport \"rules/more/edges.hint\"\ntask e: spans\n"
          "reject r.docked(e.LOC) { word: \"Lima\", e: \"O\" }\naccept edge { word: \"a b\" }\n");
    output(in(".", "git init -q rules; git init -q project; commit rules; git -C rules tag v1"));
  }

  static std::string in(const std::string& folder, const std::string& command) {
    return "source setup; cd " + folder + "; " + command;
  }
  Json pin() const { return Json::parse(read("project/hint.json"))["libraries"]["rules"]; }
  void add(const std::string& flags = "") const { output(in("project", "hint add ../rules " + flags)); }

  /// Puts in front of git a script that logs its arguments and turns any URL into the local repository.
  void mock_git() const {
    write("bin/git", R"(#!/bin/bash
echo "$*" >> "$HOME/git.log"
PATH=${PATH#*:} exec git "${@/#*:\/\/*/$HOME/rules}"
)");
    output("chmod +x bin/git; touch git.log");
    write("setup", read("setup") + "PATH=$PWD/bin:$PATH\n");
  }

  const std::string held = "2 examples: 2 held, 0 did not\n";
};

TEST_F(Sharing, AnAddedLibraryIsPinnedAndImportedByNameWithoutGit) {
  EXPECT_THAT(refusal("hint test project/a.hint"), HasSubstr("hint add GIT_URL"));
  add();
  EXPECT_EQ(pin()["commit"].get<std::string>() + "\n", output(in("rules", "git rev-parse HEAD")));
  EXPECT_EQ(pin()["url"], "../rules");
  mock_git();
  EXPECT_EQ(
      output(
          in(".",
             "rm -rf rules; mkdir project/sub; mv project/a.hint project/sub; hint test project/sub/a.hint")),
      held);
  EXPECT_THAT(output(in("project/sub", "hint doc rules; hint fetch")),
              AllOf(HasSubstr("## docked"), HasSubstr("in place")));
  EXPECT_EQ(read("git.log"), "");
}

TEST_F(Sharing, AColleagueFetchesTheSameBytesAfterTheTagHasMoved) {
  write("rules/.gitattributes", "* text eol=crlf\n");
  output(in(".", "commit rules 2>/dev/null; git -C rules tag -f v1; git config --global core.autocrlf true"));
  add("--rev v1");
  output(in("rules", "echo Accra > more/ports.txt; git commit -qa --amend -m again; git tag -f v1"));
  output("mkdir colleague; cp project/{a.hint,hint.json} colleague");
  EXPECT_THAT(refusal(in("colleague", "hint test a.hint")),
              AllOf(HasSubstr("a.hint:1:8"), HasSubstr("`hint fetch`")));
  EXPECT_THAT(output(in("colleague", "hint fetch; hint test a.hint")), HasSubstr(held));
  EXPECT_EQ(read("colleague/hint_libraries/rules/more/ports.txt"), "Lima\nOslo\n");
}

TEST_F(Sharing, CommittedLibrariesSurviveACheckoutThatConvertsLineEnds) {
  add();
  output(in(".", "commit project; rm -rf rules; git clone -qc core.autocrlf=true project colleague"));
  EXPECT_THAT(read("colleague/hint.json"), HasSubstr("\r\n"));
  EXPECT_EQ(output("hint test colleague/a.hint"), held);
}

TEST_F(Sharing, AnAlteredLibraryIsRefusedAndRestoredWithoutLosingTheChange) {
  add();
  for (const char* change : {"ln -sf ../../../../rules/more/ports.txt ports.txt", "touch extra.hint",
                             "rm edges.hint", "echo Mine >> ports.txt"}) {
    output(in("project/hint_libraries/rules/more", change));
    EXPECT_THAT(refusal("hint test project/a.hint"), HasSubstr("`hint fetch` in project")) << change;
    EXPECT_THAT(output(in("project", "hint fetch; hint test a.hint")), HasSubstr(held));
  }
  EXPECT_THAT(output("grep -r Mine project/hint_libraries"), HasSubstr(".replaced-"));
}

TEST_F(Sharing, AddingAgainMovesThePin) {
  add();
  const Json first = pin();
  output(in(".", "echo Accra >> rules/more/ports.txt; commit rules; git clone -q rules other/rules"));
  add();
  EXPECT_NE(pin()["sha256"], first["sha256"]);
  add("--rev v1");
  EXPECT_EQ(pin(), first);
  EXPECT_EQ(output("ls -A project/hint_libraries"), ".gitattributes\n.gitignore\nrules\n");
  EXPECT_THAT(refusal(in("project", "hint add ../other/rules")), HasSubstr("--name"));
  EXPECT_THAT(refusal(in("project", "hint add ../rules --rev v2")), HasSubstr("no branch, tag or commit v2"));
  EXPECT_THAT(refusal(in("project", "hint add ../nowhere")), HasSubstr("git cannot fetch"));
  EXPECT_EQ(pin(), first);
}

TEST_F(Sharing, NothingLeadsOutOfALibrarysFolder) {
  write("project/private.hint", "");
  write("rules/nosy.hint", "import \"../../private.hint\"\n");
  output(in(".", "ln -s ../../private.hint rules/link.hint; commit rules"));
  EXPECT_THAT(run(in("project", "hint add ../rules")).err, HasSubstr("left out: link.hint"));
  const auto importing = [&](const std::string& path) {
    write("project/b.hint", "import \"" + path + "\"\n");
    return refusal("hint test project/b.hint");
  };
  EXPECT_THAT(importing("rules/nosy.hint"), HasSubstr("only inside its own folder"));
  EXPECT_THAT(importing("rules/link.hint"), HasSubstr("has no link.hint"));
  EXPECT_THAT(importing("rules/../../private.hint"), HasSubstr("has no ../../private.hint"));
  for (const std::string name : {"../up", "std", ".git", "a/b"})
    EXPECT_THAT(refusal(in("project", "hint add ../rules --name " + name)),
                HasSubstr("cannot name a library"));
  EXPECT_THAT(refusal(in("project", "rm -r hint_libraries; ln -s .. hint_libraries; hint fetch")),
              HasSubstr("is a link"));
}

TEST_F(Sharing, ALibraryImportsAnotherThroughTheProjectsManifest) {
  write("upper/upper.hint", "import \"rules\"\n");
  write("project/b.hint", "import \"upper\"\nlet x = edge\n");
  output(in("upper", "git init -q; hint add ../rules; echo hint_libraries > .gitignore; commit ."));
  EXPECT_THAT(run(in("project", "hint add ../upper")).err, HasSubstr("--name rules --rev"));
  EXPECT_EQ(run("hint check project/b.hint").status, 1);
  add();
  EXPECT_EQ(run("hint check project/b.hint && hint check project/hint_libraries/upper/upper.hint").status, 0);
}

TEST_F(Sharing, CredentialsReachGitAndNothingElse) {
  mock_git();
  const Outcome added = run(in("project", "hint add https://me:secret@localhost/team/rules.git"));
  EXPECT_EQ(pin()["url"], "https://localhost/team/rules.git");
  EXPECT_THAT(read("git.log"), HasSubstr("me:secret"));
  EXPECT_THAT(added.out + added.err + run("grep -r secret project").out, Not(HasSubstr("secret")));
}

TEST_F(Sharing, ABadManifestIsRefusedWithItsLineAndStartsNoGit) {
  add();
  mock_git();
  output("rm -r project/hint_libraries; cp project/hint.json good.json");
  const std::vector<std::pair<std::string, std::string>> faults{
      {R"(s|"rules":|"../rules":|)", "hint.json:3: error: \"../rules\" cannot name"},
      {R"(s|"commit": "[^"]*"|"commit": "v1"|)",
       "hint.json:3: error: the commit of rules must be a whole hash"},
      {R"(s|"url"|"commit"|)", "hint.json:5: error: \"commit\" is here twice"},
      {"4s|^|=======|", "hint.json:4: error: this is not JSON"},
      {"s|../rules|ext::helper|", "a library's address is"},
      {"s|../rules|--quiet|", "does not start with -"}};
  for (const auto& [edit, message] : faults)
    EXPECT_THAT(refusal(in("project", "sed '" + edit + "' ../good.json > hint.json; hint fetch")),
                HasSubstr(message));
  EXPECT_EQ(read("git.log"), "");
  const std::string other_hash =
      R"(sed 's|"sha256": "[^"]*|"sha256": ")" + std::string(64, '0') + "|' ../good.json";
  EXPECT_THAT(refusal(in("project", other_hash + " > hint.json; hint fetch")), HasSubstr("recorded sha256"));
  EXPECT_THAT(output(in("project", "iconv -t utf-16 ../good.json > hint.json; hint fetch")),
              HasSubstr("fetched"));
}

TEST(Addresses, LoseTheirSecretsOrAreRefused) {
  EXPECT_EQ(public_url("https://token@host:8443/a/b.git"), "https://host:8443/a/b.git");
  EXPECT_EQ(public_url("https://me:p@ss@host/a"), "https://host/a");
  EXPECT_EQ(public_url("ssh://git:pass@host/a"), "ssh://git@host/a");
  for (const char* url : {"git@host:a/b.git", "ssh://git@[::1]:22/a", "file:///a b/c", "../a:b", "rules"})
    EXPECT_EQ(public_url(url), url);
  for (const char* url : {"", "-x", "ext::helper", "fd::3", "ssh://-x/a", "host:-x", "ftp://host/a", "a\nb",
                          "https://host/a?token=x", "https://me:p/w@host/a", "me:pass@host:a"})
    EXPECT_THROW(public_url(url), Error) << url;
}

}  // namespace
}  // namespace hint::testing
