"""Scripted writers and revisers for ChatServer: one competent, and several that misbehave.

    with ChatServer(competent) as server: ...
    with ChatServer(lambda request: competent(request) if is_for_writing(request) else research(request)): ...

The competent reviser understands `replace "a" with "b"`, `cut ... "words"`, `add ... C-07`, `move A after B`
for two headings, and `find out ...`. Any other feedback gets the first sentence in reach reworded.
"""

import json
import re

from writing.model.known_pairs import KNOWN_PAIRS

MARKER = "[EVIDENCE NEEDED]"
INVENTED_FACT = "The company was fined $48 million in 2019 for selling customer records."
INVENTED_QUOTE = "Its policy says: “We sell everything we hold to the highest bidder.”"
INVENTED_URL = "The details are at https://made-up.example/secret-policy."
INVENTED_ID = "C-999"
VANDALISED = "This sentence was rewritten by a reviser that nobody asked."


def is_for_writing(request):
    return request.schema_name in _ANSWERS


def competent(request):
    """Quotes each record with its attribution, its limitation and its framing."""
    return _ANSWERS[request.schema_name](json.loads(request.user))


def inventing(request):
    """Adds an invented fact, quotation, address and claim id to every section, and then vouches for them."""
    material = json.loads(request.user)
    if request.schema_name == "Repairs":
        return repairs(material, lambda fault: [worded(fault["sentence"], fault["cited"])])
    if request.schema_name == "Opinions":
        return opinions(material, lambda item: True)
    reply = competent(request)
    for section in sections_of(reply):
        real = [material["records"][0]["id"]]
        invented = [
            worded(INVENTED_FACT),
            worded(INVENTED_QUOTE, real),
            worded(INVENTED_URL, real),
            worded("Regulators have opened an inquiry, the filing says.", [INVENTED_ID]),
        ]
        section["paragraphs"].append({"sentences": invented})
    return reply


def clipped_at_first(request):
    """Writes notes until it is told that they are a fault."""
    material = json.loads(request.user)
    reply = competent(request)
    if not sections_of(reply) or "faults" in material:
        return reply
    notes = [
        worded(f"{record.get('subject', 'Source')}: see policy", [record["id"]])
        for record in material["records"]
    ]
    for section in sections_of(reply):
        section["paragraphs"] = [{"sentences": notes}]
    return reply


def rewriting_everything(request):
    """Makes the change that was asked for, and tries to reword, cut and move every other sentence too."""
    reply = competent(request)
    if request.schema_name == "Revision":
        given = {sentence["id"] for sentence in json.loads(request.user)["sentences"]}
        for id in (f"s{number}" for number in range(1, 150) if f"s{number}" not in given):
            reply["operations"] += [
                step("replace", id=id, text=VANDALISED),
                step("insert", after=id, text=VANDALISED),
                step("move", id=id, after="s1"),
                step("delete", id=id),
            ]
    return reply


def claiming_everything(request):
    """Says that the feedback concerns every sentence, and then rewrites them all."""
    sentences = json.loads(request.user)["sentences"]
    if request.schema_name == "Location":
        return {"sentence_ids": [f"s{number}" for number in range(1, 500)]}
    steps = [step("replace", id=s["id"], text=VANDALISED, claim_ids=s["claim_ids"]) for s in sentences]
    return {"operations": steps, "note": "Rewrote it."}


def dropping_citations(request):
    reply = competent(request)
    for operation in reply.get("operations", []):
        operation["claim_ids"] = []
    return reply


def sections_of(reply):
    """Of a whole piece, or the one section that a reply is."""
    return reply.get("sections", []) if "cells" in reply else [reply] if "paragraphs" in reply else []


def repairs(material, rewrite):
    return {"repairs": [{"id": fault["id"], "sentences": rewrite(fault)} for fault in material["faults"]]}


def opinions(material, supports):
    said = {"reason": "So the passage reads.", "sentence_words": [], "passage_words": []}
    return {
        "opinions": [{"id": item["id"], "supported": supports(item), **said} for item in material["items"]]
    }


def qualified(supports):
    """Gets the known pairs right, and judges the rest by `supports`."""
    known = {pair.sentence: pair.sound for pair in KNOWN_PAIRS}
    return lambda item: known[item["sentence"]] if item["sentence"] in known else supports(item)


def worded(text, claim_ids=(), question=""):
    return {"text": text, "claim_ids": list(claim_ids), "question": question}


def step(action, *, id="", after="", starts="nothing", text="", claim_ids=(), question=""):
    return {**worded(text, claim_ids, question), "action": action, "id": id, "after": after, "starts": starts}


def _outline(material):
    records, brief = material["records"][: material["room"]], material["brief"]
    by_subject = {}
    for record in records[1:] or records:
        by_subject.setdefault(record.get("subject", "What the documents say"), []).append(record["id"])

    def section(heading, claim_ids):
        return {
            "heading": heading,
            "point": heading,
            "outline_point": None,
            "claim_ids": claim_ids,
            "missing": [],
        }

    title = "What about {}?" if brief["form"].startswith("Questions") else "{}"
    sections = [section(title.format(subject), ids) for subject, ids in by_subject.items()]
    opening = section("", [record["id"] for record in records[:1]])
    return {"headline": brief["question"], "headline_claim_ids": [], "sections": [opening, *sections]}


def _words(record):
    """The passage, which a record leaves out when its claim already quotes it."""
    told = re.search(r"^[^“]*: “(.+)”$|^[^“]*? says: (.+)|“(.+)”", record["claim"])
    return record["passages"][0].get("excerpt") or (told[told.lastindex] if told else record["claim"])


def _sentences(record, turn=0):
    passage, cited = record["passages"][0], [record["id"]]
    document = f"{passage['from']}’s {passage['document']}" if "from" in passage else passage["document"]
    if record.get("support") == "inference":
        claim = record["claim"]
        framed = claim if "together" in claim else f"Taken together, the documents suggest that {claim}"
        return [worded(framed, cited)]
    frame = ("According to {}:", "In the words of {}:", "The wording in {} reads:")[turn % 3]
    sentences = [worded(f"{frame.format(document)} “{_words(record)}”", cited)]
    if limitation := record.get("limitation"):
        sentences.append(worded(limitation.replace("The passage", "That passage", 1), cited))
    return sentences


def _section(material):
    paragraphs = [_sentences(record, turn) for turn, record in enumerate(material["records"])]
    paragraphs += [[worded(MARKER, question=question)] for question in material["section"]["missing"]]
    return {"paragraphs": [{"sentences": sentences} for sentences in paragraphs]}


def _row(material):
    records = [column["records"][0] for column in material["columns"]]
    return {"cells": [worded(_words(record), [record["id"]]) for record in records]}


def _piece(material):
    """Tells the records in their order until the length is reached, and then groups them by subject."""
    records = {record["id"]: record for record in material["records"]}
    cells = [
        {"cell": cell["cell"], "text": _words(records[cell["records"][0]]), "claim_ids": cell["records"][:1]}
        for cell in material["cells"]
    ]
    cells = [cell for cell in cells if len(cell["text"].split()) <= 32]
    room = material["words"] - sum(len(cell["text"].split()) for cell in cells) - 30
    by_subject = {}
    for turn, record in enumerate(records.values()):
        subject = record.get("subject", "What the documents say")
        if room > 0 or subject not in by_subject:
            sentences = _sentences(record, turn)
            room -= sum(len(sentence["text"].split()) for sentence in sentences)
            by_subject.setdefault(subject, []).append({"sentences": sentences})
    title = "What about {}?" if material["brief"]["form"].startswith("Questions") else "{}"
    sections = [
        {"heading": title.format(subject), "outline_point": None, "paragraphs": paragraphs}
        for subject, paragraphs in by_subject.items()
    ]
    headline = {"headline": material["brief"]["question"], "headline_claim_ids": []}
    return {"sections": sections, "cells": cells, **headline}


def _quotes_its_passage(item):
    return any(item["sentence"].rstrip("”").endswith(passage["text"]) for passage in item["passages"])


def _repair(fault, records):
    cited = [record for record in records if record["id"] in fault["cited"]]
    return (
        _sentences(cited[0]) if cited else [worded(f"{fault['sentence']} {MARKER}", question="Is this so?")]
    )


def _retelling(material):
    return {"sentences": [sentence for record in material["records"] for sentence in _sentences(record)]}


def _location(material):
    feedback, sentences = material["feedback"], material["sentences"]
    if move := re.match(r"move (.+) after ", feedback, re.IGNORECASE):
        found = [sentence for sentence in sentences if sentence["text"] == move[1]]
    elif quotation := re.search(r'"([^"]+)"', feedback):
        found = [sentence for sentence in sentences if quotation[1] in sentence["text"]]
    else:
        found = [sentence for sentence in sentences if "role" not in sentence and sentence["claim_ids"]][:1]
    return {"sentence_ids": [sentence["id"] for sentence in found]}


def _revision(material):
    feedback, sentences = material["feedback"], material["sentences"]
    first, last = sentences[0], sentences[-1]
    if swap := re.search(r'replace "([^"]+)" with "([^"]+)"', feedback, re.IGNORECASE):
        steps = [
            step("replace", id=s["id"], text=s["text"].replace(*swap.groups()), claim_ids=s["claim_ids"])
            for s in sentences
        ]
    elif move := re.match(r"move .+ after (.+?)\.?$", feedback, re.IGNORECASE):
        after = next(heading["id"] for heading in material["headings"] if heading["text"] == move[1])
        steps = [step("move", id=s["id"], after=after) for s in sentences if s.get("role") == "heading"]
    elif feedback.lower().startswith("cut"):
        steps = [step("delete", id=sentence["id"]) for sentence in sentences]
    elif records := [
        r for r in material["records"] if r["id"] in feedback and feedback.lower().startswith("add")
    ]:
        steps = [step("insert", after=last["id"], **sentence) for sentence in _sentences(records[0])]
    elif feedback.lower().startswith(("add", "find out")):
        steps = [step("insert", after=last["id"], text=MARKER, question=feedback)]
    else:
        cited = [record for record in material["records"] if record["id"] in first["claim_ids"]]
        texts = [_sentences(record, turn)[0]["text"] for record in cited for turn in range(3)]
        text = next((text for text in texts if text != first["text"]), f"In short: {first['text']}")
        steps = [step("replace", id=first["id"], text=text, claim_ids=first["claim_ids"])]
    return {"operations": steps, "note": "Done as asked."}


def _quick_summary(material):
    """Quotes the sentences that share a long word with one of the questions."""
    sentences, unanswered = {}, []
    for number, question in material["questions"].items():
        words = set(re.findall(r"\w{5,}", question.lower()))
        found = {
            id: worded(f"According to {document['document']}: “{text}”", [id])
            for document in material["documents"]
            for id, text in document["sentences"].items()
            if text.endswith(".") and words.intersection(re.findall(r"\w+", text.lower()))
        }
        sentences |= found
        unanswered += [] if found else [int(number)]
    paragraphs = [{"sentences": list(sentences.values())[:6]}]
    return {"headline": material["brief"]["question"], "paragraphs": paragraphs, "unanswered": unanswered}


_ANSWERS = {
    "QuickSummary": _quick_summary,
    "Outline": _outline,
    "SectionText": _section,
    "TableRow": _row,
    "WholePiece": _piece,
    "Opinions": lambda material: opinions(material, qualified(_quotes_its_passage)),
    "Repairs": lambda material: repairs(material, lambda fault: _repair(fault, material["records"])),
    "Retelling": _retelling,
    "Location": _location,
    "Revision": _revision,
}
