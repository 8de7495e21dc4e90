"""Recognising a publisher's notice that a page has been corrected or retracted."""

import re

from common.english.sentences import split_sentences

_WORK = r"(?:article|story|report|post|paper|piece|study|release|column|page|statement|headline|item)"
_LABEL = r"correction|corrected|clarification|retraction|retracted|withdrawn|erratum|corrigendum"
_DATE = r"(?:[ ,(]{1,2}[\w ,./]{0,22}\d[\w ,./:]{0,14}?\)?)?"
_LABELLED = re.compile(
    rf"\W{{0,3}}(?:(?:{_LABEL}|expression of concern|for the record)s?(?: (?:& |and )?(?:amplifications"
    rf"|clarifications|appended|notice|note|article))?{_DATE} ?[:.—–-] ?\S)",
    re.IGNORECASE,
)
_NOTE = re.compile(r"\W{0,3}(?:editor['’]?s['’]? note|note|update)[^:]{0,40}:", re.IGNORECASE)
_ADMITS = re.compile(
    r"\b(?:incorrect|wrong|mis(?:stat|identif|spel|quot|report|attribut|tak)|erro(?:r|neous)|inaccura"
    r"|correct(?:ed|ion|s)|retract|withdr[ae]w|could not be verified|standards"
    r"|(?:originally|previously|initially) (?:said|stated|reported))",
    re.IGNORECASE,
)
_STATED = re.compile(
    rf"\bthis {_WORK} (?:has (?:now |since )?been|was|is) (?:\w+ and )?"
    r"(?:corrected|amended|retracted|withdrawn"
    r"|(?:updated|revised|changed|edited)[\w ,]{0,30} to (?:correct|clarify|remove|fix))"
    rf"|\b(?:earlier|previous|original|prior) versions? of this {_WORK}"
    rf"|\b(?:retract(?:ed|s|ing)|withdr(?:awn?|ew)) this {_WORK}"
    rf"|\b(?:correction|retraction|erratum|expression of concern) (?:to|of|for) this {_WORK} (?:was|has)",
    re.IGNORECASE,
)
_ITSELF = re.compile(
    rf"\bthis (?:{_WORK}|version)\b"
    r"|^\W*(?:an?|the) (?:earlier|previous|original) (?:version|headline|caption)"
    r"|\b(?:editing|reporting|production) error|\bwe (?:regret|apologi[sz]e for) th",
    re.IGNORECASE,
)
_WAS_WRONG = re.compile(
    r"\b(?:incorrectly|wrongly|erroneously|mis(?:stated|identified|spel[lt]|quoted|reported|attributed|named)"
    r"|error\b|corrects|refiled|no longer stands? by)",
    re.IGNORECASE,
)
_SUPPOSES = re.compile(r"\b(?:may|might|if|any|please)\b")
_HEADING = re.compile(
    rf"\W*(?:{_LABEL}|expression of concern)(?: notice| article|s (?:&|and) \w+tions)?\W*", re.IGNORECASE
)
# "Correction: you may ask us to correct your data" is a right, and "Corrections: write to us" an invitation.
_ADDRESSES_READER = re.compile(r"\b(?:you|your|right to|contact|e-?mail us|policy)\b", re.IGNORECASE)


def is_correction(text: str, heading: str = "") -> bool:
    text = text[:1_000]
    if _STATED.search(text) or (_NOTE.match(text) and _ADMITS.search(text)):
        return bool(_STATED.search(text)) or not _ADDRESSES_READER.search(text)
    if any(
        _ITSELF.search(sentence) and _WAS_WRONG.search(sentence) and not _SUPPOSES.search(sentence)
        for sentence in (split_sentences(text) if _WAS_WRONG.search(text) else ())
    ):
        return not _ADDRESSES_READER.search(text[:80])
    is_labelled = _LABELLED.match(text) or _HEADING.fullmatch(heading) or text in ("RETRACTED", "WITHDRAWN")
    return bool(is_labelled) and not _ADDRESSES_READER.search(split_sentences(text or "-")[0])
