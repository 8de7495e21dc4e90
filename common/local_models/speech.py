"""Speech to text, by a Whisper model that is fetched the first time a recording is read."""

from typing import TYPE_CHECKING

from django.conf import settings

from common.local_models.files import model_folder
from common.local_models.sharing import loaded, turn

if TYPE_CHECKING:
    import numpy as np

SAMPLE_RATE = 16_000
LONGEST_STRETCH = 30
"""Seconds that the model hears at once."""

_MOST_TOKENS = 300


def transcribe(samples: "np.ndarray") -> list[tuple[float, str]]:
    """Each phrase of one stretch of mono sound, in the language spoken, with its first second."""
    folder = str(model_folder(settings.PROOFDESK_SPEECH_MODEL))  # A download must not hold up other models.
    with turn():
        return loaded(_Whisper, folder).phrases(samples)


class _Whisper:
    def __init__(self, folder: str) -> None:
        import torch
        from transformers import WhisperForConditionalGeneration, WhisperProcessor
        from transformers.utils import logging

        logging.set_verbosity_error()
        logging.disable_progress_bar()
        self.processor = WhisperProcessor.from_pretrained(folder)
        self.network = WhisperForConditionalGeneration.from_pretrained(folder, dtype=torch.float32).eval()

    def phrases(self, samples: "np.ndarray") -> list[tuple[float, str]]:
        import torch

        heard = self.processor(
            samples, sampling_rate=SAMPLE_RATE, return_tensors="pt", return_attention_mask=True
        )
        task = (
            {"task": "transcribe"}
            if getattr(self.network.generation_config, "is_multilingual", False)
            else {}
        )
        with torch.inference_mode():
            result = self.network.generate(
                **heard, **task, return_timestamps=True, return_segments=True, max_new_tokens=_MOST_TOKENS
            )
        return [
            (float(segment["start"]), self.processor.decode(segment["tokens"], skip_special_tokens=True))
            for segment in result["segments"][0]
        ]
