"""RFC 3161, against `openssl ts` on loopback."""

import hashlib
import re
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from lab import GOOD, PLAN, Lab, block, needs

pytestmark = needs("openssl")

CONFIG = """\
[tsa]
default_tsa = ours
[ours]
serial = serial
signer_cert = tsa.pem
signer_key = tsa.key
signer_digest = sha256
default_policy = 1.2.3.4.1
digests = sha256
ess_cert_id_alg = sha256
[signer]
basicConstraints = critical, CA:FALSE
keyUsage = critical, digitalSignature
extendedKeyUsage = critical, timeStamping
[root]
basicConstraints = critical, CA:TRUE
keyUsage = critical, keyCertSign
[req]
distinguished_name = none
[none]
"""


@pytest.fixture(scope="module")
def office(tmp_path_factory):
    """A root, a signer under it, and an unrelated root."""
    office = Lab(tmp_path_factory.mktemp("authority"))
    office.write({"ts.cnf": CONFIG, "serial": "01\n"})
    new = "openssl req -config ts.cnf -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes"
    for name in "root", "other":
        office.spawn(*f"{new} -x509 -extensions root -subj /CN={name} -keyout {name}.key -out {name}.pem".split())
    office.spawn(*f"{new} -subj /CN=tsa -keyout tsa.key -out tsa.csr".split())
    sign = "-CA root.pem -CAkey root.key -set_serial 2 -extfile ts.cnf -extensions signer"
    office.spawn(*f"openssl x509 -req -in tsa.csr {sign} -out tsa.pem".split())
    return office


@pytest.fixture
def authority(office):
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            server.queries.append(self.rfile.read(int(self.headers["Content-Length"])))
            status, body = server.behave(server.queries[-1])
            with suppress(ConnectionError):  # The client has timed out.
                self.send_response(status)
                self.end_headers()
                self.wfile.write(body)

        def log_message(self, *_):
            pass

    def answer(query, *flags):
        office.write({"query": query})
        office.spawn("openssl", "ts", "-reply", "-config", "ts.cnf", "-queryfile", "query", "-out", "reply", *flags)
        return 200, (office.path / "reply").read_bytes()

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.queries, server.answer, server.behave = [], answer, answer
        server.flags = "timestamp", "S", "--tsa", f"http://127.0.0.1:{server.server_port}/"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def statuses(lab, roots=None):
    return [each.status for each in lab.verify(tsa_roots=roots).records[0].timestamps]


def test_token_is_checked_against_the_named_roots_alone(frozen, authority, office):
    frozen.prereg(*authority.flags)
    frozen.append(block())
    frozen.prereg(*authority.flags, "--tsa-roots", office.path / "root.pem")
    frozen.result()
    assert hashlib.sha256(PLAN.encode()).digest() in authority.queries[0] and len(authority.queries[0]) < 100
    assert statuses(frozen) == ["unchecked"] * 2
    assert statuses(frozen, office.path / "root.pem") == ["valid"] * 2
    assert "(unchecked)" in frozen.prereg("status").out
    wrong = {"tsa_roots": office.path / "other.pem"}
    assert (frozen.rules(**wrong), frozen.stamps(**wrong)) == (["timestamp-invalid"] * 2, {"out/r.txt": GOOD})


@pytest.mark.parametrize("chain", [["root.pem"], ["other.pem", "root.pem"], ["root.pem", "other.pem"]])
def test_certificates_in_the_reply_may_come_in_any_order_and_are_no_roots(frozen, authority, office, chain):
    office.write({"chain.pem": "".join(map(office.read, chain))})
    authority.behave = lambda query: authority.answer(query, "-chain", "chain.pem")
    frozen.prereg(*authority.flags)
    assert statuses(frozen, office.path / "root.pem") == ["valid"]
    assert statuses(frozen, office.path / "other.pem") == ["invalid"]


@pytest.mark.parametrize(
    ("pattern", "replacement"),
    [(r"nonce: \d+", "nonce: 1"), (r"sha256:\w+", "sha256:" + "0" * 64), (r"token: .{8}", "token: ")],
)
def test_entry_with_a_wrong_nonce_digest_or_token(frozen, authority, pattern, replacement):
    frozen.prereg(*authority.flags, "--no-commit")
    (entry,) = frozen.path.glob(".prereg-ledger/S/timestamp-*")
    frozen.commit({entry: re.sub(pattern, replacement, entry.read_text())})
    assert (frozen.rules(), statuses(frozen)) == (["timestamp-invalid"], ["invalid"])


def test_token_of_another_record_does_not_fit(frozen, authority):
    frozen.prereg(*authority.flags)
    frozen.freeze(PLAN + "Other.\n", "other.md", "T")
    (entry,) = frozen.path.glob(".prereg-ledger/S/timestamp-*")
    moved = entry.read_text().replace(frozen.record().digest, frozen.record("T").digest)
    frozen.commit({".prereg-ledger/T/timestamp-1.yaml": moved})
    assert frozen.finding("timestamp-invalid").record == "T"


@pytest.mark.parametrize(
    "fault", ["HTTP 500", "HTTP 302", "not an RFC 3161", "refused", "nonce", "digest", "timed out", "roots"]
)
def test_bad_authority_leaves_the_ledger_alone(frozen, authority, office, fault):
    digest, done = hashlib.sha256(PLAN.encode()).digest(), threading.Event()
    authority.behave = {
        "HTTP 500": lambda query: (500, b""),
        "HTTP 302": lambda query: (302, b""),
        "not an RFC 3161": lambda query: (200, b"<html>"),
        "refused": lambda query: authority.answer(query.replace(b"\x04\x02\x01", b"\x04\x02\x03", 1)),
        "nonce": lambda query: authority.answer(query[:-4] + bytes([query[-4] ^ 1]) + query[-3:]),
        "digest": lambda query: authority.answer(query.replace(digest, bytes(32))),
        "timed out": lambda query: done.wait(30) and (500, b""),
        "roots": authority.answer,
    }[fault]
    flags = {"timed out": ("--timeout", "0.2"), "roots": ("--tsa-roots", office.path / "other.pem")}.get(fault, ())
    assert fault in frozen.refused(*authority.flags, *flags)
    done.set()


def test_there_is_no_default_authority(frozen):
    assert "--tsa" in frozen.refused("timestamp", "S", code=2)
    assert "not an http" in frozen.refused("timestamp", "S", "--tsa", "file:plan.md", code=2)


def test_a_root_in_der(frozen, office, authority):
    office.spawn("openssl", "x509", "-in", "root.pem", "-outform", "DER", "-out", "root.cer")
    frozen.prereg(*authority.flags)
    assert statuses(frozen, office.path / "root.cer") == ["valid"]


def test_a_timestamp_covers_every_sealed_file(lab, authority):
    texts = {"plan.txt": PLAN, "plan.tex": "H1: It helps.\n", "keys.yaml": "one_attempt: true\n"}
    lab.write(texts)
    lab.prereg("freeze", "plan.txt", "plan.tex", "--id", "S", "--protocol", "keys.yaml")
    lab.write({"more.tex": "The sample grows.\n"})
    lab.prereg("amend", "S", "--file", "more.tex")
    lab.prereg(*authority.flags)
    in_order = [PLAN, "The sample grows.\n", texts["plan.tex"], texts["keys.yaml"]]
    listing = "".join(f"sha256:{hashlib.sha256(text.encode()).hexdigest()}\n" for text in in_order)
    assert hashlib.sha256(listing.encode()).digest() in authority.queries[0]
    lab.prereg("amend", "S", "--kind", "note", "-m", "Later.")
    (stamp,) = lab.record().timestamps
    assert (stamp.status, stamp.leaves_out, lab.rules()) == ("unchecked", [], [])


def test_a_timestamp_of_the_plan_alone_says_what_it_leaves_out(frozen, authority):
    frozen.prereg(*authority.flags, "--no-commit")
    frozen.write({"more.tex": "The sample grows.\n"})
    frozen.prereg("amend", "S", "--file", "more.tex")
    frozen.git("commit", "-qm", "Timestamp")
    (stamp,) = frozen.record().timestamps
    assert stamp.status == "unchecked" and [path[-4:] for path in stamp.leaves_out] == [".tex"]
