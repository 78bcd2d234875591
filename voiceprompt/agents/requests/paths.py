"""Which files are more than a project's own sources."""

import re

# Secrets, and files that decide what an agent may do or that run unasked later on.
_SENSITIVE = re.compile(
    r"\.(claude|codex|opencode|copilot|cursor|gemini|agents|vscode|voiceprompt|devcontainer)"
    r"|\.(claude|mcp)\.json|opencode\.jsonc?|(claude|agents|gemini)(\.\w+)?\.md"
    r"|\.(git|github|husky|githooks|gitconfig|gitmodules|git-credentials)|\.gitlab-ci\.yml"
    r"|\.(ssh|gnupg|aws|kube|docker|config|netrc|npmrc|pypirc|envrc)|\.env(?!\.example$)(\..*|\*)?"
    r"|\.(bash|zsh)\w*|\.z?profile|id_(rsa|ed25519|ecdsa)|.*\.(pem|key)|shadow|sudoers|environ"
    r"|\.[^.]*[*?].*",  # a wildcard that may stand for any of them
    re.IGNORECASE,
)


def is_sensitive(path: str) -> bool:
    return any(_SENSITIVE.fullmatch(part) for part in re.split(r"[/\\=:]", path))
