"""`render()`: joins a scene and its problem to a film format. Manim is imported only to draw."""

import errno
import os
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bellman_core import catalogue
from bellman_core.errors import BadInput, BellmanError, suggestion
from bellman_core.explain.captions import two_lines
from bellman_core.explain.direction import Direction
from bellman_core.film.formats import FORMATS, STORYBOARD, Format
from bellman_core.film.output import replacing
from bellman_core.film.result import Film
from bellman_core.film.shot import MAX_LOOP_FPS, QUALITIES, Picture, Shot
from bellman_core.film.startup import import_manim
from bellman_core.problems import limits
from bellman_core.problems.loading import load
from bellman_core.problems.problem import Problem
from bellman_core.problems.settings import flag
from bellman_core.render_names import default_stem
from bellman_core.render_options import DIRECTION_OPTIONS, SOLVE_OPTIONS, checked
from bellman_core.solvers.options import SolveOptions
from bellman_core.solvers.trace import Trace

if TYPE_CHECKING:
    from manim import Scene

_FORMATS_TAKING = {
    "at": ("png", "svg"),
    "max_size": ("gif", "webp"),
    "voice": ("mp4", "html", "pptx"),
}
_DISK_FAULTS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO)


def render(
    source: str | Path | Problem | Trace | None = None,
    output: str | os.PathLike[str] | None = None,
    *,
    scene: str | Path = "rings",
    **options: Any,
) -> Film:
    """Draw a scene of `source`: a problem's name or file, a Problem, or a finished Trace.

    The options are those of the command: `gamma=0.5`, `quality="l"`, `captions=False`,
    `from_="sweep-1"`. The suffix of `output` picks the format; without it, the file goes to
    ./renders/ under a name that describes it.
    """
    if source is not None and options.get("grid") is not None:
        raise BadInput("give the problem once: as the first argument or as grid=")
    trace = source if isinstance(source, Trace) else None
    if source is not None and trace is None:
        options["grid"] = source
    job = plan({"scene": scene, **options}, output, trace)
    import_manim()
    with job.drafting() as draft:
        return job.write(draft)


@dataclass(frozen=True)
class Production:
    """Makes a scene and directs it. It can be pickled, to be drawn in another process."""

    path: Path
    class_name: str | None
    direction: Direction
    given: tuple[str, ...]  # the options that went into the direction

    def __call__(self) -> "Scene":
        from bellman_core.film.studio import load_scene

        scene: Any = load_scene(self.path, self.class_name)
        if isinstance(getattr(scene, "direction", None), Direction):
            scene.direction = self.direction
        elif self.given:
            raise BadInput(
                f"{flag(self.given[0])}: {self.path} is a plain Manim scene, not a Lesson"
            )
        return scene  # type: ignore[no-any-return]

    @property
    def title(self) -> str:
        return self.direction.title or self.path.stem.replace("_", " ").capitalize()

    @property
    def is_built_in(self) -> bool:
        return self.path in catalogue.scenes().values()


@dataclass(frozen=True)
class Job:
    """A render whose options have all been checked."""

    production: Production
    shot: Shot
    format: Format
    output: Path
    inputs: tuple[Path, ...]
    speaker: str | None = None  # a voice or a folder of recordings; empty for the default voice

    @contextmanager
    def drafting(self) -> Iterator[Path]:
        """Where to `write`: the file there becomes the output if the block succeeds."""
        with replacing(self.output, self.inputs) as draft:
            try:
                yield draft
            except Exception as error:
                if (fault := _fault_in_scene(error, self.production)) is None:
                    raise
                raise fault from error

    def write(self, draft: Path, progress: Callable[[int], None] | None = None) -> Film:
        shot = replace(self.shot, progress=progress)
        if self.speaker is None and self.format.kind != "document":
            timeline = self.format.write(replace(shot, cuttable=False), draft)
        else:
            from bellman_core.film.finishing import write_presented

            title = self.production.title
            timeline = write_presented(shot, draft, self.format, title, self.speaker, two_lines)
        beats = [beat for beat in timeline.beats if beat.name == self.shot.at]
        told = " ".join([timeline.description, *(beat.caption for beat in beats)]).strip()
        return Film(self.output, self.format, timeline, told or self.production.path.stem)


def plan(
    options: Mapping[str, Any],
    output: str | os.PathLike[str] | None = None,
    trace: Trace | None = None,
) -> Job:
    """Check the options of `render` and load the problem, without importing Manim."""
    given = checked(options)
    suffix = _suffix(given, output)
    production = _production(given, trace, captions_apart="voice" in given or suffix == "pdf")
    chosen = STORYBOARD if "storyboard" in given else FORMATS[suffix]
    shot = Shot(
        production,
        _picture(given, chosen),
        first=given.get("from_"),
        last=given.get("to"),
        at=given.get("at"),
        max_bytes=given.get("max_size"),
        may_shrink=("size" not in given, "fps" not in given),
    )
    named = [given.get("grid"), given.get("policy"), *getattr(given.get("vary"), "settings", ())]
    files = [Path(each) for each in named if isinstance(each, str | Path) and _is_file(each)]
    if output is None:
        output = Path("renders", f"{_stem(given, production, files)}.{suffix}")
    speaker = "" if given.get("voice") is True else given.get("voice")
    return Job(production, shot, chosen, Path(output), (production.path, *files), speaker)


def _is_file(name: str | Path) -> bool:
    return os.path.isfile(name)  # noqa: PTH113 (pathlib raises for a name too long to be a file)


def _production(given: Mapping[str, Any], trace: Trace | None, captions_apart: bool) -> Production:
    scene = given.get("scene", "rings")
    file, _, class_name = scene.rpartition(".py:")
    path = catalogue.scene_path(f"{file}.py" if file else scene)
    solving = {key: given[key] for key in SOLVE_OPTIONS if key in given}
    if trace is not None and (unused := [key for key in solving if key != "seed"]):
        raise BadInput(f"{flag(unused[0])} cannot change a finished trace; pass it to solve()")
    solve = SolveOptions(**solving)
    if solve.grid is not None:
        # Read once and handed on: standard input cannot be read again.
        solve = replace(solve, grid=load(solve.grid))
        chances = solve.chances(solve.problem())
        if isinstance(solve.policy, str) and solve.policy == "-":
            solve = replace(solve, policy=chances)
    shown = [("--grid", trace.problem if trace else solve.grid)]
    if "vary" in given and given["vary"].parameter == "grid":
        shown += [("--vary", load(grid)) for grid in given["vary"].settings]
    for option, problem in shown:
        if isinstance(problem, Problem):
            limits.check(len(problem.mdp.states), limits.DRAWN_STATES, "states to draw", option)
    telling = {key: given[key] for key in DIRECTION_OPTIONS if key in given}
    direction = Direction(solve, trace, **telling)
    if captions_apart:  # in the subtitle track, or printed under the picture
        direction = replace(direction, captions=False)
    directed = (*solving, *telling, *(["grid"] if trace else []))
    return Production(path, class_name if file else None, direction, directed)


def _suffix(given: Mapping[str, Any], output: str | os.PathLike[str] | None) -> str:
    is_still = "at" in given or "storyboard" in given
    suffix: str = given.get(
        "format", "png" if is_still else "gif" if "max_size" in given else "mp4"
    )
    if output is not None:
        suffix = Path(output).suffix.lower().removeprefix(".")
        if suffix not in FORMATS:
            raise BadInput(f"-o: {output} has no known suffix; {suggestion(suffix, FORMATS)}")
        if given.get("format", suffix) != suffix:
            raise BadInput(f"--format {given['format']} does not match -o {output}")
    for key, taking in _FORMATS_TAKING.items():
        if key in given and suffix not in taking:
            raise BadInput(f"{flag(key)} goes with {' or '.join(taking)}, not {suffix}")
    if "storyboard" in given and suffix != "png":
        raise BadInput(f"--storyboard makes a png, not {suffix}")
    for other in ("storyboard", "from_", "to"):
        if "at" in given and other in given:
            raise BadInput(f"--at picks one frame, so it does not go with {flag(other)}")
    return suffix


def _picture(given: Mapping[str, Any], chosen: Format) -> Picture:
    base = QUALITIES[given["quality"]] if "quality" in given else chosen.picture
    width, height = given.get("size", (base.width, base.height))
    if chosen.kind in ("video", "document") and (width % 2 or height % 2):
        raise BadInput(f"--size: a video's width and height must be even, not {width}x{height}")
    if chosen.kind != "loop":
        return Picture(width, height, given.get("fps", base.fps))
    if given.get("fps", 0) > MAX_LOOP_FPS:
        raise BadInput(f"--fps: browsers play a GIF or WebP at {MAX_LOOP_FPS} fps at most")
    return Picture(width, height, given.get("fps", min(base.fps, MAX_LOOP_FPS)))


def _stem(given: Mapping[str, Any], production: Production, files: list[Path]) -> str:
    told = {key: value for key, value in given.items() if key not in ("scene", "format")}
    sources: list[object] = [*files]
    solve, trace = production.direction.solve, production.direction.trace
    if trace is not None:
        told = {"grid": trace.problem.name, **told}
        sources.append(trace)
    elif isinstance(solve.grid, Problem):
        told["grid"] = solve.grid.name
        if given["grid"] != solve.grid.name and Path(str(given["grid"])) not in files:
            sources.append(solve.grid)
    if solve.policy is not None and not isinstance(solve.policy, str | Path):
        sources.append(solve.policy)
    if not production.is_built_in:
        sources += [production.path, production.class_name]
    return default_stem(production.path.stem.replace("_", "-"), told, sources)


def _fault_in_scene(error: Exception, production: Production) -> BadInput | None:
    """A mistake in the user's own scene file, as one line that says where."""
    is_ours = isinstance(error, BellmanError | MemoryError) or production.is_built_in
    if is_ours or (isinstance(error, OSError) and error.errno in _DISK_FAULTS):
        return None
    path = production.path
    if isinstance(error, SyntaxError):
        return BadInput(f"{error.filename or path}, line {error.lineno}: {error.msg}")
    calls = traceback.extract_tb(error.__traceback__)
    lines = [f", line {call.lineno}" for call in calls if Path(call.filename) == path]
    return BadInput(f"{path}{''.join(lines[-1:])}: {type(error).__name__}: {error}")
