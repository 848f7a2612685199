"""Synthesise the recordings in examples/.

    pip install piper-tts huggingface_hub
    python recipes/examples.py examples

piper-tts is under the GPL, and only this recipe uses it.
"""

import argparse
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from piper import PiperVoice, SynthesisConfig

from tonguetip.audio import Audio, resample, write_audio
from tonguetip.segments import SAMPLE_RATE

VOICES = "rhasspy/piper-voices"
VOICE = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"
MARGIN = SAMPLE_RATE // 5
# Without the model's own noise, every run gives the same recordings.
SETTINGS = SynthesisConfig(noise_scale=0.0, noise_w_scale=0.0, volume=0.7)

WEATHER = "I think the weather is very nice today."
TEXTS = {
    "correct": WEATHER,
    "mispronounced": WEATHER,
    "money": "The 3 tickets cost $42.",
    "flaps": "Put a little bit of butter in the water.",
    "question": "Would you like some orange juice with your lunch?",
    "sibilants": "She usually washes these shirts on Thursdays.",
    "vowels": "The boy found a good book about the moon.",
    "liquids": "Larry really loves the long road by the river.",
}
# What the voice reads where that is not the text. Phonemes go in double brackets.
SCRIPTS = {
    "mispronounced": "[[aɪ sˈɪŋk ðə wˈɛðəɹ ɪz wˈɛɹi nˈaɪs tədˈeɪ.]]",
    "money": "The three tickets cost forty-two dollars.",
}


def speak(voice: PiperVoice, script: str) -> Audio:
    """The script at ``SAMPLE_RATE``, with a margin of silence at each end."""
    chunks = [chunk.audio_float_array for chunk in voice.synthesize(script, SETTINGS)]
    speech = resample(Audio(np.concatenate(chunks), voice.config.sample_rate), SAMPLE_RATE)
    return Audio(np.pad(speech.samples, MARGIN), SAMPLE_RATE)


def main() -> None:
    parser = argparse.ArgumentParser(description="Synthesise the example recordings.")
    parser.add_argument("folder", type=Path, help="where to write the .wav and .txt files")
    folder = parser.parse_args().folder
    folder.mkdir(parents=True, exist_ok=True)
    voice = PiperVoice.load(
        hf_hub_download(VOICES, VOICE), hf_hub_download(VOICES, f"{VOICE}.json")
    )
    for name, text in TEXTS.items():
        write_audio(folder / f"{name}.wav", speak(voice, SCRIPTS.get(name, text)))
        (folder / f"{name}.txt").write_text(f"{text}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
