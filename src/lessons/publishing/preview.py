"""`lessons preview`: serves a built site on loopback, as any static host would."""

from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from lessons.language import UserError


class Handler(SimpleHTTPRequestHandler):
    # On Windows, Python takes these from the registry, where they are often wrong.
    extensions_map = {  # noqa: RUF012
        ".js": "text/javascript",
        ".mjs": "text/javascript",
        ".wasm": "application/wasm",
    }

    def log_message(self, *_line: object) -> None:
        pass


def server_for(folder: Path, port: int) -> ThreadingHTTPServer:
    return ThreadingHTTPServer(("127.0.0.1", port), partial(Handler, directory=str(folder)))


def preview(folder: Path, port: int) -> None:
    if not (folder / "jupyter-lite.json").is_file():
        raise UserError(f"{folder} holds no site. Build it first, with: lessons site {folder}")
    try:
        server = server_for(folder, port)
    except (OSError, OverflowError) as error:
        raise UserError(f"Cannot use port {port}: {error}. Choose another with --port.") from None
    print(f"The site is at http://127.0.0.1:{server.server_port}/ until Ctrl+C.", flush=True)
    with server:
        server.serve_forever()
