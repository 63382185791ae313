"""The package's only use of the network: one request to an address that the user names."""

import http.client
import time
import urllib.request
from dataclasses import dataclass


@dataclass(frozen=True)
class Reply:
    status: int
    headers: http.client.HTTPMessage
    body: bytes


class NoReply(Exception):
    """The message gives the cause."""


def request(url: str, body: bytes | None, headers: dict[str, str], timeout: float, limit: int) -> Reply:
    """POST if there is a body, else GET. The reply must come within `timeout` seconds and `limit` bytes."""
    # Without a redirect handler, the request goes to the named address and nowhere else.
    opener = urllib.request.OpenerDirector()
    for handler in (urllib.request.ProxyHandler, urllib.request.HTTPHandler, urllib.request.HTTPSHandler):
        opener.add_handler(handler())
    deadline, received = time.monotonic() + timeout, b""
    try:
        with opener.open(urllib.request.Request(url, body, headers), timeout=timeout) as response:
            while response.status == 200 and (chunk := response.read1(2**16)):
                received += chunk
                if len(received) > limit:
                    raise NoReply(f"its reply is over {limit:,} bytes")
                if time.monotonic() > deadline:
                    raise NoReply("timed out")
            return Reply(response.status, response.headers, received)
    except (OSError, ValueError, http.client.HTTPException) as error:
        raise NoReply(str(getattr(error, "reason", error))) from None
