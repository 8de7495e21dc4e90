"""Scripts for ChatServer that play the researcher: one competent, one that invents things."""

import json

from common.english.tokens import stems

SHAPES = ("ResearchFrame", "ResearchStep", "ResearchReflection")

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
        claim([key], f"{briefing['subject'] or 'The source'} says: {text}", [question])
        for key, text, question in _telling_sentences(briefing)
    ]
    return reflection(claims[: min(briefing["room"], 3)])


def inventive(request):
    """Plans as the competent one does, and then makes up quotes, ids, addresses, figures and facts."""
    if request.schema_name != "ResearchReflection":
        return competent(request)
    briefing = json.loads(request.user)
    subject = briefing["subject"] or "The company"
    claims = [claim(["D99.p1.s1"], f"{subject} keeps nothing at all on its servers.")]
    for key, _, _ in _telling_sentences(briefing)[:1]:
        claims += [
            claim([key], f"{subject} says “{INVENTED_QUOTE}”."),
            claim([key], f"{subject} sets out its rules at {INVENTED_URL}."),
            claim([key], f"{subject} keeps files for {INVENTED_FIGURE}."),
            claim([key], f"{subject} respects privacy."),
            claim([key], f"{subject} {INVENTED_FACT}."),
        ]
    return reflection(claims)


def step(tool, query="", ids=()):
    plan = {"question": "What do its documents say?", "entities": ["its documents"], "plan": f"Use {tool}."}
    return plan | {"tool": tool, "query": query, "ids": list(ids)}


def claim(sentence_ids, text, question_ids=("Q1",), support="direct", does_not_say="", reasoning=""):
    return {
        "sentence_ids": list(sentence_ids),
        "question_ids": list(question_ids),
        "claim": text,
        "support": support,
        "does_not_say": does_not_say,
        "reasoning": reasoning,
    }


def reflection(claims=(), *, done=False, set_aside=()):
    notes = {"learned": "NOTE-TO-SELF read the result.", "gaps": "Some remain.", "next_step": "Go on."}
    return {"claims": list(claims), "set_aside": list(set_aside), **notes, "done": done}


def _next_step(briefing):
    tools, tried = briefing["tools"], briefing["tried"]
    open_questions = [question["text"] for question in briefing["questions"] if not question["answered"]]
    if "editor_note" in briefing and "search_documents" in tools:
        return step("search_documents", open_questions[0])
    for question in open_questions:
        if "search_documents" in tools and f"captured documents: {question[:120]}" not in tried:
            return step("search_documents", question)
    if open_questions and "open_pages" in tools:
        return step("open_pages", ids=[lead["id"] for lead in briefing["leads"][:4]])
    for question in open_questions:
        query = " ".join([briefing["subject"], *question.split()[:12]]).strip()
        if "search_web" in tools and not any(query[:100] in line for line in tried):
            return step("search_web", query)
    return step("stop")


def _telling_sentences(briefing):
    scored = [
        (len(set(stems(text)) & set(stems(question["text"]))), key, text, question["id"])
        for passage in briefing["result"]
        for key, text in passage.get("sentences", {}).items()
        for question in briefing["questions"]
    ]
    best = {}
    for shared, key, text, question in sorted(scored, key=lambda entry: -entry[0]):
        if shared >= 2:
            best.setdefault(key, (key, text, question))
    return list(best.values())
