import numpy as np
import pytest

from tonguetip.audio.features import deltas, log_mel, mel_filters, mfcc, power_spectra
from tonguetip.audio.pitch import pitch

NOISE = np.random.default_rng(0).standard_normal(200_123).astype(np.float32)


def test_log_mel_is_the_filtered_spectrum_across_blocks():
    expected = np.log10(power_spectra(NOISE, 0, 1250) @ mel_filters(80).T)
    np.testing.assert_allclose(log_mel(NOISE), expected, atol=1e-4)


def test_a_frame_is_centred_on_its_own_stretch():
    click = np.zeros(1600, np.float32)
    click[5 * 160 + 80] = 1
    power = power_spectra(click, 0, 10)[:, 0]
    assert power[5] == pytest.approx(1)
    assert power[4] == pytest.approx(power[6], rel=1e-4)


def test_a_tone_peaks_in_the_band_that_holds_it():
    tone = np.sin(2 * np.pi * 1000 * np.arange(8000) / 16_000).astype(np.float32)
    assert log_mel(tone)[20].argmax() == mel_filters(80)[:, 25].argmax()  # bins are 40 Hz apart


def test_mfcc_does_not_depend_on_gain():
    np.testing.assert_allclose(mfcc(NOISE[:8000] / 1000), mfcc(NOISE[:8000]), atol=2e-3)


@pytest.mark.parametrize("samples", [0, 159, 160, 1000])
def test_short_silence_gives_finite_features(samples):
    features = mfcc(np.zeros(samples, np.float32))
    assert features.shape == (samples // 160, 39)
    assert np.isfinite(features).all()


def test_the_delta_of_a_ramp_is_its_slope():
    np.testing.assert_allclose(deltas(3.0 * np.arange(6)[:, None])[1:-1], 3)


@pytest.mark.parametrize("f0", [80, 125, 220, 340, 480])
def test_pitch_of_a_buzz(f0):
    time = np.arange(8000) / 16_000
    buzz = sum(np.sin(2 * np.pi * f0 * k * time) / k for k in range(1, 12))
    np.testing.assert_allclose(pitch(buzz)[5:-5], f0, rtol=0.02)


def test_noise_and_silence_have_no_pitch():
    assert np.isnan(pitch(NOISE[:16_000])).all()
    assert np.isnan(pitch(np.zeros(1600))).all()
