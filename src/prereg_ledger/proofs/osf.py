"""Fetches a public registration from version 2 of OSF's API, as it was first registered."""

import json
import re
import time
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlsplit

from pydantic import ValidationError

from prereg_ledger.errors import PreregError, Refusal
from prereg_ledger.proofs import web
from prereg_ledger.records.registration import FormBlock, Registration

_MAX_REPLY_BYTES = 20 * 2**20
_MAX_PAGES = 60
_LONGEST_PAUSE = 10
_NOTHING_WRITTEN = "Nothing was written. Check the address, or try again later."
_PAGE = r"(?:(?:https?://)?(?:www\.)?osf\.io/|(?:(?:https?://)?(?:dx\.)?doi\.org/|doi:)?10\.17605/osf\.io/)"
_NOT_PUBLIC = (
    "this registration is under embargo, or private",
    "Only a public one can be fetched. Export it from OSF, freeze that file, and add the address with "
    "`prereg link ID --registration URL`.",
)
_NOT_FOUND = "there is no registration at this address", "A project's address is not that of its registration."
_REFUSALS = {
    401: _NOT_PUBLIC,
    403: _NOT_PUBLIC,
    404: _NOT_FOUND,
    410: ("this registration was deleted", "Write the plan from a template instead."),
}


def fetch_registration(url: str, timeout: float) -> Registration:
    """`timeout` is in seconds, for all requests together."""
    root, name = locate(url.strip())
    api = _Api(root, timeout)
    try:
        data = api.get(f"{root}registrations/{name}/")["data"]
        attributes = data["attributes"]
        if attributes.get("withdrawn"):
            reason = attributes.get("withdrawal_justification") or "no reason given"
            raise Refusal(f"this registration was withdrawn ({reason[:300]})", "OSF no longer gives its text.")
        # The registration's own `registration_responses` are those of its latest revision.
        versions = [each["attributes"] for each in api.pages(f"{root}registrations/{name}/schema_responses/")]
        original = next((version for version in versions if version.get("is_original_response")), None)
        if not (original and original["revision_responses"]):
            raise Refusal("OSF gives no answers as first registered", "Download its files, and freeze those.")
        form = data["relationships"]["registration_schema"]["links"]["related"]["href"]
        blocks = api.pages(
            f"{root}schemas/registrations/{form.split('?')[0].rstrip('/').rpartition('/')[2]}/schema_blocks/"
        )
        return Registration(
            url=f"https://osf.io/{name}/" if root == "https://api.osf.io/v2/" else f"{root}registrations/{name}/",
            title=attributes["title"],
            registered=attributes["date_registered"],
            form=[FormBlock.model_validate(block["attributes"]) for block in blocks],
            answers=original["revision_responses"],
            revisions=len(versions) - 1,
        )
    except (LookupError, TypeError, AttributeError, ValidationError):
        raise Refusal("the reply is not a registration in the form of OSF's API", _NOTHING_WRITTEN) from None


def locate(url: str) -> tuple[str, str]:
    """The API's root, and the registration's ID."""
    if page := re.fullmatch(rf"{_PAGE}([a-z0-9]{{5,}})(?:/overview)?/?(?:[?#].*)?", url, re.I):
        return "https://api.osf.io/v2/", page[1].lower()
    if direct := re.fullmatch(r"(https?://[^/@\s]+/v2/)registrations/(\w+)/?(?:[?#].*)?", url, re.A):
        return direct[1], direct[2]
    fix = "Give one like https://osf.io/abcde, or its DOI. From another registry, download the plan and freeze it."
    raise PreregError("--from needs the address of an OSF registration", fix)


class _Api:
    def __init__(self, root: str, timeout: float) -> None:
        self._root, self._deadline = root, time.monotonic() + timeout

    def get(self, url: str, may_wait: bool = True) -> Any:
        try:
            reply = web.request(url, None, {"Accept": "application/vnd.api+json"}, self._left(), _MAX_REPLY_BYTES)
        except web.NoReply as error:
            raise Refusal(f"no answer from {urlsplit(url).netloc}: {error}", _NOTHING_WRITTEN) from None
        if reply.status == 429:
            pause = reply.headers.get("Retry-After", "").strip()
            if may_wait and pause.isdecimal() and int(pause) < min(self._left(), _LONGEST_PAUSE):
                time.sleep(int(pause))
                return self.get(url, may_wait=False)
            when = f"in {pause} seconds" if pause.isdecimal() else "later"
            raise Refusal("OSF's limit of 100 requests an hour is reached", f"Nothing was written. Try again {when}.")
        if reply.status != 200:
            raise Refusal(*_REFUSALS.get(reply.status, (f"OSF answered HTTP {reply.status}", _NOTHING_WRITTEN)))
        try:
            return json.loads(reply.body)
        except (ValueError, RecursionError):
            raise Refusal("the reply is not JSON", _NOTHING_WRITTEN) from None

    def pages(self, url: str) -> Iterator[Any]:
        """Every entry of a list. Large pages spare the hourly limit."""
        url += "?page%5Bsize%5D=100"
        for _ in range(_MAX_PAGES):
            page = self.get(url)
            yield from page["data"]
            url = page.get("links", {}).get("next")
            if not url:
                return
            if not url.startswith(self._root):
                raise Refusal("the reply points to another server for its next page", _NOTHING_WRITTEN)
        raise Refusal(f"the reply has more than {_MAX_PAGES} pages", _NOTHING_WRITTEN)

    def _left(self) -> float:
        return max(self._deadline - time.monotonic(), 0.001)
