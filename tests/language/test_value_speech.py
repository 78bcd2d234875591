import pytest

from voiceprompt.language import load
from voiceprompt.language.speech import spoken


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("4:00 PM", "4 PM"),
        ("8:00", "8 o'clock"),
        ("8:05 am", "8 oh 5 am"),
        ("09:00–10:30", "9 o'clock to 10:30"),
        ("1-5 users", "1 to 5 users"),
        ("$5-$10", "5 dollars to 10 dollars"),
        ("$1/month", "1 dollar per month"),
        ("€4.50", "4 euros 50"),
        ("-$5k", "minus 5 thousand dollars"),
        ("$5K", "5 thousand dollars"),
        ("$1.5M", "1 point 5 M dollars"),
        ("−5°C", "minus 5 degrees C"),
        ("100 MB/s", "100 megabytes per second"),
        ("wait 5ms.", "wait 5 milliseconds."),
        ("2026-03-03", "March third 2026"),
        ("Mar 21", "March twenty first"),
        # These only look like values.
        ("555-1234", "555 dash 1234"),
        ("3-1", "3 dash 1"),
        ("3D", "3 D"),
        ("5 bucks", "5 bucks"),
        ("1:02:03", "1:02:03"),
    ],
)
def test_values_are_said_as_people_say_them(written, said):
    assert spoken(written, load("en")) == said
