"""Word, Excel and PowerPoint files, read as they are displayed."""
