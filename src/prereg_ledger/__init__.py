"""Prove from the git commit graph that a prediction came before its result.

Names are loaded on first use: the command line and the hooks import this package on every start.
"""

__version__ = "0.2.0"

TYPE_CHECKING = False
if TYPE_CHECKING:
    from prereg_ledger.commands.adopt import adopt as adopt
    from prereg_ledger.commands.amend import amend as amend
    from prereg_ledger.commands.audit import audit as audit
    from prereg_ledger.commands.cosign import cosign as cosign
    from prereg_ledger.commands.diff import diff as diff
    from prereg_ledger.commands.disclose import disclose as disclose
    from prereg_ledger.commands.freeze import freeze as freeze
    from prereg_ledger.commands.hook import install_hooks as install_hooks
    from prereg_ledger.commands.hook import uninstall_hooks as uninstall_hooks
    from prereg_ledger.commands.init import init as init
    from prereg_ledger.commands.link import link as link
    from prereg_ledger.commands.new import new as new
    from prereg_ledger.commands.restore import restore as restore
    from prereg_ledger.commands.run import require_frozen as require_frozen
    from prereg_ledger.commands.run import run as run
    from prereg_ledger.commands.show import show as show
    from prereg_ledger.commands.status import status as status
    from prereg_ledger.commands.timestamp import timestamp as timestamp
    from prereg_ledger.commands.verdict import verdict as verdict
    from prereg_ledger.commands.verify import verify as verify
    from prereg_ledger.errors import InvalidInput as InvalidInput
    from prereg_ledger.errors import PreregError as PreregError
    from prereg_ledger.errors import Refusal as Refusal
    from prereg_ledger.errors import Unproven as Unproven
    from prereg_ledger.report.model import Report as Report
else:
    _COMMANDS = (
        "adopt amend audit cosign diff disclose freeze init link new restore show status timestamp verdict verify"
    )
    _EXPORTS = {
        **{f"commands.{name}": name for name in _COMMANDS.split()},
        "commands.hook": "install_hooks uninstall_hooks",
        "commands.run": "require_frozen run",
        "errors": "InvalidInput PreregError Refusal Unproven",
        "report.model": "Report",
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
