"""Everything that a person can change. Each function checks the right, makes the change and audits it.

Pages, the API and the commands all call these. Slow work is left to a job, so none of them loads a model.
"""
