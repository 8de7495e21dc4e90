"""The local engine: research by ranking, in which every claim is a source's own statement."""
