"""The script that a new interpreter runs to become a student's process.

Most of its start would go on finding and opening some 250 modules' files, above all on Windows.
So the first interpreter packs their compiled code, and the launcher hands that pack to the later
ones. A pack is made before any student's code has run. To leave as much as it can to the pack,
this file imports next to nothing.
"""

import marshal
import os
import sys
from importlib.machinery import ExtensionFileLoader, ModuleSpec, PathFinder, SourceFileLoader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import IO, Any


def framed(content: bytes) -> bytes:
    return len(content).to_bytes(4) + content


def read_frame(stream: "IO[bytes]") -> bytes:
    """Return what `framed` wrote, or nothing if it is cut short."""
    size = int.from_bytes(stream.read(4))
    content = stream.read(size)
    return content if len(content) == size else b""


class Pack:
    """Stands in for Python's `PathFinder`, and remembers what that finds.

    `modules` has, by name, each one's file, folders and code, or None if there is no such module.
    A module in C has no code.
    """

    def __init__(self, content: bytes) -> None:
        self.modules: dict[str, Any] = marshal.loads(content) if content else {}

    def find_spec(self, name: str, path: "Any", target: object = None) -> ModuleSpec | None:
        if name not in self.modules:
            spec = PathFinder.find_spec(name, path)
            if spec is None:
                self.modules[name] = None
            elif isinstance(spec.loader, SourceFileLoader | ExtensionFileLoader):
                folders = spec.submodule_search_locations
                self.modules[name] = (spec.origin, folders, spec.loader.get_code(name))
            else:
                return spec
        if self.modules[name] is None:
            return None
        file, folders, code = self.modules[name]
        loader: Any = (SourceFileLoader if code else ExtensionFileLoader)(name, file)
        loader.get_code = lambda _: code
        spec = ModuleSpec(name, loader, origin=file)
        spec.has_location, spec.submodule_search_locations = True, folders and [*folders]
        return spec


def main(options: str, *path: str) -> None:
    sys.path[:] = path
    jobs, reports = open(os.dup(0), "rb"), open(os.dup(1), "wb")
    # Whatever a library prints as it loads must not be taken for a report.
    os.dup2(2, 1)
    pack = Pack(read_frame(jobs))
    is_first = not pack.modules
    sys.meta_path[sys.meta_path.index(PathFinder)] = pack
    import json

    from treeschool.run import child

    sys.meta_path[sys.meta_path.index(pack)] = PathFinder
    reports.write(framed(marshal.dumps(pack.modules) if is_first else b""))
    child.main(json.loads(options), jobs, reports)


if __name__ == "__main__":
    main(*sys.argv[1:])
