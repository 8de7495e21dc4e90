"""The local models' outputs, kept so that the same pair is not read twice."""

import json
import sqlite3
import threading


class Scores:
    """For one process or, if `path` names a file, for all that share it."""

    def __init__(self, path=None):
        self.lock = threading.Lock()
        self.db = sqlite3.connect(path or ":memory:", timeout=60, check_same_thread=False)
        self.db.execute("pragma synchronous = off")
        self.db.execute("create table if not exists scores (key text primary key, value text)")

    def get_many(self, keys):
        with self.lock:
            found = [self.db.execute("select * from scores where key = ?", [key]).fetchone() for key in keys]
        return {key: json.loads(value) for key, value in filter(None, found)}

    def set_many(self, values):
        with self.lock, self.db:
            rows = [(key, json.dumps(value)) for key, value in values.items()]
            self.db.executemany("replace into scores values (?, ?)", rows)
