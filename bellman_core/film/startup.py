"""Importing Manim, which reads ./manim.cfg as it loads and fixes some of its defaults by it."""

import configparser
import contextlib
import sys
import tempfile
from pathlib import Path


def import_manim() -> None:
    """Import Manim out of reach of ./manim.cfg, then apply that file for the caller's own use."""
    if "manim" in sys.modules:
        return
    if not Path("manim.cfg").exists():  # other threads share the working folder: stay if we can
        import manim

        return
    with tempfile.TemporaryDirectory(prefix="bellman-") as empty, contextlib.chdir(empty):
        import manim
    from manim._config.utils import ManimConfig, make_config_parser

    manim.logger.setLevel("WARNING")  # reading logs to stdout; the file then sets its own level
    with contextlib.suppress(configparser.Error, ValueError, KeyError, TypeError):
        manim.config.update(ManimConfig().digest_parser(make_config_parser()))
