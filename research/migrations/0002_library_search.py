"""A full-text index on the library. SQLite drops a table's triggers when a migration rebuilds the table, so
one that alters LibraryClaim must make them again."""

from django.db import migrations

_ADD = "INSERT INTO library_search (rowid, search_text) VALUES (new.id, new.search_text);"
_REMOVE = (
    "INSERT INTO library_search (library_search, rowid, search_text) "
    "VALUES ('delete', old.id, old.search_text);"
)
STATEMENTS = {
    "postgresql": [
        "CREATE INDEX library_search ON research_libraryclaim USING gin (to_tsvector('english', search_text))"
    ],
    "sqlite": [
        "CREATE VIRTUAL TABLE library_search USING fts5(search_text, content='research_libraryclaim', "
        "content_rowid='id', tokenize='porter unicode61', columnsize=0)",
        f"CREATE TRIGGER library_added AFTER INSERT ON research_libraryclaim BEGIN {_ADD} END",
        f"CREATE TRIGGER library_removed AFTER DELETE ON research_libraryclaim BEGIN {_REMOVE} END",
        "CREATE TRIGGER library_changed AFTER UPDATE OF search_text ON research_libraryclaim "
        f"BEGIN {_REMOVE} {_ADD} END",
        "INSERT INTO library_search (library_search) VALUES ('rebuild')",
    ],
}


def create(apps, schema_editor):
    for statement in STATEMENTS[schema_editor.connection.vendor]:
        schema_editor.execute(statement)


class Migration(migrations.Migration):
    dependencies = [("research", "0001_initial")]

    operations = [migrations.RunPython(create)]
