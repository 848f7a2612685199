import io
import socket
import struct

import numpy as np
import pytest

from tonguetip.audio import read_audio
from tonguetip.errors import AudioError

RATE = 16_000


def read(content, rate=RATE):
    return read_audio(io.BytesIO(content), rate=rate).samples


def error(samples, expected):
    """Relative error; a shift of one sample gives 0.3 on the sweep."""
    assert abs(len(samples) - len(expected)) <= 0.03 * RATE  # Codecs pad the end.
    count = min(len(samples), len(expected))
    return np.linalg.norm(samples[:count] - expected[:count]) / np.linalg.norm(expected)


def sphere(samples, order):
    header = (
        f"NIST_1A\n   1024\nchannel_count -i 1\nsample_count -i {len(samples)}\n"
        f"sample_rate -i {RATE}\nsample_n_bytes -i 2\n"
        f"sample_byte_format -s2 {'01' if order == '<' else '10'}\nend_head\n"
    )
    return header.encode().ljust(1024) + np.rint(samples * 32768).astype(order + "i2").tobytes()


@pytest.mark.parametrize(
    ("container", "codec", "rate", "tolerance"),
    [
        ("wav", "pcm_u8", 11_025, 0.03),
        ("wav", "pcm_s16le", 16_000, 0.001),
        ("wav", "pcm_s16le", 8_000, 0.001),
        ("wav", "pcm_s24le", 96_000, 0.001),
        ("wav", "pcm_s32le", 48_000, 0.001),
        ("wav", "pcm_f32le", 44_100, 0.001),
        ("wav", "pcm_f64le", 22_050, 0.001),
        ("wav", "pcm_mulaw", 8_000, 0.03),
        ("wav", "pcm_alaw", 8_000, 0.03),
        ("aiff", "pcm_s16be", 44_100, 0.001),
        ("caf", "pcm_s16le", 44_100, 0.001),
        ("flac", "flac", 44_100, 0.001),
        ("mp3", "libmp3lame", 44_100, 0.1),
        ("ipod", "aac", 44_100, 0.1),
        ("ipod", "alac", 44_100, 0.001),
        ("ogg", "libopus", 48_000, 0.1),
        ("webm", "libopus", 48_000, 0.1),
    ],
)
def test_every_encoding_gives_the_same_sound_at_the_same_time(
    sweep, encode, container, codec, rate, tolerance
):
    content = encode(sweep(rate), rate, container, codec)
    assert error(read(content), sweep(RATE)) < tolerance
    assert read_audio(io.BytesIO(content)).rate == rate


@pytest.mark.parametrize(
    ("container", "codec"),
    [("webm", "libopus"), ("wav", "pcm_s16le"), ("wav", "pcm_s24le"), ("flac", "flac")],
)
def test_a_live_recording_states_no_duration(sweep, encode, container, codec):
    content = encode(sweep(48_000), 48_000, container, codec, live=True)
    assert error(read(content), sweep(RATE)) < 0.1


@pytest.mark.parametrize("rate", [8_000, 16_000])
def test_a_recorded_mp3_delay_longer_than_a_frame(sweep, encode, rate):
    content = bytearray(encode(sweep(rate), rate, "mp3", "libmp3lame"))
    # FFmpeg's writer understates LAME's delay of 576 samples at these rates, so put it in the tag.
    field = content.index(b"Info") + 141
    content[field : field + 2] = (576 << 4 | content[field + 1] & 15).to_bytes(2, "big")
    assert error(read(content), sweep(RATE)) < 0.1


@pytest.mark.parametrize("container", ["mp4", "matroska"])
def test_sound_track_of_a_longer_video(sweep, encode, container):
    content = encode(sweep(48_000), 48_000, container, "aac", video=True)
    assert error(read(content), sweep(RATE)) < 0.1


@pytest.mark.parametrize("order", "<>")
def test_sphere(sweep, order):
    content = sphere(sweep(RATE), order)
    assert error(read(content), sweep(RATE)) < 0.001
    with pytest.raises(AudioError, match="file is truncated"):
        read(content[:-1000])


@pytest.mark.parametrize("gains", [(1, 1), (1, 0), (0, 1), (1, -1), (0, 0, 1, 0, 0, 0), (1,) * 8])
@pytest.mark.parametrize(("container", "codec"), [("wav", "pcm_s16le"), ("flac", "flac")])
def test_channels_mix_to_the_same_sound(sweep, encode, container, codec, gains):
    channels = np.outer(sweep(44_100), np.float32(gains))
    assert error(read(encode(channels, 44_100, container, codec)), sweep(RATE)) < 0.001


@pytest.mark.parametrize(
    ("container", "codec", "options"),
    [
        ("wav", "pcm_s16le", None),
        ("wav", "pcm_mulaw", None),
        ("aiff", "pcm_s16be", None),
        ("flac", "flac", None),
        ("mp3", "libmp3lame", None),
        ("adts", "aac", None),
        ("ipod", "aac", None),
        ("ipod", "aac", {"movflags": "frag_keyframe+empty_moov"}),
        ("ogg", "libopus", None),
        ("webm", "libopus", None),
    ],
)
@pytest.mark.parametrize("share", [0.003, 0.3, 0.9])
def test_a_truncated_file_is_named_as_such(sweep, encode, container, codec, options, share):
    content = encode(sweep(48_000), 48_000, container, codec, options=options)
    with pytest.raises(AudioError, match="file is truncated" if share > 0.1 else "truncated"):
        read(content[: int(len(content) * share)])


def test_a_wav_whose_sizes_were_never_filled_in(sweep, encode):
    content = bytearray(encode(sweep(RATE), RATE, "wav", "pcm_s16le"))
    data = content.index(b"data")
    struct.pack_into("<I", content, 4, data)
    struct.pack_into("<I", content, data + 4, 0)
    assert error(read(content), sweep(RATE)) < 0.001


def test_chunks_around_the_sound_are_not_sound(sweep, encode):
    content = encode(sweep(RATE), RATE, "wav", "pcm_s16le")
    odd = b"note\x03\0\0\0\xe9\xe9\xe9\0"
    assert np.array_equal(read(content[:12] + odd + content[12:] + odd), read(content))


@pytest.mark.parametrize(("container", "codec"), [("mp3", "libmp3lame"), ("flac", "flac")])
def test_a_tag_at_the_end_in_a_legacy_code_page(sweep, encode, container, codec):
    content = encode(sweep(44_100), 44_100, container, codec) + b"TAG" + b"\xe9" * 125
    assert error(read(content), sweep(RATE)) < 0.1


def test_joined_mp3_files_of_different_rates_and_channels(sweep, encode):
    first = encode(sweep(44_100), 44_100, "mp3", "libmp3lame")
    second = encode(np.outer(sweep(32_000), np.float32([1, 1])), 32_000, "mp3", "libmp3lame")
    samples = read(first + second)
    assert len(samples) / RATE == pytest.approx(4, abs=0.2)
    assert error(samples[: 2 * RATE], sweep(RATE)) < 0.1
    assert samples[2 * RATE :].std() > 0.1


def test_damage_in_the_middle_is_an_error(sweep, encode):
    content = bytearray(encode(sweep(48_000), 48_000, "ipod", "aac"))
    content[4000:6000] = b"\xff" * 2000
    with pytest.raises(AudioError, match="damaged"):
        read(content)


@pytest.mark.parametrize(
    "script",
    [
        "ffconcat version 1.0\nfile other.wav\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\nother.wav\n#EXT-X-ENDLIST\n",
    ],
)
@pytest.mark.parametrize("name", ["list.wav", "list.m3u8", "list.ffconcat"])
def test_a_playlist_opens_no_other_file(sweep, encode, tmp_path, monkeypatch, script, name):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "other.wav").write_bytes(encode(sweep(RATE), RATE, "wav", "pcm_s16le"))
    (tmp_path / name).write_text(script)
    with pytest.raises(AudioError, match="not audio"):
        read_audio(name)


def test_no_address_is_opened():
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        address = f"http://127.0.0.1:{server.getsockname()[1]}/a.ts"
        with pytest.raises(AudioError, match="No such file"):
            read_audio(address)
        with pytest.raises(AudioError, match="not audio"):
            read(f"#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\n{address}\n".encode())
        with pytest.raises(BlockingIOError):
            server.accept()


def test_a_stated_duration_beyond_the_limit_is_refused_before_decoding(sweep, encode):
    content = bytearray(encode(sweep(RATE), RATE, "flac", "flac"))
    struct.pack_into(">I", content, 22, 5 * 3600 * RATE)
    with pytest.raises(AudioError, match="limit of 4 hours"):
        read(content)
