"""From a grammar to what its annotator listens for and its probes count.

Slots are numbered outward from where root and affix meet: `root_v1` is the root's vowel nearest the affix,
transparent vowels aside, and a consonant at that boundary is `root_edge`.
"""

import itertools
from collections import Counter
from pathlib import Path
from typing import Any

from phonoprobe.corpora import BUILTIN
from phonoprobe.corpora.grammar import Grammar
from phonoprobe.corpora.harmony_rule import Kind, Morphemes
from phonoprobe.corpora.spoken_language import Shape, SpokenLanguage
from phonoprobe.errors import blamed_on
from phonoprobe.files.yaml_text import read_yaml

BUILTIN_LANGUAGES = ("harmony", "suffix_harmony")
_CUES = {"front": "f2", "back": "f2", "high": "f1", "low": "f1"}
_ESPEAK = {
    **{
        "i": "i:",
        "ɪ": "I",
        "ɛ": "E",
        "æ": "a",
        "ɑ": "A:",
        "ɔ": "O:",
        "ʊ": "U",
        "u": "u:",
        "ʌ": "V",
        "ə": "@",
    },
    **{"pʰ": "p", "tʰ": "t", "kʰ": "k", "ɡ": "g", "tʃ": "tS", "dʒ": "dZ", "ʃ": "S", "ʒ": "Z"},
    **{"θ": "T", "ð": "D", "ŋ": "N", "ɹ": "r"},
}
# Features that only the local rule's labels use.
_UNCHANGED, _ALTERNATING, _CONDITIONING = "changed_by_rule", "named_in_rule", "conditions_rule"


def read_language(path: Path | None = None) -> SpokenLanguage:
    """A file of slots and shapes, or of roots, affixes and rules. With no `path`, the harmony study's."""
    path = path or BUILTIN / "harmony.yaml"
    content = read_yaml(path)
    with blamed_on(str(path), separator=": "):
        if content.keys() & {"slots", "shapes"}:
            return SpokenLanguage.model_validate(content)
        if "articulators" in content:
            raise ValueError("this is a language of gestures, for GestNet; a spoken one has 'segments'")
        return _Slots(Grammar.model_validate(content)).language()


class _Slots:
    def __init__(self, grammar: Grammar) -> None:
        self._grammar, self._affix, self._words = grammar, grammar.affix, grammar.surface_words()
        transparent, vowels = grammar.harmony.transparent if grammar.harmony else [], grammar.vowels
        self._class_of = {
            segment: "n" if segment in transparent else "v" if segment in vowels else "c"
            for segment in grammar.segments
        }
        self._fillers: dict[str, list[str]] = {}
        self._shapes = [{kind: self._slots(kind, word[kind]) for kind in word} for word in self._words]
        self._forms = {
            kind: list(dict.fromkeys(shape[kind] for shape in self._shapes)) for kind in self._shapes[0]
        }

    def language(self) -> SpokenLanguage:
        grammar = self._grammar
        if "root_v1" not in self._fillers:
            raise ValueError("some root needs a vowel that is not transparent")
        # The words' own shapes come first, since the first that fits is taken.
        own = [_joined(shape) for shape in self._shapes]
        forms = [[*forms, ()] if kind != "root" else forms for kind, forms in self._forms.items()]
        shapes = dict.fromkeys([*own, *(sum(parts, ()) for parts in itertools.product(*forms))])
        labels, study = self._labels()
        feature = grammar.harmony.feature if grammar.harmony else ""
        names = {segment: _ESPEAK[segment] for segment in grammar.segments if segment in _ESPEAK}
        language = SpokenLanguage.model_validate(
            {
                "segments": self._features(),
                "slots": self._fillers,
                "shapes": [" ".join(shape) for shape in shapes],
                "labels": labels | grammar.labels,
                "study": study,
                "cues": {feature: _CUES[feature]} if feature in _CUES else {},
                "spellings": grammar.spellings,
                "espeak": {"stress": "root_v1", "names": names | grammar.espeak},
                "words": list(dict.fromkeys(" ".join(_joined(word)) for word in self._words)),
            }
        )
        for word, shape in zip(self._words, own, strict=True):
            self._check(language, word, shape, own)
        return language

    def _slots(self, kind: Kind, morpheme: list[str]) -> Shape:
        leftward = kind == "prefix" or (kind == "root" and self._affix == "suffix")
        counts: Counter[str] = Counter()
        slots: list[str] = []
        for segment in reversed(morpheme) if leftward else morpheme:
            own = self._class_of[segment]
            at_edge = own == "c" and not slots
            counts[own] += not at_edge
            slots.append(f"{kind}_edge" if at_edge else f"{kind}_{own}{counts[own]}")
            self._fillers[slots[-1]] = [other for other, its in self._class_of.items() if its == own]
        return tuple(reversed(slots) if leftward else slots)

    def _features(self) -> dict[str, list[str]]:
        grammar, marked = self._grammar, {}
        if rule := grammar.local_rule:
            marked = {
                _UNCHANGED: list(rule.changes),
                _ALTERNATING: [*rule.changes, *rule.changes.values()],
                _CONDITIONING: grammar.matching(rule.beside),
            }
        return {
            segment: features + [feature for feature, have in marked.items() if segment in have]
            for segment, features in grammar.segments.items()
        }

    def _labels(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """The labels, and the part that each plays in the probes."""
        grammar, affix, vowel = self._grammar, self._affix, f"{self._affix}_v1"
        parts: dict[str, tuple[str, dict[str, Any]]] = {}
        study: dict[str, Any] = {}
        if not (forms := [form for form in self._forms[affix] if form]):
            return {}, {}
        if any(vowel not in form for form in forms):
            raise ValueError(f"each {affix} needs a vowel that is not transparent, by which it is counted")
        parts["affixed"] = f"{affix}ed", {"has": vowel}
        if len(forms) > 1:
            offsets = {slot: place - form.index(vowel) for form in forms for place, slot in enumerate(form)}
            letters = {
                slot: "V" if self._fillers[slot][0] in grammar.vowels else "C"
                for slot in sorted(offsets, key=offsets.__getitem__)
            }
            parts["affix"] = affix, {"spells": letters}
        if harmony := grammar.harmony:
            parts["trigger"] = f"root_{harmony.feature}", {"slot": "root_v1", "is": [harmony.feature]}
            parts["harmonic"] = "harmonic", {"slot": vowel, "is": [harmony.feature], "same_as": "root_v1"}
        if rule := grammar.local_rule:
            edges = ["root_edge", f"{affix}_edge"]
            own, other = edges if rule.side == "root" else edges[::-1]
            if own not in self._fillers or (rule.beside and other not in self._fillers):
                raise ValueError(
                    f"the local rule never applies: it needs consonants where root and {affix} meet"
                )
            where = {"slot": own} | (
                {"if": other, "if_is": [_CONDITIONING]} if rule.beside else {"if": vowel}
            )
            parts["local_error"] = "local_error", where | {"is": [_UNCHANGED]}
            study["local_context"] = where | {"is": [_ALTERNATING]}
        return dict(parts.values()), study | {part: name for part, (name, _) in parts.items()}

    def _check(self, language: SpokenLanguage, word: Morphemes, shape: Shape, shapes: list[Shape]) -> None:
        """No word of the language may be labelled as anything but what it is."""
        segments = list(_joined(word))
        if (heard := tuple(language.parse(segments) or ())) != shape:
            other = self._words[shapes.index(heard)]
            raise ValueError(
                f"{_written(word)} cannot be told from a word like {_written(other)}: "
                "the order of consonants and vowels must show where the root ends"
            )
        labels = language.label(segments)
        if labels.get("harmonic") == 0:
            raise ValueError(
                f"the rules make {_written(word)}, whose {self._affix} does not agree with its root "
                "in the harmony's feature: check triggers, changes and direction"
            )
        if labels.get("local_error") == 1:
            raise ValueError(f"the local rule makes {_written(word)}, which it would change again")


def _joined(parts: Morphemes | dict[Kind, Shape]) -> Shape:
    return tuple(itertools.chain(*parts.values()))


def _written(word: Morphemes) -> str:
    return "-".join("".join(morpheme) for morpheme in word.values() if morpheme)
