"""What it risks to fetch an address."""

import re
from urllib.parse import parse_qsl, unquote, urlsplit

from voiceprompt.agents.requests.commands.table import table, words_of
from voiceprompt.agents.requests.effects import Phrase, Phrasing, RiskReason
from voiceprompt.agents.requests.paths import is_secret_name

_MAX_QUERY_CHARS = 100
_MAX_PATH_CHARS = 200
_LOCAL = ("localhost", "127.0.0.1", "0.0.0.0", "::1")
_HOST = re.compile(r"(?:[a-z\d-]{1,30}\.){1,4}(?!(?:internal|local|lan|corp)$)[a-z]{2,}")
_KEY_NAME = re.compile(
    r"\w*(key|token|secret|passw(or)?d)s?|pw|pwd|pass|auth\w*|sig|signature|code|jwt|session\w*"
    r"|sid|credentials?|bearer|cookie|appid|env"
)
_ISSUED_KEY = re.compile(
    r"\b(sk|pk|rk|gh[pousr]|github_pat|glpat|xox\w|npm|hf)[-_](?=[\w-]{0,40}[\dA-Z]|live|test)[\w-]{6}"
    r"|AKIA[A-Z\d]{8}|AIza[\w-]{8}|eyJ[\w-]{8}"
)
_RANDOM_TEXT = re.compile(r"(?<![A-Za-z\d])(?=[A-Za-z]*\d+[A-Za-z]+\d)[A-Za-z\d]{20}")
_BROWSING = re.compile(r"q|query|search|page|tab|view|tabs|plain|lang|hl|v|version|utm_\w+")
_COMMIT = re.compile(r"(?<=/)[a-f\d]{40}(?=/|$)")


def host_of(url: str) -> str | None:
    """None unless every program would read the same web address."""
    if not re.fullmatch(r"(https?://|(?=localhost[:/]|127\.0\.0\.1))[!-\[\]-z|~]+", url):
        return None
    try:
        parts = urlsplit(url if "://" in url[:8] else f"http://{url}")
        return parts.hostname if parts.port != 0 else None
    except ValueError:
        return None


def address_risk(url: str) -> RiskReason | None:
    host = host_of(url)
    if host is None or re.search(r"\[\w+-\w+", url):  # to curl, a range of addresses
        return RiskReason("unknown_argument")
    parts = urlsplit(url if "://" in url[:8] else f"http://{url}")
    query = parse_qsl(f"{parts.query}&{parts.fragment}", keep_blank_values=True)
    names = [word for name, value in query if value for word in words_of(name)]
    path = _COMMIT.sub("", parts.path) if re.search(r"git(hub|lab)\w*\.com$", host) else parts.path
    text = unquote(f"{host} {path} {parts.query} {parts.fragment}")
    if "@" in parts.netloc or any(map(_KEY_NAME.fullmatch, names)) or holds_key(text):
        return RiskReason("key_in_address")
    if len(parts.query) > _MAX_QUERY_CHARS or len(path) > _MAX_PATH_CHARS:
        return RiskReason("sends_data", is_guess=True)
    if host not in _LOCAL and not _HOST.fullmatch(host):
        return RiskReason("reaches_host")
    if is_secret_name(path.rpartition("/")[2], is_code=True):
        return RiskReason("secrets")
    # A page of a manual may be about deleting. An endpoint may do it, even for a GET.
    is_endpoint = host in _LOCAL or re.search(r"\b(admin|hooks?|webhooks?)\b|^api\.", text)
    acting = [value for name, value in query if name in ("action", "cmd", "do")]
    if is_endpoint:
        acting += [path, parts.query]
    elif re.search(r"/\d+/[\w-]+$", path) or any(
        value and not _BROWSING.fullmatch(name) for name, value in query
    ):
        acting.append(path)
    return table().worry(unquote(" ".join(acting))) if host != "api.github.com" else None


def holds_key(text: str) -> bool:
    return holds_issued_key(text) or bool(_RANDOM_TEXT.search(text))


def holds_issued_key(text: str) -> bool:
    """For prose, where random text is mostly a commit's hash."""
    return bool(_ISSUED_KEY.search(text))


def host_phrase(url: str, phrasing: Phrasing) -> Phrase:
    host = (host_of(url) or url).removeprefix("www.")
    return phrasing.name("localhost") if host in _LOCAL else phrasing.exact(host)
