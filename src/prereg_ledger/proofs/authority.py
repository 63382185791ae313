"""The one network request in this package: to the timestamp authority that the user names."""

import http.client
import time
import urllib.request

from prereg_ledger.errors import PreregError, Refusal


def post(url: str, query: bytes, timeout: float, limit: int) -> bytes:
    if not url.startswith(("http://", "https://")):
        raise PreregError(f"`{url}` is not an http or https URL", "Give the authority's URL with --tsa.")
    # Without a redirect handler, the request goes to the named address and nowhere else.
    opener = urllib.request.OpenerDirector()
    for handler in (urllib.request.ProxyHandler, urllib.request.HTTPHandler, urllib.request.HTTPSHandler):
        opener.add_handler(handler())
    deadline, reply = time.monotonic() + timeout, b""
    try:
        request = urllib.request.Request(url, query, {"Content-Type": "application/timestamp-query"})
        with opener.open(request, timeout=timeout) as response:
            if response.status != 200:
                raise ValueError(f"it answered HTTP {response.status}")
            while chunk := response.read1(2**16):
                reply += chunk
                if len(reply) > limit:
                    raise ValueError(f"its reply is over {limit:,} bytes")
                if time.monotonic() > deadline:
                    raise TimeoutError("timed out")
    except (OSError, ValueError, http.client.HTTPException) as error:
        raise Refusal(
            f"no timestamp from the authority: {getattr(error, 'reason', error)}",
            "Nothing was written. Check the URL, or try again later.",
        ) from None
    return reply
