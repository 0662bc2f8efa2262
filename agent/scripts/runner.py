"""Play scripts against a real agent, each on a database of its own."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from agent.models import NO_MODEL, ModelChoice
from agent.scripts.expectations import Outcome
from agent.scripts.script import Script, Step, read_script
from memory import InputError, ResourceError

if TYPE_CHECKING:
    from agent import Agent

Failure = list[str]  # its place and subject, then the details


def run_files(
    paths: Iterable[str | PathLike[str]], model: ModelChoice, write: Callable[[str], object]
) -> bool:
    """Run each script, or each one in a folder, and tell whether all passed.

    With no model the built-in responder replies. `write` gets the report a line at a time. A
    script with a mistake in it raises `InputError` before any is run.
    """
    scripts = [read_script(file) for path in paths for file in _files(Path(path).expanduser())]
    if not scripts:
        raise InputError("There is no script to run. Name a YAML file or a folder of them.")
    failed = 0
    for script in scripts:
        failures = list(_play(script, NO_MODEL if model is None else model))
        failed += bool(failures)
        write(f"{'FAIL' if failures else 'ok  '} {script.title} ({script.path})")
        for heading, *details in failures:
            write(f"  {heading}")
            for line in details:
                write(f"    {line}")
    write(f"{len(scripts) - failed} passed, {failed} failed")
    return not failed


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    files = sorted(file for file in path.glob("[!.]*") if file.suffix.lower() in (".yaml", ".yml"))
    if not files:
        raise InputError(f"There is no .yaml file in {path}. Check the path.")
    return files


def _play(script: Script, model: ModelChoice) -> Iterator[Failure]:
    from agent import Agent

    with TemporaryDirectory(prefix="entity-memory-") as folder, ExitStack() as running:
        agent = None
        for step in script.steps:
            if agent is None or step.restart:
                running.close()
                database = Path(folder, "memory.db")
                agent = running.enter_context(
                    Agent(database, "user", model, script.history, script.settings)
                )
            try:
                outcome = _take(step, agent.for_user(step.user))
            except (InputError, ResourceError) as error:
                yield [f"{step.source}: the step failed, so the script stops", str(error)]
                return
            said = [f"after: {' '.join(step.say.split())}"] if step.say else []
            for expectation in step.expectations:
                if difference := expectation.difference(outcome):
                    yield [f"{expectation.source}: {expectation.subject}", *said, *difference]


def _take(step: Step, agent: "Agent") -> Outcome:
    memory, reply, summary = agent.memory, "", ""
    if step.say:
        summary = memory.context(step.say, at=step.at, thread=step.thread).text
        reply = agent.chat(step.say, thread=step.thread, at=step.at)
    if step.action:
        step.action.apply(memory)
    memory.flush()
    # Otherwise an expectation that something is absent would be met by a broken memory.
    for problem in memory.stats()["errors"].values():
        raise ResourceError(f"A message could not be processed: {problem}")
    return Outcome(memory, reply, summary)
