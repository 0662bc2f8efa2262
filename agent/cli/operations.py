"""The operations that are both subcommands and REPL commands, as the help groups them."""

import click

from agent.cli import claiming, deciding, erasing, reading, refining, upkeep
from agent.cli.ingest import ingest
from agent.cli.timeline import timeline

GROUPS: dict[str, list[click.Command]] = {
    "Look": [
        *(reading.entities, reading.show, claiming.claims, timeline, reading.ask),
        *(reading.search, reading.context, reading.why, reading.messages, reading.thread),
    ],
    "Correct": [
        *(claiming.state, claiming.retract, claiming.dismiss),
        *(deciding.review, deciding.confirm, deciding.reject, deciding.declare, deciding.merge),
        *(deciding.split, deciding.rename, deciding.retype, deciding.undo),
        *(erasing.edit, erasing.forget),
    ],
    "Keep up": [
        *(ingest, upkeep.export, upkeep.import_, upkeep.graph),
        *(upkeep.stats, upkeep.doctor, upkeep.rebuild, upkeep.retry),
        *(refining.refine, refining.unrefine),
    ],
}
OPERATIONS = {str(command.name): command for group in GROUPS.values() for command in group}


def summary(command: click.Command) -> str:
    return command.get_short_help_str(limit=80)
