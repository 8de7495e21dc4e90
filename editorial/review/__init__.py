"""What an editor is shown of a piece, and where it stands."""
