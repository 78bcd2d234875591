"""Helper processes, for libraries that print, hang or abort: PortAudio and the speech engines.

A message is one line of JSON, then as many bytes as its `bytes` key gives.
"""

import json
from typing import Any

Header = dict[str, Any]


def encode(header: Header, payload: bytes = b"") -> bytes:
    return json.dumps(header | {"bytes": len(payload)}).encode() + b"\n" + payload
