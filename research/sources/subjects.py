"""Whom an assignment is about, where the reporter left that to the question or ran two names together."""

import re
from itertools import pairwise

from common.english.lexicon import BODIES, DETERMINERS, word_set
from common.english.names import Mention, fullest, labelled_with, looks_personal, mentions_in
from common.english.sentences import split_sentences
from common.english.tokens import content_words, is_common, words

_ASKS_OF = word_set("do does did is are was were has have had will would can could should compare compared")
_CONCERNS = word_set("about against at by for of")
_COMPARES = word_set("differ differs difference differences compare compares compared versus vs than unlike")
_JOINS = re.compile(r"(?:['’]s?)?(?:,|,? (?:and|or|vs\.?|versus|&)) (?:the )?")
_AND = re.compile(r" (?:and|or|vs\.?|versus) ", re.IGNORECASE)


def subjects_in(question: str) -> tuple[list[str], list[str]]:
    """The names that it asks of, then those that it only speaks about. A pair stays joined for `separate`."""
    if not any(word.islower() for word in question.split() if content_words(word)):
        return [], []  # In capitals or as a title, every word looks like a name.
    asked: list[str] = []
    concerned: list[str] = []
    compares = bool(_COMPARES & set(words(question)))
    for sentence in split_sentences(question):
        verb, _, rest = sentence.partition(" ")
        if verb in ("Will", "May") and sentence.endswith("?"):
            sentence = f"would {rest}"  # The verb, which would be read as a first name.
        if (
            is_common(verb)
            and rest[:1].isupper()
            and verb.lower() not in _ASKS_OF
            and not sentence.endswith("?")
        ):
            sentence = f"{verb.lower()} about {rest}"  # "Summarize Huw David's points."
        opens_list = re.match(r"\w+(?:,| and| or) [A-Z]", sentence) and not sentence.startswith("In")
        text = f"compare {sentence}" if opens_list else sentence
        for group in _lists(text):
            before = words(text[: group[0].start])[-2:]
            has_article = bool(before) and before[-1] in DETERMINERS
            link = "".join(before[-2:-1] if has_article else before[-1:])
            owns = text[group[-1].end : group[-1].end + 1] in ("'", "’")
            names = [mention.name for mention in group if _may_be_party(mention, has_article and not owns)]
            if len(names) == 2 and text[group[0].end : group[1].start] == " and ":
                names, owns = [" and ".join(names)], True
            after = words(text[group[-1].end :][:30])[:1] if text[group[-1].end :].startswith(" ") else []
            describes = bool(after and content_words(after[0])) and not after[0].endswith("ed")
            is_person = looks_personal(group[0].name) and not has_article and link not in ("in", "near")
            if (
                link in _ASKS_OF
                or not link
                or (compares and link in ("from", "than", "with", "to", "between"))
            ):
                asked += names
            elif len(names) > 1 or owns or (not describes and (link in _CONCERNS or is_person)):
                concerned += names
    people = [mention.name for mention in mentions_in(question) if looks_personal(mention.name)]
    people = [name for name in people if not question.startswith(name) or name in asked + concerned]

    def in_full(found: list[str]) -> list[str]:
        return list(dict.fromkeys(fullest(name, people) for name in found))

    return in_full(asked), in_full(concerned)


def _lists(sentence: str) -> list[list[Mention]]:
    """The names, with those that stand in one list together."""
    mentions = mentions_in(sentence)
    groups = [[mention] for mention in mentions[:1]]
    for previous, mention in pairwise(mentions):
        if _JOINS.fullmatch(sentence[previous.end : mention.start]):
            groups[-1].append(mention)
        else:
            groups.append([mention])
    return groups


def _may_be_party(mention: Mention, has_article: bool) -> bool:
    """ "The Welsh Government" acts; "the Bill" and "FY2018" do not."""
    parts = mention.name.split()
    if any(sum(map(str.isdigit, part)) > 1 or re.fullmatch(r"Q\d", part) for part in parts):
        return False
    if len(parts) == 1 and (re.fullmatch("[A-Z]{2}", parts[0]) or parts[0].endswith(("ian", "ish", "ese"))):
        return False
    if has_article and not mention.title:
        return len(parts) > 1 and parts[-1].lower() in BODIES and not all(map(is_common, parts))
    return True


def separate(subject: str, texts: list[str]) -> list[str]:
    """ "Zoom and Slack" is two. "Marks and Spencer" is one, where the documents never name either alone."""
    parts = _AND.split(subject)
    is_one = (
        len(parts) != 2
        or parts[0].casefold() == parts[1].casefold()
        or any(len(content_words(part)) < len(words(part)) or len(part.split()) > 3 for part in parts)
        or (words(parts[1])[-1:] and words(parts[1])[-1] in BODIES | {"sons"} and is_common(parts[0]))
    )
    if is_one:
        return [subject]
    joined = re.compile(rf"{re.escape(parts[0])} (?:and|&) {re.escape(parts[1])}", re.IGNORECASE)
    together = any(joined.search(text) for text in texts)
    apart = all(any(labelled_with(joined.sub(" ", text), part) for text in texts) for part in parts)
    return [subject] if together and not apart else parts
