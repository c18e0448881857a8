import pytest

from phonoprobe.annotation.annotator import Annotator
from phonoprobe.annotation.voices import BuiltInVoice
from phonoprobe.corpora.spoken_language import SpokenLanguage


@pytest.fixture(scope="session")
def harmony():
    return SpokenLanguage.read()


@pytest.fixture(scope="session")
def annotator(harmony):
    """The real one, at 8 kHz: it is trained once for all tests."""
    return Annotator(harmony, BuiltInVoice(harmony, 8000), 8000)
