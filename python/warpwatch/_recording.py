"""Records the launches that this interpreter makes."""

import contextlib
import threading
from collections.abc import Iterator, Sequence

from . import _driver, _program
from ._capture import Capture
from ._errors import Error

in_progress = threading.Lock()


def record(**options: object) -> contextlib.AbstractContextManager[Capture]:
    """Record the launches of Numba, Triton and the like in a `with` block. The options are those of `run`.

    The capture is filled in as the block ends. If a kernel was stopped, that raises KernelError.
    """
    return recording(_program.words_for(options))


@contextlib.contextmanager
def recording(words: Sequence[str]) -> Iterator[Capture]:
    if not in_progress.acquire(blocking=False):
        raise Error(_program.tr("another recording is under way, and there can be only one at a time"))
    with contextlib.ExitStack() as stack:
        stack.callback(in_progress.release)
        connection = _driver.connection()
        capture, spool = Capture(), _program.Folder()
        is_chosen = any(word.startswith("--backend") for word in words)
        backend = ["--backend=sim"] if connection.runtime.is_simulated() and not is_chosen else []
        _driver.open_spool(spool.path, [*words, *backend])
        connection.runtime.driver().cuCtxSynchronize()
        connection.join(spool.path)
        raised = None
        try:
            yield capture
        except Exception as error:
            raised = error
        finally:
            connection.runtime.driver().cuCtxSynchronize()
            failure = connection.join(connection.resting)
            _program.call("close-spool", spool.path)
            (spool.path / capture._file.name).rename(capture._file)
    # The framework's own error has only the driver's code to tell.
    ours = Error(failure) if failure else capture._stopped()
    if ours is not None:
        raise ours from None
    if raised is not None:
        raise raised
