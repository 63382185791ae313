"""The request to the timestamp authority that the user names."""

from prereg_ledger.errors import PreregError, Refusal
from prereg_ledger.proofs import web


def post(url: str, query: bytes, timeout: float, limit: int) -> bytes:
    if not url.startswith(("http://", "https://")):
        raise PreregError(f"`{url}` is not an http or https URL", "Give the authority's URL with --tsa.")
    try:
        reply = web.request(url, query, {"Content-Type": "application/timestamp-query"}, timeout, limit)
        if reply.status != 200:
            raise web.NoReply(f"it answered HTTP {reply.status}")
    except web.NoReply as error:
        fix = "Nothing was written. Check the URL, or try again later."
        raise Refusal(f"no timestamp from the authority: {error}", fix) from None
    return reply.body
