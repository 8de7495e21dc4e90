"""The work of research: the rounds of each engine, and the follow-ups that an editor asks for."""
