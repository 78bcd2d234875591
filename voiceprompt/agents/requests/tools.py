"""What an agent asks to do, in the same terms for every agent. A hook imports this, so it loads
nothing but the standard library."""

from dataclasses import asdict, dataclass
from typing import Any, Literal, get_args


@dataclass(frozen=True, kw_only=True)
class _Request:
    folder: str  # absolute; relative paths start here
    reason: str | None = None  # the agent's own words, which are said only on request


@dataclass(frozen=True, kw_only=True)
class ShellCommand(_Request):
    command: str
    dialect: Literal["posix", "powershell"] = "posix"
    unsandboxed: bool = False
    network_host: str | None = None  # a host that the sandbox would otherwise keep it from


@dataclass(frozen=True)
class TextReplacement:
    old: str
    new: str
    everywhere: bool = False


@dataclass(frozen=True, kw_only=True)
class FileEdit(_Request):
    path: str
    replacements: tuple[TextReplacement, ...]


@dataclass(frozen=True, kw_only=True)
class CellEdit(_Request):
    """A change to one cell of a notebook."""

    path: str
    source: str
    mode: Literal["replace", "insert", "delete"] = "replace"
    cell_id: str | None = None


@dataclass(frozen=True, kw_only=True)
class FileWrite(_Request):
    path: str
    content: str


@dataclass(frozen=True, kw_only=True)
class FilePatch(_Request):
    text: str  # in the form of `apply_patch`, or a unified diff
    folder_is_known: bool = True


@dataclass(frozen=True, kw_only=True)
class FileRead(_Request):
    path: str


@dataclass(frozen=True, kw_only=True)
class WebFetch(_Request):
    url: str


@dataclass(frozen=True, kw_only=True)
class OtherTool(_Request):
    name: str
    arguments: dict[str, Any]
    server: str | None = None  # of an MCP tool
    is_malformed: bool = False  # one of the tools above, with input of a shape not known for it


ToolRequest = (
    ShellCommand | FileEdit | CellEdit | FileWrite | FilePatch | FileRead | WebFetch | OtherTool
)
_BY_NAME = {kind.__name__: kind for kind in get_args(ToolRequest)}


def to_json(request: ToolRequest) -> dict[str, Any]:
    return {"type": type(request).__name__, **asdict(request)}


def from_json(data: dict[str, Any]) -> ToolRequest:
    """The reverse of `to_json`."""
    fields = {key: value for key, value in data.items() if key != "type"}
    if "replacements" in fields:
        fields["replacements"] = tuple(TextReplacement(**each) for each in data["replacements"])
    request: ToolRequest = _BY_NAME[data["type"]](**fields)
    return request
