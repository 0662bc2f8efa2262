"""Ids that say nothing of what they stand for."""

import hashlib
import json


def opaque_id(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:12]
