import io
import os
import sys
import tracemalloc
import wave

import numpy as np
import pytest

from tonguetip.audio import Audio, blocks, read_audio, resample, write_audio
from tonguetip.errors import AudioError, OutputError

RATE = 16_000


def test_written_audio_reads_back(sweep, tmp_path):
    path = tmp_path / "new folder" / "صوت 1.WAV"
    write_audio(path, Audio(sweep(22_050), 22_050))
    audio = read_audio(path)
    assert (audio.rate, audio.duration, audio.samples.dtype) == (22_050, 2, np.float32)
    np.testing.assert_allclose(audio.samples, sweep(22_050), atol=2e-5)


def test_loud_audio_is_turned_down_on_writing(tmp_path):
    write_audio(tmp_path / "a.wav", Audio(np.float32([0, 1, -2, 2]), RATE))
    with wave.open(str(tmp_path / "a.wav")) as file:
        assert np.frombuffer(file.readframes(4), np.int16).tolist() == [0, 16384, -32768, 32767]


def test_unwritable_path(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(OutputError, match="cannot write"):
        write_audio(tmp_path / "file" / "a.wav", Audio(np.zeros(1, np.float32), RATE))


@pytest.mark.parametrize("count", [0, 3, RATE])
def test_silence_and_no_samples_are_not_errors(tmp_path, count):
    write_audio(tmp_path / "a.wav", Audio(np.zeros(3 * count, np.float32), 3 * RATE))
    audio = read_audio(tmp_path / "a.wav", rate=RATE)
    assert len(audio.samples) == pytest.approx(count, abs=3)
    assert not audio.samples.any()
    assert read_audio((np.zeros((count, 2)), RATE)).duration == count / RATE


@pytest.mark.parametrize("name", ["a.mp3", "a", "a.txt", "concat:a|b", "pipe:0", "file:a.wav"])
@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such file names")
def test_a_name_is_only_a_local_path(sweep, encode, tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    (tmp_path / name).write_bytes(encode(sweep(RATE), RATE, "flac", "flac"))
    np.testing.assert_allclose(read_audio(name).samples, sweep(RATE), atol=1e-4)


def test_a_pipe_may_hold_a_format_with_its_index_at_the_end(sweep, encode):
    content = encode(sweep(RATE, 0.3), RATE, "ipod", "aac")
    reader, writer = os.pipe()
    os.write(writer, content)
    os.close(writer)
    with os.fdopen(reader, "rb") as pipe:
        assert np.array_equal(read_audio(pipe).samples, read_audio(io.BytesIO(content)).samples)


def test_a_file_is_read_from_its_position_and_left_open(sweep, encode):
    file = io.BytesIO(b"skip" + encode(sweep(RATE), RATE, "wav", "pcm_s16le"))
    file.seek(4)
    assert read_audio(file).duration == 2
    assert not file.closed


@pytest.mark.parametrize(
    "convert",
    [
        lambda x: x.astype(np.float64),
        lambda x: x.astype(np.float16),
        lambda x: x.tolist(),
        lambda x: x + 0.25,
        lambda x: np.rint(x * 2**15).astype(np.int16),
        lambda x: np.rint(x * 2**15).astype(">i2"),
        lambda x: np.rint(x * 2**15).astype(int).tolist(),
        lambda x: np.rint(x * 2**31).astype(np.int32),
        lambda x: np.rint(x * 128 + 128).astype(np.uint8),
        lambda x: x[:, None],
        lambda x: x[None],
        lambda x: np.stack([x, -x], axis=0),
        lambda x: np.stack([x, -x], axis=1),
        lambda x: np.stack([np.full_like(x, 0.5), x], axis=1),
    ],
)
def test_arrays_of_every_type_and_shape(sweep, convert):
    given = convert(sweep(RATE))
    audio = read_audio((given, RATE))
    assert audio.samples.dtype == np.float32
    np.testing.assert_allclose(audio.samples, sweep(RATE), atol=0.005)
    np.testing.assert_array_equal(given, convert(sweep(RATE)))


def test_a_quiet_second_speaker_is_kept(sweep):
    voice, silence = sweep(RATE), np.zeros(2 * RATE)
    channels = np.stack([np.r_[voice, silence], np.r_[silence, voice / 100]], axis=1)
    expected = np.r_[voice, voice / 100]
    np.testing.assert_allclose(read_audio((channels, RATE)).samples, expected, atol=1e-6)


def test_very_quiet_sound_with_an_offset_survives_resampling(sweep):
    audio = read_audio((sweep(44_100) / 1000 + 0.01, 44_100.0), rate=RATE)
    np.testing.assert_allclose(audio.samples * 1000, sweep(RATE), atol=0.005)


def test_resampling_moves_nothing_and_removes_what_would_alias(sweep):
    whistle = 0.3 * np.sin(2 * np.pi * 12_000 * np.arange(96_000) / 48_000)
    audio = resample(Audio(sweep(48_000) + whistle.astype(np.float32), 48_000), RATE)
    assert audio.rate == RATE
    np.testing.assert_allclose(audio.samples[50:-50], sweep(RATE)[50:-50], atol=0.001)
    assert read_audio(audio, rate=RATE) is audio


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("missing.wav", "missing.wav: No such file"),
        ("line\nbreak.wav", r"line\\nbreak.wav"),
        ("a\0.wav", "null character"),
        (io.BytesIO(), "empty"),
        (io.BytesIO(b"The text, not the recording."), "not audio"),
        (io.StringIO("text"), "binary mode"),
        (np.zeros(10), r"\(samples, rate\), not ndarray"),
        ((np.array([0, np.nan]), RATE), "NaN"),
        ((np.array([0, np.inf]), RATE), "infinite"),
        (Audio(np.float32([0, np.nan]), RATE), "NaN"),
        (Audio(np.zeros((9, 2), np.float32), RATE), "one-dimensional"),
        ((np.zeros(10), 0), "sample rate"),
        ((np.zeros(10), 44.1), "sample rate"),
        ((RATE, np.zeros((9, 2))), "sample rate"),
        ((np.zeros(10, complex), RATE), "real numbers"),
        (([[0.0], [0.0, 0.0]], RATE), "real numbers"),
        ((np.zeros((100, 100)), RATE), r"not \(samples, channels\)"),
        ((np.broadcast_to(np.float32(0), 5 * 3600 * RATE), RATE), "limit of 4 hours"),
    ],
)
def test_bad_input_gets_one_line_with_the_cause(source, message):
    with pytest.raises(AudioError, match=message) as raised:
        read_audio(source)
    assert "\n" not in str(raised.value)


def test_the_limit_holds_where_no_duration_is_stated(sweep, encode, monkeypatch):
    monkeypatch.setattr(blocks, "MAX_HOURS", 1 / 3600)
    with pytest.raises(AudioError, match="longer than the limit"):
        read_audio(io.BytesIO(encode(sweep(RATE), RATE, "flac", "flac", live=True)))


def test_memory_stays_near_the_size_of_the_output(sweep):
    voice = np.tile(sweep(48_000), 60)
    channels = np.stack([voice, -voice], axis=1)
    tracemalloc.start()
    audio = read_audio((channels, 48_000), rate=RATE)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 1.5 * audio.samples.nbytes
