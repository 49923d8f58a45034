"""A stand-in for KEGG's REST service, on loopback. It logs requests and can inject faults.

It serves recorded replies where there are any. The rest are made from KEGG 2018: an organism's
KOs are those of its EC numbers, and its pathways those on which it has a KO.
"""

import gzip
import re
import threading
import time
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

FEW_MAPS = ("00020", "00030", "00220", "00230")
WEB_PAGE = b"<!DOCTYPE html>\n<html><body><h1>Down for maintenance</h1></body></html>\n"
DEFINITIONS = "K03553\trecA; a made-up definition\nK01679\tE4.2.1.2B, fumC; another [EC:4.2.1.2]\n"
_PREFIXES = re.compile(r"\b(?:path|ko|rn|ec):(?=\w)")


@cache
def _text(path):
    content = path.read_bytes()
    return (gzip.decompress(content) if path.suffix == ".gz" else content).decode()


@cache
def _table(path):
    return dict(line.split("\t")[:2] for line in _text(path).splitlines()[1:])


@cache
def _orthologs_on(path):
    return set(re.findall(r"ko:(K\d{5})", _text(path)))


class Recordings:
    """Replies in one of three styles: ``new``, ``old``, and ``bare`` without any prefix.

    ``maps`` limits the pathways that are listed; None lists all, also those with no recorded KGML.
    """

    def __init__(self, data, style="new", maps=FEW_MAPS):
        self.rest, self.kegg, self.style = data / "kegg-rest", data / "kegg-2018", style
        self.maps = maps
        self.replaced = {}
        """Replies by request that stand in for the recorded ones."""

    def recorded_maps(self):
        return sorted(file.stem[2:] for file in (self.kegg / "maps" / "ko").iterdir())

    def reply(self, path):
        """The text, or None where KEGG would answer 404."""
        if path in self.replaced:
            return self.replaced[path]
        dated = self.rest / "older" if self.style == "old" else self.rest
        match path.split("/"):
            case ["info", "kegg"]:
                return _text(dated / "info_kegg.txt")
            case ["get", "br:br08610"]:
                return _text(self.kegg / "br08610.keg.gz")
            case ["get", name, "kgml"] if name[2:] in self.recorded_maps():
                return _text(self.kegg / "maps" / "ko" / f"{name}.xml")
            case ["get", name, "kgml"] if name.startswith("hsa"):
                return _text(self.kegg / "maps" / "hsa" / f"{name}.xml")
            case ["list", "genome"]:
                return self._genomes()
            case ["list", "pathway"]:
                text = self._listed(_text(dated / "list_pathway.txt"))
            case ["list", "ko"]:
                text = re.sub("(?m)^(?=K)", "ko:" * (self.style == "old"), DEFINITIONS)
            case ["link", "reaction", "enzyme"]:
                text = _text(self.rest / "link_reaction_enzyme.txt.gz")
            case ["link", "ko", code]:
                text = self._genes(code)
            case ["list", "pathway", code]:
                text = self._listed(self._pathways(code))
            case _:
                return None
        return (_PREFIXES.sub("", text) if self.style == "bare" else text) or None

    def _listed(self, text):
        rows = text.splitlines(keepends=True)
        return "".join(r for r in rows if not self.maps or r.split("\t")[0][-5:] in self.maps)

    def _genomes(self):
        row = "gn:{0}\t{1}, ABCDE, 71421; {2}\n" if self.style == "old" else "{0}\t{1}; {2}\n"
        organisms = _text(self.rest / "older" / "list_organism.txt.gz").splitlines()
        rows = "".join(row.format(*line.split("\t")) for line in organisms)
        return rows + "T40001\tA genome without a code; segment 1\n"

    def _genes(self, code):
        if (recorded := self.rest / f"link_ko_{code}.txt.gz").exists():
            return _text(recorded)
        enzymes = set(_table(self.kegg / "enzymes.tsv.gz").get(code, "").split())
        orthologs = _table(self.kegg / "ko-enzymes.tsv").items()
        own = [ko for ko, listed in orthologs if enzymes.intersection(listed.split())]
        return "".join(f"{code}:g{number}\tko:{ko}\n" for number, ko in enumerate(own))

    def _pathways(self, code):
        if (recorded := self.rest / f"list_pathway_{code}.txt").exists():
            return _text(recorded)
        folder = self.kegg / "maps"
        if (folder / code).is_dir():
            numbers = sorted(file.stem[-5:] for file in (folder / code).iterdir())
        else:
            own = set(re.findall(r"K\d{5}", self._genes(code)))
            maps = self.maps or self.recorded_maps()
            maps = [number for number in maps if number in self.recorded_maps()]
            numbers = [n for n in maps if own & _orthologs_on(folder / "ko" / f"ko{n}.xml")]
        prefix = "path:" if self.style == "old" else ""
        return "".join(f"{prefix}{code}{n}\tA pathway - An organism\n" for n in numbers)


class StandIn(ThreadingHTTPServer):
    """Serves inside a ``with`` block, at ``url``."""

    def __init__(self, recordings):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.recordings = recordings
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests, self.times = [], []
        self.stalled, self.closing = threading.Event(), threading.Event()
        self._faults, self._lock = {}, threading.Lock()

    def fail(self, path, fault, times=1000):
        """Answer a request, or all that match a pattern, with an HTTP status or a named fault."""
        self._faults[path] = [fault] * times

    def mend(self):
        self._faults.clear()

    def take_requests(self):
        """The requests since the last call."""
        taken, self.requests = self.requests, []
        return taken

    def fault_for(self, path):
        with self._lock:
            self.requests.append(path)
            self.times.append(time.monotonic())
            due = (left for each, left in self._faults.items() if left and re.fullmatch(each, path))
            return next(due, [None]).pop()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *error):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """Clients that are cancelled or killed hang up."""


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        path = self.path.removeprefix("/")
        fault = self.server.fault_for(path)
        text = self.server.recordings.reply(path)
        body = (text or "").encode()
        rows = body[: body.rfind(b"\n", 0, len(body) // (2 + len(self.server.times) % 5)) + 1]
        match fault:
            case None if text is None:
                self._send(400 if path == "list/organism" else 404)
            case None:
                self._send(200, body)
            case int():
                self._send(fault)
            case "stall":
                self.server.stalled.set()
                self.server.closing.wait()
            case "hang up":
                pass
            case "empty":
                self._send(200, b"\n")
            case "web page":
                self._send(200, WEB_PAGE)
            case "cut in transit":
                self._send(200, rows, length=len(body))
            case "cut at source":
                self._send(200, body[: len(rows) + 15])
            case "cut without length":
                self._send(200, rows, length=False)
            case "no length":
                self._send(200, body, length=False)

    def _send(self, status, body=b"", length=None):
        self.send_response(status)
        if length is not False:
            self.send_header("Content-Length", length or len(body))
        if status == 302:
            self.send_header("Location", f"{self.server.url}/elsewhere")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


def closed_url():
    """An address on loopback at which nothing listens."""
    with StandIn(None) as server:
        return server.url
