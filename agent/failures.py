"""Read a model's failure: what to try next, and the one line that the user sees."""

import os
import re

from agent.models import host_of
from memory.errors import ResourceError

LONGEST_DETAIL = 200
_HISTORY_TROUBLE = re.compile(r"context[ _](length|size|window)|too long|must alternate", re.I)
_TOOLS = r"(\btool(s|[ _]?(use|call|choice)\w*)|\bfunction(s|[ _]call\w*))\b"
_NO_TOOLS = re.compile(
    rf"(not|n't) support\W+{_TOOLS}"
    rf"|{_TOOLS}\W+((is|are) )?(currently )?(not |un)(supported|enabled)"
    rf"|(unsupported|unknown|unrecognized) [\w ]+\W+{_TOOLS}(?![.\[])"
    rf"|no endpoints found that support {_TOOLS}"
    rf"|{_TOOLS}.* requires --",  # llama.cpp and vLLM, started without a flag
    re.I,
)


def blames_history(error: Exception) -> bool:
    """The prompt was too long, or the server's template wants strictly alternating roles."""
    if "ContextOverflowError" in _kinds(error):
        return True
    is_in_stream = type(error).__name__ == "APIError"  # it came after a 200, so it has no status
    return (is_in_stream or _is_refusal(error)) and bool(_HISTORY_TROUBLE.search(str(error)))


def says_no_tools(error: Exception) -> bool:
    """The server says plainly that it has no tools, and so will say it again."""
    return bool(_NO_TOOLS.search(str(error)))


def may_blame_tools(error: Exception) -> bool:
    """Servers without tool support say so in many ways, some with a bare 400."""
    is_bad_request = _status(error) in (400, 422, 501)
    return is_bad_request or (_is_refusal(error) and "tool" in str(error).lower())


def explain(error: Exception) -> ResourceError:
    return ResourceError(_describe(error))


def _describe(error: Exception) -> str:
    host = host_of(str(getattr(_request(error), "url", "")))
    server = f"The model server at {host}" if host else "The model server"
    kinds, status = _kinds(error), _status(error)
    if status == 401:  # its own words would quote the key
        return f"{server} refused the key ({status}). Check OPENAI_API_KEY."
    if status == 403:  # a region, a model or a proxy's rule as often as the key
        return f"{server} denied access (403): {_detail(error)}."
    if status == 429:
        return f"{server} reports a rate limit or no quota left (429). Wait, or check your plan."
    if status == 404:
        return f"{server} answered 404: {_detail(error)}. Check --model and OPENAI_BASE_URL."
    if status:
        return f"{server} answered {status}: {_detail(error)}."
    if "Timeout" in kinds:
        return f"{server} timed out. Try again, or raise ENTITY_MEMORY_TIMEOUT (seconds)."
    if re.search("Connect|Transport|IncompleteStream", kinds):
        return (
            f"{server} can't be reached, or dropped the connection. "
            "Check that it is running, and OPENAI_BASE_URL."
        )
    return f"The model failed: {_detail(error)}."


def _kinds(error: Exception) -> str:
    """The names of its classes, which can't be imported without slowing the start."""
    return " ".join(kind.__name__ for kind in type(error).__mro__)


def _is_refusal(error: Exception) -> bool:
    return _status(error) in (400, 404, 413, 422, 500, 501)


def _status(error: Exception) -> int | None:
    status = getattr(error, "status_code", None)
    return status if isinstance(status, int) else None


def _request(error: Exception) -> object:
    try:
        return getattr(error, "request", None)
    except RuntimeError:  # httpx raises this where an error has no request
        return None


def _detail(error: Exception) -> str:
    body = getattr(error, "body", None)
    text = str(body.get("message") or error) if isinstance(body, dict) else str(error)
    header = getattr(_request(error), "headers", {}).get("authorization", "")
    for key in (os.environ.get("OPENAI_API_KEY", "").strip(), header.partition(" ")[2]):
        if len(key) > 3:  # a shorter one is a placeholder, and part of many words
            text = text.replace(key, "[key]")
    text = re.sub(r"\bsk-[\w*-]+", "[key]", text)
    return " ".join(text.split())[:LONGEST_DETAIL].rstrip(".") or type(error).__name__
