"""A Piper voice: fetched by name or found on disk, and made to speak."""

import json
import logging
import re
import wave
from functools import lru_cache
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import (
    get_hf_file_metadata,
    hf_hub_download,
    hf_hub_url,
    try_to_load_from_cache,
)
from huggingface_hub.errors import RemoteEntryNotFoundError
from piper import PiperConfig, PiperVoice, SynthesisConfig

from bellman_core.errors import BadInput, BellmanError
from bellman_core.film.cache import file_digest
from bellman_core.film.narration.speech import speakable

REPOSITORY = "rhasspy/piper-voices"

_NAME = re.compile(r"(?P<locale>(?P<language>[a-z]{2,3})_[A-Z]{2})-(?P<speaker>\w+)-(?P<size>\w+)")
_SENTENCE_GAP = 0.3
# Piper's noise cannot be seeded for each sentence; without it, the same words sound the same.
_DELIVERY = SynthesisConfig(noise_scale=0.0, noise_w_scale=0.0)


def download(name: str) -> Path:
    """The named voice's model, with its settings beside it. Only the first call is online."""
    if not (parts := _NAME.fullmatch(name)):
        raise BadInput(
            f"--voice: {name} is no file or folder, and not a name like en_US-ljspeech-medium"
        )
    model = "{language}/{locale}/{speaker}/{size}/".format_map(parts.groupdict()) + f"{name}.onnx"
    files = [f"{model}.json", model]
    kept = [try_to_load_from_cache(REPOSITORY, each) for each in files]
    if all(isinstance(each, str) for each in kept):
        return Path(str(kept[-1]))
    logger = logging.getLogger("huggingface_hub")
    level = logger.level
    logger.setLevel(logging.ERROR)  # it would log every retry
    try:
        get_hf_file_metadata(hf_hub_url(REPOSITORY, model))  # fails at once; a download retries
        return [Path(hf_hub_download(REPOSITORY, each)) for each in files][-1]
    except RemoteEntryNotFoundError as error:
        raise BadInput(f"--voice: {REPOSITORY} has no voice {name}") from error
    except Exception as error:  # the client passes on the errors of whichever transport it uses
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        raise BellmanError(
            f"--voice: cannot download {name} from {REPOSITORY} ({cause}); "
            "try again online, or give a folder that holds the voice"
        ) from error
    finally:
        logger.setLevel(level)


class Speaker:
    """Cheap to make and to pickle: the model is loaded when there is first something to say."""

    def __init__(self, model: Path) -> None:
        self.model = model
        settings = Path(f"{model}.json")
        try:
            self.settings = settings.read_bytes()
            config = PiperConfig.from_dict(json.loads(self.settings))
            self.language = re.split("[-_]", config.espeak_voice)[0]
            self.fingerprint = file_digest(model) + file_digest(settings)
        except OSError as error:
            raise BadInput(f"--voice: cannot read {error.filename}: {error.strerror}") from error
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise BadInput(f"--voice: {settings} is not a Piper voice's settings") from error

    def words(self, caption: str) -> str:
        return speakable(caption, self.language)

    def say(self, words: str, path: Path) -> None:
        """Write a WAV file, with a breath between sentences."""
        voice = _loaded(self.model, self.settings, self.fingerprint)
        rate = voice.config.sample_rate
        gap = np.zeros(round(_SENTENCE_GAP * rate), np.int16).tobytes()
        sentences = [each.audio_int16_bytes for each in voice.synthesize(words, _DELIVERY)]
        if not sentences:
            raise BadInput(f"--voice: {self.model.stem} cannot say {words!r}")
        with wave.open(str(path), "wb") as file:
            file.setparams((1, 2, rate, 0, "NONE", ""))
            file.writeframes(gap.join(sentences))


@lru_cache(maxsize=1)
def _loaded(model: Path, settings: bytes, fingerprint: str) -> PiperVoice:
    """`fingerprint` keeps a model that has been replaced on disk from being remembered."""
    options = onnxruntime.SessionOptions()
    # Idle threads would otherwise spin on the cores that are drawing.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.enable_mem_pattern = False  # no two sentences are the same length
    options.log_severity_level = 4
    try:
        session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
    except Exception as error:  # ONNX Runtime's errors have no narrower base
        raise BadInput(
            f"--voice: {model} is damaged or is no ONNX model; delete it and fetch it again"
        ) from error
    return PiperVoice(session, PiperConfig.from_dict(json.loads(settings)))
