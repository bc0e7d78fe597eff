"""`gradino grade`."""

import itertools
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from gradino.cli.options import CourseFolder, Jobs, Lang, Name, Roster, Worksheet, open_assignment
from gradino.errors import GradinoError


class Layout(StrEnum):
    one = "one"
    whole_class = "class"


def grade(
    name: Name,
    path: Annotated[
        Path,
        Argument(help="One submission, a folder with an entry per student, or an LMS download."),
    ],
    out: Annotated[Path, Option(help="The folder for results, grades and feedback.")],
    jobs: Jobs = None,
    lang: Lang = "en",
    layout: Annotated[Layout | None, Option(help="What PATH holds, if that is unclear.")] = None,
    scheduler: Annotated[str | None, Option(metavar="ADDRESS", help="Grade on Dask.")] = None,
    roster: Roster = None,
    worksheet: Worksheet = None,
    course_folder: CourseFolder = None,
) -> None:
    """Grade submissions. Run it again to continue, or to regrade only what has changed."""
    course, assignment = open_assignment(name, course_folder)

    from rich.progress import MofNCompleteColumn, Progress

    from gradino.grading.pool import cores
    from gradino.grading.run import Run, closed_to_workers
    from gradino.intake.download import read_download
    from gradino.judge.judge import Judge
    from gradino.publish.class_list import read_class_list
    from gradino.publish.folder import publish, start
    from gradino.publish.terminal import print_summary, say, say_list
    from gradino.words import Words

    for class_list in filter(None, [roster, worksheet]):
        read_class_list(class_list)  # a bad one is refused before the wait
    download = read_download(path, assignment, Words(lang), layout and layout.value, [out])
    say(f"Found: {download.kind}. Students: {len(download)}.")
    with Judge(course, assignment, lang) as judge:
        start(out, assignment, lang)
        # No refresh thread, since the pool forks.
        bar = Progress(*Progress.get_default_columns(), MofNCompleteColumn(), auto_refresh=False)
        task = bar.add_task("Grading", total=len(download))
        step = 1 + len(download) // 200  # drawing the bar takes longer than skipping a student
        done = itertools.count(1)
        run = Run(judge, out, lambda: bar.update(task, advance=1, refresh=next(done) % step == 0))
        try:
            with bar, closed_to_workers(judge, path, out):
                run.grade(download, min(jobs or cores(), len(download)), scheduler)
        except KeyboardInterrupt:
            say("Stopped. All that was finished is saved: the same command goes on from here.")
            raise Exit(130) from None
    say(f"Graded now: {run.graded}. Unchanged since the last run: {run.unchanged}.")
    for layers in sorted(run.protection):
        say(*_protection(layers))
    say_list("Scores that moved", sorted(run.moved))
    say_list("About the download", download.warnings)
    print_summary(publish(out, roster, worksheet))
    if run.faults:
        say_list("The grader failed on", sorted(run.faults), 20)
        raise GradinoError("Some submissions have no grade, through no fault of theirs. Run again.")


def _protection(layers: tuple[str, ...]) -> tuple[str, str]:
    """A plain sentence on how student code was contained, and its style."""
    gaps = []
    if "landlock" not in layers:
        gaps.append("files that are open to every user" if "user" in layers else "your files")
    if "seccomp" not in layers:
        gaps.append("the network and other processes")
    listed = "process separation only" if layers == ("process",) else ", ".join(layers)
    if not gaps:
        return f"Protection: {listed}.", ""
    return f"Protection: {listed}. Student code could reach {', '.join(gaps)}.", "bold yellow"
