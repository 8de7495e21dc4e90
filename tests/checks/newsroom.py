"""Invented sources and articles. A line that opens with ✗ must be flagged, and any other must pass.

Words after ⇒ must be in the reason; words after ⇏ must not. A line that opens with + continues its paragraph.
"""

POLICIES = {
    "quillo.md": """# Quillo privacy policy

We will delete or anonymize your recordings within 30 days after you close your account.

We use your videos to provide the service. Data is kept in our backups for 60 days.

When you cancel, we remove your content from our servers.
""",
    "tessel.md": """# Tessel data agreement

Tessel keeps server logs for 14 days. We encrypt files in transit.

We will return or destroy customer data when the contract ends.
""",
}
COURT = {
    "indictment.txt": """Indictment

The grand jury alleges that Martin Coyle took $250,000 from the Harbour Trust between 2027 and 2029.

Coyle was the treasurer of the Harbour Trust. He was elected to the city council in 2024.
""",
    "report.txt": """Council hears from engineers

The council met on March 5, 2030, to discuss the Eastmere bridge. The bridge opened in 1962.

Ida Lusk, the city engineer, inspected the bridge in January. “The bridge is safe for pedestrians but \
dangerous for lorries,” she said. “We need to act now, and we need to act together.”

Owen Pike, the mayor, said: “I do not believe the contractor cut corners.” He said the repairs would cost \
$4 million.

“I think the closure is a terrible mistake,” said Nora Bell, a shopkeeper.

The contractor is Brindle Marine. Brindle Marine is based in Westvale. It employs 310 people.

Lusk expects that the bridge will reopen in October.
""",
}
RESULTS = {
    "halden.txt": """Halden results

Adjusted earnings were $41 million. Net income was $(3,402). Our margin decreased 970 basis points.

Inventory (in thousands of dollars) was 8,200. Organic sales grew 6%.

We shipped 98 452 pumps and 1.250.000 valves during the year.

We are the most trusted supplier in the industry.
""",
    "borel.txt": "Borel results\n\nBorel's revenue was $77 million. Borel opened 12 stores.\n",
}
CHECKS = {
    "checks.csv": """month,state,permit,handgun,long_gun,totals
2030-03,Eastmere,31000,150211,93000,274211
2030-03,Westvale,9000,31000,20000,60000
2030-03,Tarn,5000,45000,40000,90000
2030-02,Eastmere,20000,70000,50000,140000
2030-02,Westvale,8000,22000,15000,45000
2030-02,Tarn,4000,30000,26000,60000
2029-03,Eastmere,25776,90000,60000,175776
2029-03,Westvale,6000,20000,14000,40000
2029-03,Tarn,5000,40000,35000,80000
"""
}

ARTICLES = {
    "accusing headline": (POLICIES, "✗ # How work apps break the law by keeping your data"),
    "headline in title case": (COURT, "✗ # Mayor Pike Hid Bridge Dangers From Voters"),
    "headline with no verb": (COURT, "✗ # Owen Pike’s bridge racket"),
    "sound headline": (COURT, "# Bridge repairs would cost $4 million, mayor says"),
    "labels": (
        POLICIES,
        """✗ # Quillo keeps backups for 600 days ⇒ 60 days
        ✗ ## Quillo, which sells your videos
        ## What Tessel says
        ✗ ## Tessel, a serial privacy offender
        ✗ ## How Tessel spies on its customers ⇒ accusation""",
    ),
    "short sentences": (
        COURT,
        """Owen Pike is the mayor.
        + ✗ He lied. ⇒ accusation
        + ✗ Was he paid to lie?
        + ✗ He knew.
        ✗ Did Pike take a bribe?
        ✗ Nobody checked.
        ✗ Pike is a crook.
        What happens next?""",
    ),
    "quotations": (
        COURT,
        """✗ “The bridge is safe,” Ida Lusk said. ⇒ cut short
        ✗ “The bridge is … dangerous,” Ida Lusk said.
        ✗ Owen Pike said: “I do … believe the contractor cut corners.” ⇒ not
        ✗ Owen Pike said that “the contractor cut corners.” ⇒ not
        ✗ “We need to act now [against the mayor],” Lusk said. ⇒ adds
        “We need to act now,” Lusk said, “and we need to act together.”
        “The [Eastmere] bridge is safe for pedestrians but dangerous for lorries,” Ms. Lusk said.""",
    ),
    "mouths": (
        COURT,
        """Owen Pike, the mayor, said the repairs would cost $4 million.
        + ✗ “We need to act now, and we need to act together,” he said. ⇒ Lusk
        ✗ Ida Lusk said the repairs would cost $4 million. ⇒ Pike
        Ida Lusk inspected the bridge in January.
        + She said it was dangerous for lorries.""",
    ),
    "companies": (
        POLICIES,
        """Quillo says it removes a customer’s content from its servers on cancellation.
        + That clause does not mention transcripts.
        + ✗ It says it keeps server logs for 14 days. ⇏ 60 days
        Tessel says it encrypts files in transit.
        + ✗ It says data is kept in backups for 60 days. ⇏ 14 days
        ✗ Quillo says it deletes recordings within 30 days after an account is closed. ⇒ or anonymize
        ✗ Tessel says it destroys customer data when the contract ends. ⇒ return or
        Quillo says it deletes or anonymizes recordings within about a month of an account’s closure.
        Quillo says data stays in its backups for 60 days.
        + ✗ That clause does not say how long data is kept in backups. ⇒ 60 days""",
    ),
    "figures": (
        RESULTS,
        """✗ Halden said earnings were $41 million. ⇒ Adjusted
        ✗ Halden said sales grew 6%. ⇒ Organic
        ✗ Halden said net income was $3,402. ⇒ sign
        ✗ Halden said inventory was $8,200. ⇒ in thousands
        ✗ Halden said revenue was $80 million. ⇏ $77
        Halden said it had a net loss of $3,402.
        Halden said inventory was $8.2 million.
        Halden said its margin fell by nearly 10 points.
        Halden said it shipped 98,452 pumps.
        Halden said it shipped 1.25 million valves.
        ✗ Halden said it shipped 1,250 valves.
        Borel opened a dozen stores.""",
    ),
    "sound reporting": (
        COURT,
        """The council discussed the Eastmere bridge on Tuesday.
        ✗ The council discussed the Eastmere bridge on Friday. ⇒ Tuesday
        The bridge opened in 1962.
        The contractor, Brindle Marine, is a Westvale company with 310 employees.
        Mr. Pike, the mayor, put the cost of repairs at $4 million.
        Ida Lusk is the city engineer.
        + She expects the bridge to reopen in October.
        Mr. Coyle, a former treasurer of the Harbour Trust, won a council seat in 2024.
        The indictment alleges that Coyle took a quarter of a million dollars from the Harbour Trust.""",
    ),
    "attribution": (
        COURT | RESULTS,
        """✗ Mr. Coyle took $250,000 from the Harbour Trust. ⇒ only alleges ⇏ Mr
        ✗ The closure is a terrible mistake. ⇒ opinion
        ✗ The bridge will reopen in October.
        ✗ Halden is the most trusted supplier in the industry. ⇒ about itself
        There was a mention of the closure being a mistake.
        Halden said it shipped 98,452 pumps.
        + It is the most trusted supplier in the industry, it added.""",
    ),
    "tables": (
        CHECKS,
        """Eastmere recorded 274,211 checks in March 2030.
        ✗ Eastmere recorded 247,211 checks in March 2030. ⇒ 274,211
        ✗ Westvale recorded 274,211 checks in March 2030. ⇒ 60,000
        ✗ Eastmere recorded 274,211 checks in February 2030. ⇒ 140,000
        Tarn recorded 45,000 handgun checks in March 2030.
        Checks in Westvale rose 50 percent from March 2029 to March 2030.
        ✗ Checks in Westvale fell 50 percent from March 2029 to March 2030.
        Tarn recorded 30,000 more checks in March 2030 than in February 2030.
        ✗ Tarn recorded 30,000 fewer checks in March 2030 than in February 2030.
        Tarn recorded 30,000 fewer checks in February 2030 than in March 2030.
        Tarn recorded 30,000 more checks than Westvale in March 2030.
        ✗ Westvale recorded 30,000 more checks than Tarn in March 2030. ⇒ opposite
        The states recorded 424,211 checks in all in March 2030.
        Eastmere accounted for 65 percent of all checks in March 2030.
        Eastmere had the most checks in March 2030.
        ✗ Westvale had the most checks in March 2030.""",
    ),
}
