"""What a server needs of the engine beside its jobs: its stores, its cores, and whole lists."""

from metaphylo.jobs import CORES as CORES
from metaphylo.long_lists import LongLists as LongLists
from metaphylo.long_lists import keep_from_now_on as keep_from_now_on
from metaphylo.store import Store as Store
from metaphylo.store import cache_folder as cache_folder
from metaphylo.store import checkout as checkout
from metaphylo.store import content_key as content_key
from metaphylo.store import ensure_dir as ensure_dir
