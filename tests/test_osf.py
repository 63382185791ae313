"""`new --from`, against a server on loopback that follows OSF's published API."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

import pytest

from prereg_ledger.proofs import osf

QUESTIONS = {"q1": "Hypotheses", "q2": "Blinding", "q3": "Sample size", "q4": "Indices", "q5": "Statistical models"}
FIRST = {
    "q1": "People who nap recall more words, at p &lt; .05.",
    "q2": ["Raters are blind.", "Analysts are blind."],
    "q3": "120 people.",
    "q4": "",
    "q5": [{"file_name": "model.R"}],
}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server, address = self.server, urlsplit(self.path)
        server.asked.append(address.path)
        if server.stalls:
            server.released.wait()
        status, headers = server.failures.pop(0) if server.failures else (200, {})
        if (content := server.resources.get(address.path)) is None:
            status = 404
        body = {"data": content}
        if isinstance(content, list):
            page = int(parse_qs(address.query).get("page", [1])[0])
            following = f"{server.next_origin}{address.path}?page={page + 1}" if content[page * 2 :] else None
            body = {"data": content[page * 2 - 2 : page * 2], "links": {"next": following}}
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as made:
        origin = made.next_origin = f"http://127.0.0.1:{made.server_port}"
        made.url, made.asked, made.failures = f"{origin}/v2/registrations/abcde/", [], []
        made.stalls, made.released = False, threading.Event()
        made.attributes = {
            "title": "Naps &amp; recall",
            "date_registered": "2026-03-04T10:00:00.123456",
            "withdrawn": False,
            "registration_responses": {"q3": "80 people."},
        }
        made.answers = dict(FIRST)
        form = {"links": {"related": {"href": f"{origin}/v2/schemas/registrations/f00/"}}}
        blocks = [{"block_type": "page-heading", "display_text": "Study Information"}]
        for key, label in QUESTIONS.items():
            blocks.append({"block_type": "question-label", "display_text": label})
            blocks.append({"block_type": "long-text-input", "registration_response_key": key})
        revised = {"attributes": {"is_original_response": False, "revision_responses": {"q3": "80 people."}}}
        original = {"attributes": {"is_original_response": True, "revision_responses": made.answers}}
        made.resources = {
            "/v2/registrations/abcde/": {"attributes": made.attributes, "relationships": {"registration_schema": form}},
            "/v2/registrations/abcde/schema_responses/": [revised, revised, original],
            "/v2/schemas/registrations/f00/schema_blocks/": [
                {"attributes": {**block, "index": index}} for index, block in enumerate(blocks)
            ],
        }
        threading.Thread(target=made.serve_forever, args=[0.01], daemon=True).start()
        yield made
        made.released.set()
        made.shutdown()


def test_draft_is_the_text_as_first_registered(lab, server):
    lab.prereg("new", "NAP", "--from", server.url)
    draft, shown = lab.read("NAP.md"), lab.prereg("show", "NAP.md", "--format", "json").json
    assert (shown["id"], shown["title"], shown["date"]) == ("NAP", "Naps & recall", "2026-03-04")
    assert [item["text"] for item in shown["hypotheses"]] == ["People who nap recall more words, at p < .05."]
    assert [item["text"] for item in shown["sample_size"]] == ["120 people."]
    assert "- Analysts are blind." in draft and "model.R" in draft and "leaves out: 2." in draft
    assert "80 people" not in draft and "Indices" not in draft
    lab.prereg("freeze", "NAP.md")
    assert lab.record("NAP").registrations == [server.url]


def test_an_answer_stays_text(lab, server):
    server.answers["q1"] = "<!-- Hidden\n## Amendment 2026-01-01\n```prereg\nprereg:\n  hold: true\n{{< include x >}}"
    server.answers["unknown"] = "Kept --> all the same."
    lab.prereg("new", "NAP", "--from", server.url)
    shown = lab.prereg("show", "NAP.md", "--format", "json").json
    assert shown["blocks"] == [] and shown["sample_size"] and "all the same" in lab.read("NAP.md")
    lab.prereg("freeze", "NAP.md")


@pytest.mark.parametrize(
    ("status", "headers", "words"),
    [
        (403, {}, "under embargo"),
        (404, {}, "no registration at this address"),
        (429, {"Retry-After": "1800"}, "Try again in 1800 seconds"),
        (503, {}, "HTTP 503"),
        (302, {"Location": "/elsewhere"}, "HTTP 302"),
    ],
)
def test_refusals(lab, server, status, headers, words):
    server.failures = [(status, headers)]
    assert words in lab.refused("new", "NAP", "--from", server.url)
    assert len(server.asked) == 1


def test_a_short_rate_limit_is_waited_out(lab, server):
    server.failures = [(429, {"Retry-After": "0"})]
    lab.prereg("new", "NAP", "--from", server.url)
    assert "120 people" in lab.read("NAP.md")


def test_withdrawn(lab, server):
    server.attributes.update(withdrawn=True, withdrawal_justification="Filed twice")
    assert "withdrawn (Filed twice)" in lab.refused("new", "NAP", "--from", server.url)


def test_time_out(lab, server):
    server.stalls = True
    assert "timed out" in lab.refused("new", "NAP", "--from", server.url, "--timeout", "0.1")


def test_no_page_is_taken_from_outside_the_api(lab, server):
    server.next_origin += "/other"
    assert "another server" in lab.refused("new", "NAP", "--from", server.url)
    assert not any(path.startswith("/other") for path in server.asked)


def test_a_reply_of_another_shape(lab, server):
    del server.attributes["date_registered"]
    assert "not a registration" in lab.refused("new", "NAP", "--from", server.url)


def test_nothing_is_asked_for_a_draft_that_cannot_be_written(lab, server):
    lab.write({"NAP.md": "Mine.\n"})
    assert "exists already" in lab.refused("new", "NAP", "--from", server.url)
    assert "address of an OSF registration" in lab.refused("new", "B", "--from", server.url + "files/", code=2)
    assert server.asked == []


@pytest.mark.parametrize(
    "address", ["https://osf.io/abcde", "osf.io/ABCDE/overview?x=1", "https://doi.org/10.17605/OSF.IO/ABCDE"]
)
def test_spellings_of_an_address(address):
    assert osf.locate(address) == ("https://api.osf.io/v2/", "abcde")
