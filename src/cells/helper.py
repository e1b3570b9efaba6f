"""Lives in a Python kernel as the module `_companion`. The functions without an underscore are called from Rust."""

from __future__ import annotations

import base64
import builtins
import gc
import hashlib
import importlib.machinery
import importlib.util
import io
import json
import numbers
import os
import random
import re
import sys
import traceback
import warnings
from typing import Any

_SCRATCH = os.environ.pop("COMPANION_SCRATCH")
_HOME = os.getcwd()
# Past this many points an artist is drawn as pixels, and past this many bytes the whole figure.
_MOST_POINTS = 5000
_MOST_SVG_BYTES = 2_000_000
_DPI = 150

_shell: Any = vars(builtins)["get_ipython"]()
_open = open
_keeps_frame_steady = False
_saved: dict[str, Any] = {}
_sizes_before: dict[str, Any] = {}


def _answer(**parts: Any) -> None:
    with _open(os.path.join(_SCRATCH, "answer.json"), "w", encoding="utf-8") as file:
        json.dump(parts, file)


# Files


def _is_installed(path: str) -> bool:
    return "site-packages" in path or "dist-packages" in path or path.startswith(os.path.dirname(os.__file__))


_SYSTEM = (_SCRATCH, "/dev/", "/proc/", "/sys/", "/etc/", "/usr/share/", "/usr/lib/", os.path.expanduser("~/.cache/"))
_log = os.open(os.path.join(_SCRATCH, "opened"), os.O_WRONLY | os.O_CREAT | os.O_APPEND)
_logged: set[bytes] = set()


def _note_file(event: str, arguments: tuple[Any, ...]) -> None:
    """Logs each file as it is opened, so that the log outlives a crash."""
    if event != "open" or not isinstance(arguments[0], (str, bytes, os.PathLike)):
        return
    path = os.path.abspath(os.fsdecode(arguments[0]))
    if _is_installed(path) or path.startswith(_SYSTEM) and not path.startswith(_HOME + os.sep):
        return
    if os.path.basename(os.path.dirname(path)) == "__pycache__":
        path = os.path.join(os.path.dirname(os.path.dirname(path)), os.path.basename(path).split(".")[0] + ".py")
    writes = arguments[2] & (os.O_WRONLY | os.O_TRUNC)
    entry = (b"w" if writes else b"r") + os.fsencode(path) + b"\0"
    if entry not in _logged:
        _logged.add(entry)
        os.write(_log, entry)


def _distrust_bytecode() -> None:
    loader: Any = importlib.machinery.SourceFileLoader
    trusting = loader.get_code

    def get_code(self: Any, name: str) -> Any:
        if _is_installed(self.path):
            return trusting(self, name)
        return self.source_to_code(self.get_data(self.path), self.path)

    loader.get_code = get_code


def finish() -> None:
    """The kernel is about to be killed. Answers with the folders that hold its packages."""
    if any(entry.startswith(b"w") for entry in _logged):
        for thing in gc.get_objects():
            if type(thing) in (io.TextIOWrapper, io.BufferedWriter):
                try:
                    thing.flush()
                except (ValueError, OSError):
                    pass
    _answer(values={"packages": [folder for folder in sys.path if "-packages" in folder]})


# Figures


def _show_figure(figure: Any) -> None:
    import matplotlib
    from matplotlib.transforms import Bbox

    if not (figure.axes or figure.lines or figure.texts or figure.images or figure.patches):
        return
    for axes in figure.axes:
        for artist in axes.collections:
            if (
                max(len(artist.get_offsets()), len(artist.get_paths()), getattr(artist.get_array(), "size", 0))
                > _MOST_POINTS
            ):
                artist.set_rasterized(True)
        for line in axes.lines:
            if line.get_marker() not in ("None", "", " ", None) and len(line.get_xydata()) > _MOST_POINTS:
                line.set_rasterized(True)

    def drawn(kind: str, box: Any) -> bytes:
        buffer = io.BytesIO()
        metadata = (
            {"Date": None, "Creator": None, "Format": None, "Type": None} if kind == "svg" else {"Software": None}
        )
        with matplotlib.rc_context({"svg.hashsalt": "companion", "svg.fonttype": "path", "savefig.bbox": None}):
            figure.savefig(buffer, format=kind, dpi=_DPI, bbox_inches=box, metadata=metadata)
        return buffer.getvalue()

    box: Any = "tight"
    if _keeps_frame_steady or _is_in_widget():
        # A box that hugs the labels would make the axes jump from frame to frame.
        box = figure.bbox_inches
        if not figure.get_constrained_layout():
            box = Bbox.union([box, figure.get_tightbbox(figure.canvas.get_renderer())])
    svg = drawn("svg", box)
    if len(svg) <= _MOST_SVG_BYTES:
        _shell.display_pub.publish({"image/svg+xml": svg.decode()})
    else:
        size = {"image/png": {"width": figure.get_figwidth() * 96}}
        _shell.display_pub.publish({"image/png": base64.b64encode(drawn("png", box)).decode()}, size)


def _is_in_widget() -> bool:
    return any(frame.f_globals.get("__name__", "").startswith("ipywidgets") for frame, _ in traceback.walk_stack(None))


def _with_still(message: dict[str, Any]) -> dict[str, Any]:
    """Adds a picture of a plotly figure, if kaleido is there to draw one."""
    forms = message["content"].get("data", {})
    if "application/vnd.plotly.v1+json" in forms and importlib.util.find_spec("kaleido"):
        try:
            figure = forms["application/vnd.plotly.v1+json"]
            svg = sys.modules["plotly.io"].to_image(figure, format="svg", validate=False).decode()
            # plotly names the figure and its traces at random.
            for count, name in enumerate(re.findall(r'(?:id="defs-|class="trace \w+ trace)([0-9a-f]{6})"', svg)):
                svg = svg.replace(name, f"n{count}")
            forms["image/svg+xml"] = svg
        except Exception:  # Whatever it lacks, the figure gets a warning.
            pass
    return message


def size(width: str, height: str) -> None:
    """Sets the size of figures, in inches. What is left empty returns to what it was before any was set."""
    import matplotlib.pyplot

    settings = matplotlib.pyplot.rcParams
    before = _sizes_before.setdefault("size", list(settings["figure.figsize"]))
    settings["figure.figsize"] = [float(width or before[0]), float(height or before[1])]


# Values


def _plain(value: Any) -> Any:
    if value is None or isinstance(value, (bool, str)):
        return value
    kind = type(value)
    if kind.__module__ == "numpy" and kind.__name__ in ("float32", "float16"):
        return float(str(value))
    if isinstance(value, numbers.Integral):
        return int(value)
    if isinstance(value, numbers.Real) or kind.__name__ == "Decimal":
        return float(value)
    if isinstance(value, dict) or kind.__name__ == "Series":
        return {str(key): _plain(entry) for key, entry in value.items()}
    if isinstance(value, (list, tuple, range)):
        return [_plain(entry) for entry in value]
    if hasattr(value, "isoformat"):
        return str(value)
    if hasattr(value, "tolist"):
        return _plain(value.tolist())
    if kind.__name__ == "NAType":
        return None
    raise TypeError(f"a {kind.__name__} is no number, text, list, dictionary or data frame")


def export(name: str) -> None:
    value = eval(name, _shell.user_ns)
    if type(value).__name__ != "DataFrame":
        return _answer(values={name: _plain(value)})
    if hasattr(value, "index") and (any(value.index.names) or value.index.dtype.kind != "i"):
        value = value.reset_index()
    rows = value.itertuples(index=False) if hasattr(value, "itertuples") else value.rows()
    _answer(tables={name: {"columns": [str(column) for column in value.columns], "rows": _plain(list(rows))}})


def inline(expression: str) -> None:
    value = eval(expression, _shell.user_ns)
    for method in ("_repr_markdown_", "_repr_latex_"):
        markup = getattr(value, method)() if hasattr(type(value), method) else None
        if isinstance(markup, str):
            return _answer(values={"value": markup.replace("$\\displaystyle ", "$"), "markup": True})
    try:
        plain = _plain(value)
    except TypeError:
        plain = str(value)
    is_too_long = isinstance(plain, int) and abs(plain) >= 2**63
    is_fraction = isinstance(value, numbers.Rational) and not isinstance(value, numbers.Integral)
    _answer(values={"value": str(value) if isinstance(plain, dict) or is_too_long or is_fraction else plain})


def failure() -> None:
    """Answers with the line of the cell at which the last exception arose, and the calls below that."""
    frames = traceback.extract_tb(getattr(sys, "last_traceback", None))
    in_cells = [frame for frame in frames if frame.filename in _shell.compile._filename_map]
    line = in_cells[0].lineno if in_cells else getattr(getattr(sys, "last_value", None), "lineno", None)
    own = [frame for frame in frames if frame.line and not _is_installed(frame.filename) and frame not in in_cells[:1]]
    _answer(values={"line": line, "calls": [f"in {frame.name}: {frame.line}" for frame in own[-4:]]})


# Frames


def _is_authors(name: str) -> bool:
    return not name.startswith("_") and name not in _shell.user_ns_hidden


def save(steady: str = "") -> None:
    """Remembers what each variable names, and where the global generators stand."""
    global _keeps_frame_steady
    _keeps_frame_steady = bool(steady)
    numpy_random = sys.modules.get("numpy.random")
    _saved["names"] = {name: value for name, value in _shell.user_ns.items() if _is_authors(name)}
    _saved["generators"] = [(random.setstate, random.getstate())]
    if numpy_random:
        _saved["generators"].append((numpy_random.set_state, numpy_random.get_state()))


def restore() -> None:
    for name in [name for name in _shell.user_ns if _is_authors(name) and name not in _saved["names"]]:
        del _shell.user_ns[name]
    _shell.user_ns.update(_saved["names"])
    for put, state in _saved["generators"]:
        put(state)


def _digest(value: Any, into: Any, depth: int) -> None:
    kind = type(value).__name__
    if depth > 6:
        return
    if value is None or isinstance(value, (numbers.Number, str, bytes)):
        into.update(hex(value).encode() if isinstance(value, int) else ascii(value).encode())
    elif isinstance(value, (list, tuple, set, dict)):
        into.update(str(len(value)).encode())
        for entry in value.items() if isinstance(value, dict) else value:
            _digest(entry, into, depth + 1)
    elif kind == "ndarray" and not value.dtype.hasobject:
        into.update(value.tobytes())
    elif kind in ("DataFrame", "Series") and hasattr(value, "items"):
        for column in [column for _, column in value.items()] if kind == "DataFrame" else [value]:
            _digest(column.to_numpy(), into, depth + 1)
    elif kind == "Generator" and hasattr(value, "bit_generator"):
        _digest(value.bit_generator.state, into, depth + 1)


def fingerprints() -> None:
    """Answers with a hash of the plain data in each saved variable, which changes if it is altered in place."""
    hashes = {name: hashlib.sha256() for name in _saved["names"]}
    for name, value in _saved["names"].items():
        _digest(value, hashes[name], 0)
    _answer(values={"variables": {name: digest.hexdigest() for name, digest in hashes.items()}})


def _set_up() -> None:
    def format_warning(message: Any, category: Any, *_: Any, **__: Any) -> str:
        return f"{category.__name__}: {message}\n"

    # The usual form names a temporary file.
    vars(warnings)["formatwarning"] = format_warning
    _shell.display_formatter.ipython_display_formatter.for_type_by_name("matplotlib.figure", "Figure", _show_figure)
    _shell.display_pub.register_hook(_with_still)
    # Quarto defines this for its Observable cells, which are not run.
    vars(builtins)["ojs_define"] = lambda **_: None
    if os.environ.pop("COMPANION_STALE_BYTECODE", None):
        _distrust_bytecode()
    sys.addaudithook(_note_file)


_set_up()
