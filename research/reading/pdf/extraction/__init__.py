"""The program that opens PDFs and pictures. `research.reading.pdf.process` starts it.

It runs as a process of its own because PDFium is not thread-safe, and because a hostile file can make it
unpack gigabytes, spin or crash. It imports nothing from the rest of the project, so that it starts quickly.
"""
