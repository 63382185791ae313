"""RFC 3161 timestamp tokens: asking an authority for one, and checking one offline."""

from pathlib import Path

from prereg_ledger.errors import PreregError, Refusal
from prereg_ledger.text.canonical import sha256

try:
    import rfc3161_client as rfc3161
    from asn1crypto import tsp  # type: ignore[import-untyped]
    from cryptography import x509
except ImportError:
    raise PreregError(
        "timestamps need packages that are not installed", "Install prereg-ledger with its `timestamp` extra."
    ) from None

MAX_TOKEN_BYTES = 2**20
_SHA256 = "2.16.840.1.101.3.4.2.1"


def load_roots(path: Path) -> list[x509.Certificate]:
    """Any number of PEM certificates, or one in DER, as authorities publish them in `.cer` and `.crt` files."""
    data = path.read_bytes()
    try:
        if b"-----BEGIN" in data:
            return x509.load_pem_x509_certificates(data)
        return [x509.load_der_x509_certificate(data)]
    except ValueError:
        raise PreregError("holds no PEM or DER certificate", "Name the authority's root.", path=str(path)) from None


def check(token: bytes, digest: str, nonce: int, roots: list[x509.Certificate]) -> str:
    """The token's time. Raises ValueError for a bad token. Without roots, its signature goes unchecked."""
    try:
        reply = rfc3161.decode_timestamp_response(_with_sorted_certificates(token))
        info = reply.tst_info if reply.status == rfc3161.PKIStatus.GRANTED else None
    except ValueError as error:
        raise ValueError(f"not an RFC 3161 reply ({error})") from None
    if info is None:
        raise ValueError(f"the authority refused: {' '.join(reply.status_string) or f'status {reply.status}'}")
    imprint = info.message_imprint
    if imprint.hash_algorithm.dotted_string != _SHA256 or f"sha256:{imprint.message.hex()}" != digest:
        raise ValueError("the token is for another digest")
    if info.nonce != nonce:
        raise ValueError("the token answers another request: its nonce differs")
    if roots:
        try:
            rfc3161.VerifierBuilder(roots=list(roots), nonce=nonce).build().verify(reply, imprint.message)
        except rfc3161.VerificationError:
            raise ValueError("the token's signature does not lead to any of the named roots") from None
    return info.gen_time.strftime("%Y-%m-%dT%H:%M:%SZ")


def _with_sorted_certificates(token: bytes) -> bytes:
    """Authorities list their chain from signer to root; the decoder wants DER order. The list is not signed."""
    try:
        listed = [each.dump() for each in tsp.TimeStampResp.load(token)["time_stamp_token"]["content"]["certificates"]]
    except (ValueError, TypeError, KeyError):
        return token  # The decoder says what is wrong with it.
    return token.replace(b"".join(listed), b"".join(sorted(listed)), 1)


def request(content: bytes, url: str, timeout: float, roots: list[x509.Certificate]) -> tuple[bytes, int, str]:
    """A checked token, its nonce and its time. The request holds the content's digest and nothing else of it."""
    from prereg_ledger.proofs.authority import post

    query = rfc3161.TimestampRequestBuilder().data(content).hash_algorithm(rfc3161.HashAlgorithm.SHA256).build()
    token, nonce = post(url, query.as_bytes(), timeout, MAX_TOKEN_BYTES), query.nonce or 0
    try:
        return token, nonce, check(token, sha256(content), nonce, roots)
    except ValueError as error:
        raise Refusal(f"no timestamp: {error}", "Nothing was written. Check the URL, or try again later.") from None
