"""`hook install` and `hook uninstall`."""

import os
import shutil
import sys
import sysconfig

from prereg_ledger.errors import PreregError
from prereg_ledger.git import hookfiles
from prereg_ledger.git.repo import Directory, Repo


def install_hooks(repo: Directory = ".") -> list[str]:
    """Install pre-commit, pre-merge-commit and pre-push; in a bare repository, pre-receive."""
    folders = [sysconfig.get_path("scripts"), os.path.dirname(os.path.abspath(sys.argv[0])), *os.get_exec_path()]
    tool = shutil.which("prereg-ledger", path=os.pathsep.join(folders))
    if not tool:
        raise PreregError("the `prereg-ledger` script was not found", "Install the package, so that hooks can run it.")
    return hookfiles.install(Repo(repo), os.path.abspath(tool))


def uninstall_hooks(repo: Directory = ".") -> list[str]:
    """Remove our hooks, and put the user's own back."""
    return hookfiles.uninstall(Repo(repo))
