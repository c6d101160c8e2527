"""`run` and `init`: the packaged workflow, in the working folder."""

import re
import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from thresholded_spectral.commands.start import closing_message
from thresholded_spectral.config.reader import DEFAULT_FILE, bundled, load_config, parse_overrides
from thresholded_spectral.errors import InputError

# The output folder has its own lock, which a killed run cannot leave behind. So a run always resumes.
DEFAULTS = ("--cores", "all", "--nolock", "--rerun-incomplete", "--scheduler", "greedy")
ASKS_FOR_DETAIL = re.compile(r"--dry-?run|--verbose|--printshellcmds|--quiet|-q|-[a-zA-Z]*[np][a-zA-Z]*")
# What Snakemake says of every run and job. Its own log keeps these lines, and any other line is shown.
ROUTINE_BLOCK = re.compile(r"(local)?rule \w+:$|=========$")
ROUTINE_LINE = re.compile(
    r"$|\[\w{3} \w{3} .* \d{4}\]$|SNAKEMAKE$|Assuming unrestricted|host: |Building DAG|Using shell|Provided "
    r"|Rules claiming|Job stats:$|job +count$|-+ +-+$|\w+ +\d+$|Select jobs|Execute \d+ jobs"
    r"|Removing temporary"
)


def run(config_files: Sequence[str], overrides: Sequence[str], arguments: Sequence[str]) -> int:
    """Run the workflow, and end with the table of verdicts. `arguments` go to Snakemake."""
    # Snakemake reads the files too, but would answer a broken one with a traceback.
    config = load_config(config_files, parse_overrides(overrides))
    if any(map(ASKS_FOR_DETAIL.fullmatch, arguments)):
        return subprocess.call(snakemake_command(config_files, overrides, arguments))
    # Without Snakemake's hook, whose table would overtake the last lines of progress.
    status, jobs = run_briefly(snakemake_command(config_files, overrides, [*arguments, "--no-hooks"]))
    if jobs and not status:
        print(closing_message(Path(config.results)))
    return status


def snakemake_command(
    config_files: Sequence[str], overrides: Sequence[str], arguments: Sequence[str]
) -> list[str]:
    """`arguments` come last, to win."""
    command = [sys.executable, "-m", "snakemake", "--snakefile", str(bundled(Path("workflow/Snakefile")))]
    command += ["--configfiles", *config_files] if config_files else []
    command += ["--config", *overrides] if overrides else []
    return [*command, *DEFAULTS, *arguments]


def run_briefly(command: Sequence[str]) -> tuple[int, int]:
    """Snakemake's exit status, and the number of jobs that finished."""
    jobs = 0
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, errors="replace") as process:
        for line in condensed(process.stderr or ()):
            print(line, file=sys.stderr, flush=True)
            jobs += line.startswith("[")
    return process.returncode, jobs


def condensed(log: Iterable[str]) -> Iterator[str]:
    """Snakemake's log with one line a finished job, and all that is not routine."""
    in_block, finished = False, ""
    for line in map(str.rstrip, log):
        in_block = bool(ROUTINE_BLOCK.match(line)) or (in_block and line.startswith(" "))
        if job := re.fullmatch(r"Finished jobid: \d+ \(Rule: (\w+)\)", line):
            finished = job[1]
        elif steps := re.fullmatch(r"(\d+) of (\d+) steps .* done", line):
            yield f"[{steps[1]}/{steps[2]}] {finished}"
        elif not in_block and not ROUTINE_LINE.match(line):
            yield line


def slurm_profile() -> list[str]:
    return ["--profile", str(bundled(Path("workflow/profiles/slurm")))]


def initialise() -> str:
    """Copy the config, with its reference, schema and examples, into the working folder."""
    source = bundled(DEFAULT_FILE.parent)
    if DEFAULT_FILE.exists():
        raise InputError(f"{DEFAULT_FILE} exists already. Edit it, or move it away to start again.")
    for path in source.rglob("*.*"):
        copy = DEFAULT_FILE.parent / path.relative_to(source)
        if not copy.exists():
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, copy)
    return f"Wrote {DEFAULT_FILE}. Edit it, then use `thresholded-spectral preview` and `run`."
