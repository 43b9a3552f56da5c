"""Builds one engine's index, answers a query and prints its peak memory. It imports no other."""

import sys
from pathlib import Path

from benchmarks.engines import engine_class
from benchmarks.timing import megabytes

name, corpus, folder, query, language, *stopped = sys.argv[1:]
engine = engine_class(name)(Path(corpus), Path(folder), language, stopped)
engine.build()
engine.search_ids(query)
print(megabytes(), flush=True)
