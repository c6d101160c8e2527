# The config, and the two devices that keep reruns exact: keys and stamps. See docs/running.md.
import sys
from pathlib import Path

from thresholded_spectral.commands import present, start
from thresholded_spectral.commands.digests import code_digest, digest
from thresholded_spectral.commands.start import closing_message
from thresholded_spectral.commands.work import WorkFiles
from thresholded_spectral.config import reader
from thresholded_spectral.config.request import Request
from thresholded_spectral.errors import InputError

REQUEST_VARIABLE = start.request_variable()
INPUT_FILES = []


def read_request():
    if not workflow.is_main_process:
        return start.saved_request(REQUEST_VARIABLE)
    if workflow.modifier.is_main_snakefile():
        # From the text as typed: Snakemake lets a repeated key through, and reads 2024_01 as a number.
        given = workflow.config_settings
        loaded = reader.load_config(given.configfiles, reader.parse_overrides(given.config_args or ()))
    else:
        loaded = reader.imported_config(config)
    INPUT_FILES.extend([*map(Path, workflow.configfiles), *loaded.input_files])
    return Request.of(loaded)


try:
    REQUEST = read_request()
except InputError as error:
    sys.exit(f"Error in the config: {error}")

# A module's `prefix` moves the folder once, and then leaves its absolute path alone.
PREFIXED = workflow.modifier.path_modifier.replace_prefix(REQUEST.results)
RESULTS = Path(PREFIXED) if PREFIXED == REQUEST.results else Path(PREFIXED).absolute()
WORK = RESULTS / "work"
LOGS = RESULTS / "logs"
WORK_FILES = WorkFiles(REQUEST, WORK)

# The interpreter is a resource: as a parameter, it would refit everything when the clone moves.
SHORT_JOB = {"python": sys.executable, "mem_mb": 1500, "runtime": 30}
LONG_JOB = {"python": sys.executable, "mem_mb": 2000, "runtime": 120}


wildcard_constraints:
    name="[^/]+",
    key="[0-9a-f]{16}",
    draws="[0-9a-f]{16}",
    round="[0-9a-f]{8}",
    first="[0-9]+",
    stop="[0-9]+",


STAMPED_RULES = {}
STAMPS = {}


def stamp(rule_name, *code):
    """Two inputs that make a rule run unless its outputs are whole, and of these settings and this code.

    `stamp` is then newer than the outputs, and `cleared` makes the rule wait for `provenance`.
    """
    STAMPED_RULES[rule_name] = [code_digest(entry) for entry in code]
    return lambda wildcards: STAMPS[rule_name]


def write_stamps():
    """A stamp's name holds a digest of its rule's code and parameters, and of its inputs' own keys."""
    paths, stamps, logs = {}, {}, []
    for name, code in STAMPED_RULES.items():
        own = getattr(rules, name)
        listed = [(role, path) for role, files in own.input.items() for path in flatten([files])]
        # The settings decide the fits, whose names also say in which round they were made.
        inputs = [within(path) for role, path in listed if role != "fits"]
        keys = [stamps[path].name if path in stamps else path for path in inputs]
        paths[name] = WORK / f"stamps/{name}-{digest(code, list(own.params), keys)}.json"
        stamps |= {within(path): paths[name] for path in own.output}
        logs += map(within, own.log)
    outdated = set()
    if workflow.is_main_process:
        try:
            dry_run = workflow.output_settings.dryrun
            outdated = start.prepare(WORK_FILES, REQUEST_VARIABLE, stamps, logs, INPUT_FILES, dry_run)
        except InputError as error:
            sys.exit(f"Error: {error}")
        workflow.register_envvars(REQUEST_VARIABLE, start.SOURCES_VARIABLE)
    for name, path in paths.items():
        inputs = {"stamp": path} | ({} if name == "provenance" else {"cleared": RESULTS / "provenance.json"})
        STAMPS[name] = {
            role: str(each) if path in outdated else ancient(each) for role, each in inputs.items()
        }
    return stamps


def within(path):
    return Path(path).relative_to(RESULTS).as_posix()


rule provenance:
    """Clear away what other settings made, and record these. Every table waits for it."""
    input:
        unpack(stamp("provenance", "commands.present:provenance")),
        settings=ancient(WORK_FILES.settings_file({"versions": present.versions()} | REQUEST.provenance())),
    output:
        record=update(RESULTS / "provenance.json"),
    log:
        LOGS / "provenance.log",
    priority: 4
    localrule: True
    resources:
        python=sys.executable,
    shell:
        "{resources.python:q} -m thresholded_spectral.commands.present provenance"
        " --settings {input.settings:q} --record {output.record:q} --stamp {input.stamp:q} 2>&1 | tee {log:q}"
