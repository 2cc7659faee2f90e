"""The one lookup for the models and configuration that ship with the product."""

from pathlib import Path

from rlca.errors import InputError

_PACKAGE = Path(__file__).resolve().parent
_FOLDERS = {
    "model": ("models", ".onnx"),
    "recipe": ("config/recipes", ".yaml"),
    "scenario": ("config/scenarios", ".yaml"),
    "vessel": ("config/vessels", ".yaml"),
}


def share() -> Path:
    """The folder that holds `config/` and `models/`: inside the package once installed, else the checkout."""
    installed = _PACKAGE / "share"
    return installed if installed.is_dir() else _PACKAGE.parents[1]


def built_in(kind: str) -> dict[str, Path]:
    """The shipped files of one kind, by name."""
    folder, suffix = _FOLDERS[kind]
    return {path.stem: path for path in sorted((share() / folder).glob(f"*{suffix}"))}


def find(kind: str, name_or_file: str | Path) -> Path:
    """A shipped file by name, or the user's own by path."""
    shipped = built_in(kind)
    if str(name_or_file) in shipped:
        return shipped[str(name_or_file)]
    path = Path(name_or_file).expanduser()
    if not path.is_file():
        raise InputError(f"{name_or_file}: no such file, and no built-in {kind} of that name ({', '.join(shipped)})")
    return path
