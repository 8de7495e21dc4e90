import os
import sys

import django

from tests.operations.faults.world import World

if __name__ == "__main__":
    kills, seed = map(int, sys.argv[1:3])
    with World(seed) as world:
        os.environ.update(world.settings)
        django.setup()
        from tests.operations.faults.storm import Storm

        sys.exit(Storm(world, seed).run(kills))
