"""Where a path leads, and what it risks to read or to write there."""

import os
import re
import sys
import tempfile
from dataclasses import dataclass
from fnmatch import fnmatchcase
from itertools import islice
from pathlib import Path
from typing import Literal

from voiceprompt.hub.project import project_of

_MAX_ENTRIES = 2_000  # looked at for one wildcard
_MAX_MATCHES = 200
MAX_FILE_BYTES = 2 * 1024 * 1024


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(f"(?:{pattern})" for pattern in patterns), re.IGNORECASE)


_SOURCE = _any_of(
    r".*\.([cm]?[jt]sx?|pyi?|go|rs|rb|exs?|h?eex|erb|java|kt|scala|swift|[ch](pp|c)?|cs|php|dart"
    r"|lua|zig|hs|ml|clj|vue|svelte|astro|s?css|html|proto|graphql)",
    r"(readme|changelog|license|contributing)(\.\w+)?|package\.json|go\.mod|cargo\.toml",
)
_PROSE = _any_of(r".*\.(mdx?|rst)")
_SAMPLE = _any_of(r".*[._-](example|sample|template|dist)(\.\w+)?|.*\.pub")
_SECRET = _any_of(
    r"env\.(prod|dev|stag|local)\w*|krb5cc.*|.*\.keytab",
    r"\.env([._-].*|rc)?|.*\.env|\.dev\.vars|\.flaskenv|environ|g?shadow|sudoers|.*kubeconfig.*",
    r"\.(ssh|gnupg|aws|azure|kube|docker|gcloud|password-store|secrets?)|keychains?",
    r"[._](netrc|npmrc|yarnrc\.yml|pypirc|pgpass|my\.cnf|htpasswd|s3cfg|boto|terraformrc|\w*history)",
    r"\.(claude|mcp)\.json|auth\.json|settings\.local\.json|\.sentryclirc|\.dockercfg",
    r"id_(rsa|dsa|ed25519|ecdsa).*|.*_(rsa|ed25519)|.*\.tfstate(\..*)?|.*\.tfvars(\.json)?",
    r".*\.(pem|key|p8|p12|pfx|jks|keystore|kdbx|ppk|gpg|ovpn|secret|secrets|token|har)(\.bak)?",
    r"(secrets?|credentials)\.\w+|.*\.secrets?\.\w+|wp-config\.php|local_?settings\.py",
    r"database\.yml|(local|key|keystore|signing)\.properties|local\.settings\.json|cookies(\..*)?",
    r".*(prod|production)\.(ya?ml|json|properties|ini|conf|toml)(?<!compose\.prod\.yml)",
)
# These give a file away unless it is source code or prose: token.json, but not token.go.
_SECRET_WORD = _any_of(
    r"(.*[._-])?(secrets?|credentials?|creds|passw(or)?ds?|token|api[_-]?keys?|private[_-]?key"
    r"|keys?(?=\.(json|txt)$)|service[_-]?account\w*|vault|adminsdk|wallet|mnemonic)([._-].*)?"
)
# A wildcard that could stand for one of these is taken as meant to.
_SECRET_SAMPLES = (
    ".env .env.local .ssh .aws .netrc .npmrc .pgpass id_rsa id_ed25519 secrets.yaml secrets.json "
    "credentials credentials.json terraform.tfstate x.tfvars x.pem x.key"
)
_RUNS_UNASKED = _any_of(
    r"\.(?!(editorconfig|gitkeep|gitignore|dockerignore|prettierignore|changeset|env\.example)$).+",
    r"(claude|agents|gemini)(\.\w+)?\.md|opencode\.jsonc?|.*\.(pth|service|timer|plist|desktop)",
    r"(gnu)?makefile(\..*)?|.*\.(mk|cmake|rake|gemspec|podspec|gradle|gradle\.kts|targets|props)",
    r"(just|rake|jenkins|vagrant|proc|docker|container|pod|fast|tilt|brew|guard)file(\..*)?",
    r"(taskfile|lefthook|(docker-)?compose|azure-pipelines|bitbucket-pipelines|cloudbuild|buildspec"
    r"|pnpm-workspace|serverless|renovate)([.-].*)?\.(ya?ml|json)",
    r"(setup|conftest|noxfile|sitecustomize|usercustomize)\.py|setup\.cfg|(tox|pytest)\.ini",
    r"build\.(rs|zig|sbt)|cmakelists\.txt|package\.swift|binding\.gyp|gradlew|mvnw|gradle-wrapper.*",
    r"(mise|pytest|bunfig|netlify|uv|rust-toolchain)\.toml|(vercel|turbo|deno|nx)\.jsonc?|pip\.conf",
    r".*\.(config|conf|setup)\.[cm]?[jt]s|(gulp|grunt)file\..*|(pre|post)-?(install|commit|push).*",
    r"node_modules|site-packages|venv|crontab|cron\.d|authorized_keys|.*\.code-workspace",
    r"buildsrc|codeowners|.*\.(rsp|tf)|nuget\.config|go\.work",
    r"(pre|post)-(checkout|merge|rebase|receive)|commit-msg",
    r".*[.-]lock\.(json|ya?ml)|.*\.lockb?",
)
# These would be taken for a known program or module. Python and Windows look in the folder first.
_MODULES = (*sys.stdlib_module_names, "pytest", "pip", "mypy", "ruff", "black", "coverage", "yaml")
_RUNS_INSTEAD = re.compile(
    r"(env[\w.-]*|vendor)/(bin|Scripts)/|^[^/]+\.(bat|cmd|exe)$"
    rf"|^({'|'.join(_MODULES)})(/__init__)?\.py$"
)
_MANIFEST = _any_of(
    r"(package|composer)\.json|(pyproject|cargo)\.toml|gemfile|pipfile|mix\.exs|go\.mod|pom\.xml",
    r"requirements.*\.txt|pubspec\.yaml|.*\.[cf]sproj|\.gitignore",
)
# Whole paths outside the project that hold installed code, or nothing private.
_PUBLIC = _any_of(
    r".*/(node_modules|site-packages|pkg/mod|\.cargo/(registry|git)|\.rustup|\.pub-cache|gems)(/.*)?",
    r".*/\.claude/(plans|projects/.*/tool-results)(/.*)?",
    r"/(usr/(local/)?(include|lib|share|bin|go)|opt/homebrew/(include|lib|bin|cellar))(/.*)?",
    r"/etc/(os-release|hosts)|/usr/lib/os-release|/proc/(cpuinfo|meminfo|version|loadavg)",
)
_HOOK_FILES = (
    *(".husky/*", ".git/hooks/*", ".githooks/*", "lefthook.y*ml", ".pre-commit-config.yaml"),
    *(".envrc", ".claude/settings.json", ".codex/hooks.json", ".mcp.json", ".vscode/tasks.json"),
)
_INSTALL_SCRIPT = re.compile(r'"(?:(?:pre|post)\w+|install)"\s*:\s*("(?:[^"\\]|\\.)*")')
STREAMS = ("/dev/null", "/dev/stdin", "/dev/stdout", "/dev/stderr", "-")


@dataclass(frozen=True)
class Location:
    path: Path  # through every link
    area: Literal["project", "temporary", "outside"]
    name: str  # from the project's root if it is inside, and else whole
    parts: tuple[str, ...]  # of the name, and of the path as written: a link may have either

    @property
    def is_source(self) -> bool:
        return bool(_SOURCE.fullmatch(self.path.name))

    @property
    def is_manifest(self) -> bool:
        """Whether it lists dependencies, beside which it may name scripts that run unasked."""
        return bool(_MANIFEST.fullmatch(self.path.name))

    @property
    def _is_code(self) -> bool:
        return self.is_source or bool(_PROSE.fullmatch(self.path.name))

    @property
    def is_secret(self) -> bool:
        return self.path.parts[-2:] == (".git", "config") or any(
            is_secret_name(part, is_code=self._is_code) for part in self.parts
        )

    @property
    def is_secret_file(self) -> bool:
        return is_secret_name(self.path.name, is_code=self._is_code or self.path.is_dir())

    @property
    def is_surely_secret(self) -> bool:
        """For what may be a folder of sources or a branch, such as internal/token."""
        plain = ("secret", "secrets", "credentials")
        return self.is_secret and any("." in part or part in plain for part in self.parts)


class ProjectFiles:
    def __init__(self, folder: str) -> None:
        self.root = Path(project_of(folder))
        self.home = Path(os.path.realpath(os.path.expanduser("~")))  # noqa: PTH111 - can't raise
        # In a home folder or above one, the files are the person's own and not a project's.
        self._is_project = not self.home.is_relative_to(self.root) and not re.fullmatch(
            r"/(home|Users)/[^/]+|/(root|etc|usr|var)", self.root.as_posix()
        )

    def locate(self, text: str, folder: Path) -> Location:
        if os.name == "nt":
            text = re.sub(r"^/([a-zA-Z])/", r"\1:/", text)  # as Git Bash writes a drive
        written = folder / (f"{self.home}{text[1:]}" if re.match("~(/|$)", text) else text)
        path, plain = Path(os.path.realpath(written)), Path(os.path.normpath(written))
        parts = tuple(dict.fromkeys(p for each in (path, plain) for p in self._named(each).parts))
        if self._is_project and path.is_relative_to(self.root):
            return Location(path, "project", self._named(path).as_posix(), parts)
        name = f"~/{path.relative_to(self.home).as_posix()}" if self.home in path.parents else None
        area: Literal["temporary", "outside"] = "temporary" if self._is_scratch(path) else "outside"
        return Location(path, area, "~" if path == self.home else name or path.as_posix(), parts)

    def matches(self, pattern: str, folder: Path) -> list[Location]:
        """The files that a wildcard stands for now, or the first of them."""
        found = [folder]
        for part in Path(pattern).parts:
            if re.search(r"[*?\[]", part):
                found = [each for parent in found for each in _children(parent, part)]
                del found[_MAX_MATCHES:]
            else:
                found = [parent / part for parent in found]
        return [self.locate(str(path), folder) for path in found]

    def is_named_by_a_hook(self, place: Location) -> bool:
        """Whether an install script, a git hook or an agent's hook mentions this file."""
        mention = re.compile(rf"(?<![\w.-]){re.escape(place.name)}(?![\w.-])")
        texts = [text_of(path) or "" for name in _HOOK_FILES for path in self.root.glob(name)]
        texts += _INSTALL_SCRIPT.findall(text_of(self.root / "package.json") or "")
        return any(map(mention.search, texts))

    def branch_in(self, folder: Path) -> str | None:
        """The one that is checked out there, in a repository or in a linked worktree."""
        for git in (each / ".git" for each in (folder, *folder.parents)):
            linked = (text_of(git) or "").removeprefix("gitdir:").strip()
            if head := text_of((git.parent / linked if linked else git) / "HEAD"):
                return head.strip().partition("refs/heads/")[2] or None
        return None

    def _named(self, path: Path) -> Path:
        is_inside = self._is_project and path.is_relative_to(self.root)
        return path.relative_to(self.root) if is_inside else path

    def _is_scratch(self, path: Path) -> bool:
        """In a temporary folder, and apart from a project or a home that is there too."""
        for temporary in map(os.path.realpath, ("/tmp", "/private/tmp", tempfile.gettempdir())):
            if path.is_relative_to(temporary):
                top = Path(temporary, *path.relative_to(temporary).parts[:1])
                is_shared = self.root.is_relative_to(top) or self.home.is_relative_to(top)
                return top == Path(temporary) or not is_shared
        return False


def is_secret_name(name: str, *, is_code: bool = False) -> bool:
    if re.search(r"[*?\[]", name):
        is_aimed = not re.fullmatch(r"\*+(\.(\*|ya?ml|json))?", name)
        if is_aimed and any(fnmatchcase(each, name.lower()) for each in _SECRET_SAMPLES.split()):
            return True
        name = re.sub(r"[*?]|\[(.)[^]]*\]", r"\1", name)
        if name.startswith(".") and _SECRET.fullmatch(f"x{name}"):
            return True
    if _SAMPLE.fullmatch(name):
        return False
    return bool(_SECRET.fullmatch(name) or (not is_code and _SECRET_WORD.fullmatch(name)))


def reading_risk(place: Location) -> str | None:
    """Outside the project, only what is known to be code may be read."""
    if place.is_secret:
        return "secrets"
    if place.area != "outside" or _PUBLIC.fullmatch(place.path.as_posix()):
        return None
    is_private = any(re.match(r"\.|etc$|(config|settings|env)\b", part) for part in place.parts)
    return None if place.is_source and not is_private else "reads_outside"


def writing_risk(place: Location) -> str | None:
    if place.is_secret:
        return "secrets"
    if place.area == "outside":
        return "outside"
    runs = any(map(_RUNS_UNASKED.fullmatch, place.parts)) or _RUNS_INSTEAD.search(place.name)
    return "runs_unasked" if runs and place.area == "project" else None


def text_of(path: Path) -> str | None:
    """Only of a regular file: reading a pipe or a device may never end."""
    try:
        if not path.is_file() or path.stat().st_size > MAX_FILE_BYTES:
            return None
        return path.read_text(encoding="utf-8-sig", errors="replace")
    except OSError:
        return None


def _children(parent: Path, pattern: str) -> list[Path]:
    try:
        with os.scandir(parent) as entries:
            names = [entry.name for entry in islice(entries, _MAX_ENTRIES)]
    except OSError:
        return []
    shown = (name for name in names if name[0] != "." or pattern[0] == ".")
    return [parent / name for name in shown if fnmatchcase(name, pattern)]
