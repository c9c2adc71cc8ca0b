"""Manim's global state for the length of one run, and scenes loaded from files."""

import configparser
import logging
import random
import sys
import tempfile
import threading
import types
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path

import numpy as np
from manim import Scene, config, logger, tempconfig
from manim._config.utils import ManimConfig

from bellman_core.errors import BadInput, suggestion
from bellman_core.film.shot import Picture

_MODULE = "bellman_scene_file"
_ONE_AT_A_TIME = threading.RLock()  # Manim has one config for all threads


@contextmanager
def studio(picture: Picture) -> Iterator[None]:
    """Manim's own defaults, whatever a manim.cfg or the caller set; all is put back afterwards."""
    with _ONE_AT_A_TIME, _own_settings(picture):
        yield


@contextmanager
def _own_settings(picture: Picture) -> Iterator[None]:
    parser = configparser.ConfigParser()
    parser.read_string((files("manim") / "_config" / "default.cfg").read_text())
    python_random, numpy_random, level = random.getstate(), np.random.get_state(), logger.level
    search_path = sys.path.copy()
    try:
        with tempfile.TemporaryDirectory(prefix="bellman-") as media, tempconfig({}):
            config.update(ManimConfig().digest_parser(parser))
            config.update({"media_dir": media, "progress_bar": "none", "seed": 0})
            logger.setLevel(logging.ERROR)  # Manim logs to stdout, where our results go
            config.pixel_width, config.pixel_height = picture.width, picture.height
            config.frame_rate = picture.fps
            random.seed(0)
            np.random.seed(0)
            yield
    finally:
        random.setstate(python_random)
        np.random.set_state(numpy_random)
        logger.setLevel(level)
        sys.path[:] = search_path
        sys.modules.pop(_MODULE, None)


def load_scene(path: Path, name: str | None = None) -> Scene:
    """A new scene of the file's one Scene class, or of the class `name`. Call in `studio`."""
    picture = {key: config[key] for key in ("pixel_width", "pixel_height", "frame_rate")}
    module = sys.modules[_MODULE] = types.ModuleType(_MODULE)
    module.__file__ = str(path)
    sys.path.insert(0, str(path.resolve().parent))  # as under Manim, it may import its neighbours
    exec(compile(path.read_bytes(), path, "exec"), vars(module))
    config.update(picture)  # the file may set a background or a frame, but not the output's size

    classes = {
        key: value
        for key, value in vars(module).items()
        if isinstance(value, type) and issubclass(value, Scene) and value.__module__ == _MODULE
    }
    if not classes:
        raise BadInput(f"--scene: {path} defines no Scene class")
    if name is None:
        bases = {base for each in classes.values() for base in each.__mro__[1:]}
        name, *others = [key for key, each in classes.items() if each not in bases]
        if others:
            choices = ", ".join([name, *others])
            raise BadInput(f"--scene: {path} has several scenes ({choices}); write {path}:{name}")
    if name not in classes:
        raise BadInput(f"--scene: {path} has no scene {name!r}; {suggestion(name, classes)}")
    return classes[name]()
