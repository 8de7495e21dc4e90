"""Scripts for ChatServer that play the researcher: one competent, one that invents things."""

import json

from common.english.tokens import stems

INVENTED_QUOTE = "we hand every file to the Ministry of Clouds"
INVENTED_URL = "https://invented.example/secret-policy"
INVENTED_FIGURE = "4,321 days"
INVENTED_FACT = "sells its customers’ files to a zeppelin broker"


def competent(request):
    """Searches, opens what it finds, and claims the sentences that share most words with a question."""
    briefing = json.loads(request.user)
    if request.schema_name == "ResearchFrame":
        return {"sub_questions": [briefing["question"][:300]], "subjects": []}
    if request.schema_name == "ResearchStep":
        return _next_step(briefing)
    claims = [
        claim([key], f"{subject or 'The source'} says: {text}", [question], subject=subject)
        for subject in briefing["subjects"] or [""]
        for key, text, question in _telling_sentences(briefing, subject)[: min(briefing["room"], 3)]
    ]
    answered = bool(claims or briefing["held"]) and "search" not in briefing.get("extent", "")
    return reading(claims, done=answered)


def inventive(request):
    """Plans as the competent one does, and then makes up quotes, ids, addresses, figures and facts."""
    if request.schema_name != "ResearchReading":
        return competent(request)
    briefing = json.loads(request.user)
    subject = next(iter(briefing["subjects"]), "The company")
    said = [(["D99"], f"{subject} keeps nothing at all on its servers.")]
    for key, _, _ in _telling_sentences(briefing, subject)[:1]:
        said += [
            ([key], f"{subject} says “{INVENTED_QUOTE}”."),
            ([key], f"{subject} sets out its rules at {INVENTED_URL}."),
            ([key], f"{subject} keeps files for {INVENTED_FIGURE}."),
            ([key], f"{subject} respects privacy."),
            ([key], f"{subject} {INVENTED_FACT}."),
        ]
    gaps = [{"subject": subject, "question_id": "Q1", "do_not_say": f"why files stay {INVENTED_FIGURE}"}]
    return reading([claim(ids, text, subject=subject) for ids, text in said], done=True, gaps=gaps)


def sentences_in(briefing):
    return {
        key: text
        for document in briefing["documents"]
        for run in document["text"]
        for key, text in run.items()
        if key.isdigit()
    }


def step(tool, query="", ids=()):
    plan = {"question": "What do its documents say?", "entities": ["its documents"], "plan": f"Use {tool}."}
    return plan | {"tool": tool, "query": query, "ids": list(ids)}


def claim(sentence_ids, text, question_ids=("Q1",), **fields):
    plain = {"support": "direct", "does_not_say": "", "reasoning": "", "weight": "useful", "amends": ""}
    cited = {"sentence_ids": list(sentence_ids), "question_ids": list(question_ids)}
    return {"subject": "", **cited, "claim": text, **plain, **fields}


def reading(claims=(), *, done=False, **fields):
    notes = {"learned": "NOTE-TO-SELF read the result.", "next_step": "" if done else "Go on."}
    return {
        "claims": list(claims),
        "withdraw": [],
        "conflicts": [],
        "gaps": [],
        "set_aside": [],
        **notes,
        **fields,
    }


def _next_step(briefing):
    tools, tried = briefing["tools"], briefing["tried"]
    open_questions = [question["text"] for question in briefing["questions"] if not question["answered"]]
    unread = not all(page["read"] for page in briefing["pages"])
    if "editor_note" in briefing and unread:
        return step("search_documents", open_questions[0])
    for question in open_questions:
        if unread and f"captured documents: {question[:120]}" not in tried:
            return step("search_documents", question)
    if open_questions and "open_pages" in tools:
        return step("open_pages", ids=[lead["id"] for lead in briefing["leads"][:4]])
    for question in open_questions:
        query = " ".join([briefing["subject"], *question.split()[:12]]).strip()
        if "search_web" in tools and not any(query[:100] in line for line in tried):
            return step("search_web", query)
    return step("stop")


def _telling_sentences(briefing, subject):
    questions = {key: set(stems(text)) for key, text in briefing["questions"].items()}
    scored = [
        (len(asked.intersection(stems(text))), key, text, question)
        for key, text in sentences_in(briefing).items()
        if text.endswith(".") and len(text) < 700 and (len(briefing["subjects"]) < 2 or subject in text)
        for question, asked in questions.items()
    ]
    best = {}
    for shared, key, text, question in sorted(scored, key=lambda entry: -entry[0]):
        if shared >= 2:
            best.setdefault(key, (key, text, question))
    return list(best.values())
