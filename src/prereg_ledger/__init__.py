"""Prove from the git commit graph that a prediction came before its result.

Names are loaded on first use: the command line and the hooks import this package on every start.
"""

__version__ = "0.1.0"

TYPE_CHECKING = False
if TYPE_CHECKING:
    from prereg_ledger.api.adopting import adopt as adopt
    from prereg_ledger.api.amending import amend as amend
    from prereg_ledger.api.amending import link as link
    from prereg_ledger.api.attesting import cosign as cosign
    from prereg_ledger.api.attesting import timestamp as timestamp
    from prereg_ledger.api.checking import verdict as verdict
    from prereg_ledger.api.checking import verify as verify
    from prereg_ledger.api.freezing import freeze as freeze
    from prereg_ledger.api.mending import disclose as disclose
    from prereg_ledger.api.mending import restore as restore
    from prereg_ledger.api.reading import diff as diff
    from prereg_ledger.api.reading import show as show
    from prereg_ledger.api.reviewing import audit as audit
    from prereg_ledger.api.reviewing import status as status
    from prereg_ledger.api.running import require_frozen as require_frozen
    from prereg_ledger.api.running import run as run
    from prereg_ledger.api.setup import init as init
    from prereg_ledger.api.setup import install_hooks as install_hooks
    from prereg_ledger.api.setup import new as new
    from prereg_ledger.api.setup import uninstall_hooks as uninstall_hooks
    from prereg_ledger.errors import InvalidInput as InvalidInput
    from prereg_ledger.errors import PreregError as PreregError
    from prereg_ledger.errors import Refusal as Refusal
    from prereg_ledger.errors import Unproven as Unproven
    from prereg_ledger.report import Report as Report
else:
    _EXPORTS = {
        "api.adopting": "adopt",
        "api.amending": "amend link",
        "api.attesting": "cosign timestamp",
        "api.checking": "verdict verify",
        "api.freezing": "freeze",
        "api.mending": "disclose restore",
        "api.reading": "diff show",
        "api.reviewing": "audit status",
        "api.running": "require_frozen run",
        "api.setup": "init install_hooks new uninstall_hooks",
        "errors": "InvalidInput PreregError Refusal Unproven",
        "report": "Report",
    }
    _HOMES = {name: module for module, names in _EXPORTS.items() for name in names.split()}
    __all__ = sorted(_HOMES)

    def __getattr__(name):
        from importlib import import_module

        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)

    def __dir__():
        return [*globals(), *_HOMES]
