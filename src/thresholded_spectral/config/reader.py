"""From YAML files and `--config` values to a `Config`, or to one message that says what to mend."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails
from ruamel.yaml import YAML
from ruamel.yaml.constructor import DuplicateKeyError, SafeConstructor
from ruamel.yaml.error import MarkedYAMLError, YAMLError

from thresholded_spectral.config.fields import NO_VALUE
from thresholded_spectral.config.model import Config
from thresholded_spectral.config.structure import StructureError, check_structure
from thresholded_spectral.errors import InputError

DEFAULT_FILE = Path("config/config.yaml")
KEYS = tuple(Config.model_fields)
MAX_PROBLEMS_SHOWN = 5
ENTRY_KINDS = {"regimes": "regime", "datasets": "data set", "tunings": "tuning"}


class _TextConstructor(SafeConstructor):
    """Leaves scalars as typed. The model knows which are numbers, so the names `off` and `0.50` survive."""


for _tag in ("int", "float", "bool", "timestamp"):
    _TextConstructor.add_constructor(f"tag:yaml.org,2002:{_tag}", SafeConstructor.construct_scalar)


def bundled(path: Path) -> Path:
    """A file of workflow/ or config/, as the wheel ships it or the checkout holds it."""
    package = Path(__file__).parents[1]
    return (package / "bundle" if (package / "bundle").is_dir() else package.parents[1]) / path


def load_config(files: Iterable[str | Path] = (), overrides: Mapping[str, Any] | None = None) -> Config:
    """The working folder's config/config.yaml (else the packaged one), then `files`, then `overrides`."""
    values: dict[str, Any] = {}
    for path in (DEFAULT_FILE if DEFAULT_FILE.exists() else bundled(DEFAULT_FILE), *files):
        values = _merged(values, _read(Path(path)))
    return validate(_merged(values, overrides or {}))


def imported_config(values: Mapping[str, Any]) -> Config:
    """The packaged config under an importing workflow's, whose own keys are left to it.

    A key that is nearly one of ours is taken for a slip, and refused.
    """
    ours = {key: value for key, value in values.items() if get_close_matches(str(key), KEYS, cutoff=0.8)}
    if not isinstance(ours.get("results", ""), str):
        raise InputError(
            f"key 'results': Snakemake has read it as {ours['results']}. Put the name in quotes."
        )
    return validate(_merged(_read(bundled(DEFAULT_FILE)), ours))


def validate(values: Mapping[str, Any]) -> Config:
    try:
        return Config.model_validate(values)
    except ValidationError as error:
        problems = list(dict.fromkeys(_describe(details, values) for details in error.errors()))
        raise InputError("\n".join(problems[:MAX_PROBLEMS_SHOWN])) from None


def parse_overrides(overrides: Iterable[str]) -> dict[str, Any]:
    """The words after `--config`."""
    values: dict[str, Any] = {}
    for entry in overrides:
        key, separator, text = entry.partition("=")
        if not separator:
            raise InputError(f"--config takes KEY=VALUE, not {key!r}. Put targets before --config.")
        values = _merged(values, {key.strip(): parse_value(key, text)})
    return values


def parse_value(key: str, text: str) -> Any:
    """The value in `--config key=text`."""
    try:
        return _load(text)
    except StructureError as error:
        raise InputError(f"key {key!r}: {error.problem}.") from None
    except YAMLError:
        raise InputError(
            f"key {key!r}: {text!r} is not YAML. Close its brackets, and repeat no key."
        ) from None


def _load(text: str) -> Any:
    check_structure(text)
    yaml = YAML(typ="safe", pure=True)
    yaml.Constructor = _TextConstructor
    return yaml.load(text)


def _read(path: Path) -> dict[str, Any]:
    try:
        values = _load(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise InputError(
            f"{path}: {error.strerror}. Give the config's path from the working folder."
        ) from None
    except DuplicateKeyError as error:
        key = str(error.problem).split('"')[1]
        raise InputError(f"{_place(path, error)}: the key {key!r} is repeated. Keep one.") from None
    except StructureError as error:
        raise InputError(f"{_place(path, error)}: {error.problem}.") from None
    except MarkedYAMLError as error:
        advice = "Indent with spaces, close brackets, and put formulas in straight quotes."
        raise InputError(f"{_place(path, error)}: this is not YAML ({error.problem}). {advice}") from None
    except (UnicodeDecodeError, YAMLError):
        raise InputError(f"{path} is not UTF-8 text. Save it as such.") from None
    if not isinstance(values, dict | None):
        raise InputError(f"{path} must hold `key: value` lines. Put a list of regimes under `regimes:`.")
    return values or {}


def _place(path: Path, error: MarkedYAMLError) -> str:
    line = error.problem_mark.line
    text = "".join(path.read_text(encoding="utf-8").splitlines()[line : line + 1])
    return f"{path}, line {line + 1} ({text.strip()[:80]})"


def _merged(base: Mapping[str, Any], update: Mapping[str, Any]) -> dict[str, Any]:
    """As Snakemake merges: mappings key by key, and anything else replaced."""
    merged = dict(base)
    for key, value in update.items():
        both_mappings = isinstance(value, Mapping) and isinstance(base.get(key), Mapping)
        merged[key] = _merged(base[key], value) if both_mappings else value
    return merged


def _describe(details: ErrorDetails, values: Any) -> str:
    places, keys = [], []
    for step in details["loc"]:
        if isinstance(step, str):
            keys.append(step)
            values = values.get(step) if isinstance(values, Mapping) else None
        elif keys and keys[-1] in ENTRY_KINDS:
            values = values[step] if isinstance(values, list | tuple) else values
            if keys[-1] == "tunings" and not isinstance(values, Mapping):
                continue
            name = values.get("name") if isinstance(values, Mapping) else None
            label = repr(str(name)) if name else f"number {step + 1}"
            places.append(" ".join([*keys[:-1], ENTRY_KINDS[keys[-1]], label]))
            keys = []
    if keys:
        places.append(f"key {'.'.join(keys)!r}")
    return f"{', '.join(places)}: {_remedy(details)}" if places else _remedy(details)


def _remedy(details: ErrorDetails) -> str:
    if details["type"] == "value_error":
        return str(details["ctx"]["error"])
    if details["type"] == "missing":
        return "It is missing. Add it."
    if details["input"] is None:
        return NO_VALUE
    given = str(details["input"])[:60]
    if details["type"] == "model_type":
        return f"{given!r} is not allowed. It should be a mapping, written {{key: value, ...}}."
    return f"{given} is not allowed. {details['msg'].replace('Input', 'It', 1)}."
