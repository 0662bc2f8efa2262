"""The OpenAI client retries by itself. This keeps that brief, because someone is waiting."""

from contextlib import suppress
from typing import Any

from openai import APITimeoutError, DefaultHttpxClient

RETRIES = 2
LONGEST_PAUSE = 5.0  # seconds; the client would obey a Retry-After of two minutes


class ImpatientClient(DefaultHttpxClient):
    def send(self, request: Any, **options: Any) -> Any:
        try:
            response = super().send(request, **options)
        except Exception as error:  # which HTTP library this is depends on openai's version
            if "Timeout" in type(error).__name__:
                raise APITimeoutError(request) from error  # the client never retries its own errors
            raise
        if not _is_brief(response.headers):
            response.headers["x-should-retry"] = "false"
        return response


def _is_brief(headers: Any) -> bool:
    with suppress(ValueError):  # a date, which is seldom a near one
        milliseconds = float(headers.get("retry-after-ms", 0))
        return max(float(headers.get("retry-after", 0)), milliseconds / 1000) <= LONGEST_PAUSE
    return False
