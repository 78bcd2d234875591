"""The commands that one yes may approve. Whatever is not listed needs a second word."""

from typing import NamedTuple


class Usage(NamedTuple):
    """What may follow a command's opening words. Patterns match a whole argument."""

    reads: bool = False  # changes nothing, so it may look anywhere and stand after a pipe
    only: str = ""  # every argument must match this
    never: str = ""  # no argument may match this
    needs: str = ""  # the first argument must match this
    most: int | None = None  # arguments


def _each(names: str, form: Usage, *, after: str = "") -> dict[str, Usage]:
    """`after` lists programs, and `names` then their subcommands, with + for a space."""
    return {
        f"{program} {name}".strip().replace("+", " "): form
        for program in after.split() or [""]
        for name in names.split()
    }


_READS = Usage(reads=True)
_NAME = r"\w[\w./-]*"
_BRANCH = r"main|master|trunk|dev|develop|staging|(feature|feat|fix|bugfix|hotfix|chore)/[\w-]+"
_TASK = r"(test|lint|build|check|type-?check|format|fmt|compile|dev|start|docs|bench|cover)[\w:-]*"
_FIND = (
    r"[^-].*|-(i?name|i?path|i?regex|type|m(ax|in)depth|[acm](time|min)|newer|size|empty|print0?"
    r"|prune|not|and|or|[aoLP]|\d+[kMG]?)"
)
# Build tools have many options that run a program, or overwrite a file that is named to them.
_HARMLESS_OPTION = (
    r"--?|-[DUeklmpqrstuvwx]+|-[jn]\d*|-(race|run|count|cover|short|bench)(=\w+)?"
    r"|--(no-)?(all(-files|-features|-targets)?|bail|bin|cache|check|ci|collect-only|colou?r|cov"
    r"|coverage|deps|dev|diff|dry-run|durations|extra|features|filter|fix|frozen(-lockfile)?|grep"
    r"|headed|help|ignore(-scripts)?|legacy-peer-deps|lf|lib|locked|max-warnings|maxfail|noEmit"
    r"|nocapture|offline|package|pretty|project|quiet|release|run|runInBand|select"
    r"|save(-dev|-exact)?"
    r"|silent|strict|tb|tests?|timeout|upgrade|verbose|watch(All)?|workspaces?|write)(=[\w.,/-]*)?"
)
_SUBJECT = r"[^-=][^=]*|[\w.-]+[=<>~]=[\w.*]+"  # a path, a name, or a package with its version
_BUILDS = Usage(only=f"{_HARMLESS_OPTION}|{_SUBJECT}", never=r".*://.*|git(hub)?[+@:].*")
_NODE_TOOLS = (
    "eslint prettier tsc biome jest vitest mocha playwright+test cypress+run vite next+build "
    "next+dev next+lint"
)
_GIT_READS = Usage(reads=True, never=r"--(ou|ext|op).*|-\w*O.*")

FORMS: dict[str, Usage] = {
    **_each(
        "ls cat head tail wc grep egrep fgrep pwd echo which whoami id uname stat du df diff cmp "
        "basename dirname realpath readlink cut tr nl tac jq ps uptime nproc free true false "
        "sleep cd md5sum sha256sum shasum lsof column seq",
        _READS,
    ),
    "rg": Usage(reads=True, never=r"--(pre|hostname-bin).*"),
    "fd": Usage(reads=True, never=r"-\w*[xX].*|--exec.*"),
    "find": Usage(reads=True, only=_FIND),
    "sort": Usage(reads=True, only=r"[^-].*|-[bdfghnruV]+|-k[\d,]*"),
    "uniq": Usage(reads=True, only=r"-[cdiu]+"),
    "tree": Usage(reads=True, only=r"[^-].*|-[adfILh]+"),
    **_each("file cloc", Usage(reads=True, only=r"[^-].*")),
    "date": Usage(reads=True, only=r"-u|\+.*"),
    "hostname": Usage(reads=True, only="-[fs]"),
    "sed -n": Usage(reads=True, needs=r"\d+(,\d+)?p", never="-.*"),
    **_each("mkdir touch", Usage(only=r"[^-].*|-p")),
    # Tests, linters and builds.
    **_each("tox nox", Usage(only=r"-[es]|py\d*|" + _TASK)),
    "venv": Usage(only=r"\.?\w+"),
    "cmake --build": Usage(only=r"[\w./]+|-j\d*|--parallel"),
    **_each(
        "pytest mypy pyright ruff black isort flake8 pylint unittest rspec rubocop phpunit gofmt "
        "rustfmt shellcheck ctest pre-commit+run golangci-lint+run coverage+report mkdocs+build",
        _BUILDS,
    ),
    **_each(_NODE_TOOLS, _BUILDS),
    **_each(_NODE_TOOLS, _BUILDS, after="npx bunx"),  # which would download any other name
    **_each("make just ninja rake", Usage(only=rf"{_TASK}|all|-j\d*|\d+|-[ks]")),
    **_each(
        "mvn ./mvnw gradle ./gradlew",
        Usage(only=rf"{_TASK}|verify|package|assemble|-q|--quiet|--tests|-Dtest=\w+"),
    ),
    **_each("python python3 py", Usage(needs=rf"{_NAME}\.py", never="-[ce]|shell|dbshell")),
    **_each("node tsx", Usage(needs=rf"{_NAME}\.[cm]?[jt]s", never="-[ce]")),
    **_each("test t start ci install i add ls list outdated audit why view", _BUILDS, after="npm"),
    **_each(
        "test start install i add list outdated build lint dev", _BUILDS, after="pnpm yarn bun"
    ),
    "yarn": Usage(only="--frozen-lockfile|--immutable"),
    **_each("run", _BUILDS._replace(needs=_TASK), after="npm pnpm yarn bun"),
    **_each("install list show freeze check", _BUILDS, after="pip pip3 uv+pip"),
    **_each("sync lock add tree build install show check", _BUILDS, after="uv poetry"),
    **_each("build check test clippy fmt doc bench run tree add fetch", _BUILDS, after="cargo"),
    **_each("build test vet fmt list get mod+tidy mod+download version", _BUILDS, after="go"),
    "go run": _BUILDS._replace(needs=r"\.(/.*)?|[\w/]+\.go"),
    **_each(
        "build test restore lint fmt check compile", _BUILDS, after="dotnet swift deno mix zig"
    ),
    **_each("install", _BUILDS, after="bundle composer"),
    # Git. It takes abbreviated options, so where one can destroy, the allowed ones are listed.
    **_each(
        "status diff log show blame grep shortlog describe rev-parse ls-files stash+list "
        "stash+show worktree+list",
        _GIT_READS,
        after="git",
    ),
    "git add": Usage(only=r"[^-].*|-[Aupv]|--(all|update)?"),
    "git commit": Usage(only=r"[^-].*|-[asq]*m?|--(all|signoff|message(=.*)?)"),
    "git fetch": Usage(only=rf"{_NAME}|--(all|tags)"),
    "git pull": Usage(only=rf"{_NAME}|--(ff-only|rebase|no-rebase)"),
    "git push": Usage(only=rf"{_NAME}|-u|--set-upstream"),
    "git merge": Usage(only=rf"{_NAME}|--(ff-only|no-ff|no-edit)"),
    "git switch": Usage(only=rf"{_NAME}|-c|--create"),
    "git checkout": Usage(only=_BRANCH, most=1),  # any other may be a file, whose edits are lost
    "git checkout -b": Usage(only=_NAME),
    "git branch": Usage(only=rf"{_NAME}|-[arv]+|--(all|list|show-current|merged)"),
    "git tag": Usage(only=rf"{_NAME}|-l|--list"),
    "git remote": Usage(only="-v"),
    "git stash": Usage(only="push|pop|apply|-u"),
    "git init": Usage(only=_NAME),
    # Cloud and container tools may only look.
    **_each(
        "pr+list pr+view pr+diff pr+checks pr+status issue+list issue+view run+list run+view",
        _READS,
        after="gh",
    ),
    **_each("ps images logs compose+ps compose+logs", _READS, after="docker"),
    **_each(
        "get describe logs", Usage(only=rf"{_NAME}|-[nAo]", never="(?i).*secret.*"), after="kubectl"
    ),
    **_each("validate fmt plan", Usage(only="-check"), after="terraform tofu"),
}

# Openings that only run the rest, which is then judged by itself.
RUNNERS = (
    r"(uv|poetry|pipenv|pdm|hatch) run|(bundle|pnpm) exec|(python3?|py) -m|time"
    r"|timeout \d+[sm]?|(CI|DEBUG|NODE_ENV|NO_COLOR|FORCE_COLOR|RUST_BACKTRACE|RUST_LOG|TZ)=\w*"
)

# In an argument of a command that changes things, or in a tool's name.
WORRYING_WORDS = (
    r"rm|del|delete|remove|destroy|drop|erase|wipe|purge|prune|truncate|clean|cleanup|clear|flush"
    r"|reset|nuke|kill|terminate|revoke|overwrite|force|uninstall|teardown|rollback|migrate|seed"
    r"|deploy|publish|release|upload|prod|production|sudo|shred|unlink|rmdir|sqlflush"
)
