#!/usr/bin/env python
from editorial.site.cli import main

if __name__ == "__main__":
    main()
