"""The commands that users type. Each imports only what it needs."""

import argparse
import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from thresholded_spectral.errors import InputError


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="thresholded-spectral",
        description="Put the theorems on thresholded spectral algorithms to the test.",
    )
    commands = parser.add_subparsers(dest="command", required=True)

    def add(name: str, text: str, configured: bool = False) -> argparse.ArgumentParser:
        command = commands.add_parser(name, help=text, description=text, allow_abbrev=False)
        if configured:
            many: dict[str, Any] = {"nargs": "+", "action": "extend", "default": []}
            command.add_argument(
                "--configfile", "--configfiles", metavar="FILE", help="changes to the config", **many
            )
            command.add_argument("--config", "-C", metavar="KEY=VALUE", help="further changes", **many)
        return command

    run = add("run", "Run the workflow in this folder. Other arguments go to Snakemake.", configured=True)
    run.add_argument("--on-slurm", action="store_true", help="use the packaged SLURM profile")
    add("init", "Write config/config.yaml, to edit.")
    add(
        "preview",
        "Predict each regime's usable sizes and likely verdicts, without sampling.",
        configured=True,
    )
    check = add(
        "check", "Rerun the experiment from nothing, and compare it with a reference.", configured=True
    )
    check.add_argument("--reference", type=Path, metavar="FOLDER", help="by default, results/reference")
    check.add_argument("--update", action="store_true", help="store this run as the reference")
    add("schema", "Print the config's JSON Schema.")
    return parser


def _call(options: argparse.Namespace, passed_on: list[str]) -> int:
    from thresholded_spectral.commands import run

    match options.command:
        case "run":
            profile = run.slurm_profile() if options.on_slurm else []
            return run.run(options.configfile, options.config, [*profile, *passed_on])
        case "check":
            from thresholded_spectral.commands.check import check

            return check(options.configfile, options.config, passed_on, options.reference, options.update)
        case "preview":
            from thresholded_spectral.commands.preview import preview

            print(preview(options.configfile, options.config))
        case "init":
            print(run.initialise())
        case "schema":
            from thresholded_spectral.config.model import Config

            print(json.dumps(Config.model_json_schema(), indent=2, ensure_ascii=False))
    return 0


def main(arguments: Sequence[str] | None = None) -> int:
    parser = _parser()
    options, passed_on = parser.parse_known_args(arguments)
    if passed_on and options.command not in ("run", "check"):
        parser.error(f"unrecognized arguments: {' '.join(passed_on)}")
    try:
        return _call(options, passed_on)
    except InputError as error:
        print(f"Error: {error}", file=sys.stderr)
        return 2
    except BrokenPipeError:
        return 141
    except KeyboardInterrupt:
        return 130
