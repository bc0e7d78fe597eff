"""The layers around a worker. Each is used where the machine has it, and is then reported."""

import errno
import os
import sys
import sysconfig
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from gradino.worker import data
from gradino.worker.protocol import SCRATCH_BYTES, Boot

OPEN_FILES = 24
_PACKAGE_FOLDERS = ("site-packages", "dist-packages")
# threadpoolctl, which scikit-learn uses, finds the loaded libraries in this list.
_OWN_MAPS = "/proc/self/maps"
_DEVICES = ["/dev/null", "/dev/urandom"]
# A machine that has run short of something still has its layers: no worker may go without them.
_SHORTAGES = {errno.ENOSPC, errno.EDQUOT, errno.ENOMEM, errno.EMFILE, errno.ENFILE, errno.EAGAIN}
# How a kernel or a container says that it does not offer a layer.
_REFUSALS = {errno.ENOSYS, errno.EOPNOTSUPP, errno.EINVAL, errno.EPERM, errno.EACCES, errno.E2BIG}


class Sandbox:
    """Prepared once, after the allowed packages are imported, and entered by each worker."""

    def __init__(self, boot: Boot) -> None:
        self._boot = boot
        self._layers: dict[str, Callable[[Path], None]] = {}
        if sys.platform != "linux":
            return
        self._prepare("rlimits", self._rlimits)
        self._prepare("landlock", self._landlock)
        if "landlock" not in self._layers and os.geteuid() == 0:
            self._prepare("user", self._user)
        self._prepare("seccomp", self._seccomp)

    def _prepare(self, name: str, prepare: Callable[[], Callable[[Path], None]]) -> None:
        if name in self._boot["disabled"]:
            return
        try:
            self._layers[name] = prepare()
        except Exception as error:
            # The packages raise errors of several kinds where the kernel lacks a feature.
            if isinstance(error, MemoryError) or getattr(error, "errno", None) in _SHORTAGES:
                raise

    def enter(self, scratch: Path, before_filter: Callable[[], None] = lambda: None) -> list[str]:
        os.chdir(scratch)
        # `tempfile` remembers the parent's.
        os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = str(scratch)
        self._data_folders = data.link_into(scratch, self._boot["links"])
        entered = ["process"]
        for name in ("rlimits", "landlock", "user", "seccomp"):
            if name == "seccomp":
                before_filter()
            if name in self._layers:
                try:
                    self._layers[name](scratch)
                    entered.append(name)
                except OSError as error:
                    if error.errno not in _REFUSALS:
                        raise
        if "landlock" not in entered:
            data.refuse_writing(self._boot["links"].values())
        return entered

    def _rlimits(self) -> Callable[[Path], None]:
        import resource

        _mapped_pages()  # without /proc there is no such layer

        def apply(scratch: Path) -> None:
            limits = {
                resource.RLIMIT_AS: _mapped_pages() * resource.getpagesize()
                + (self._boot["memory_mb"] << 20),
                resource.RLIMIT_FSIZE: SCRATCH_BYTES // 4,
                resource.RLIMIT_NOFILE: OPEN_FILES,
                resource.RLIMIT_CORE: 0,
            }
            for kind, limit in limits.items():
                ceiling = resource.getrlimit(kind)[1]
                allowed = limit if ceiling == resource.RLIM_INFINITY else min(limit, ceiling)
                resource.setrlimit(kind, (allowed, allowed))

        return apply

    def _landlock(self) -> Callable[[Path], None]:
        from landlock import FSAccess, Ruleset

        every_right = FSAccess.all()
        read = FSAccess.READ_FILE | FSAccess.READ_DIR
        write = FSAccess.WRITE_FILE | (FSAccess.TRUNCATE & every_right)
        change = FSAccess.MAKE_REG | FSAccess.MAKE_DIR | FSAccess.REMOVE_FILE | FSAccess.REMOVE_DIR
        own = read | write | change | (FSAccess.REFER & every_right)
        libraries, packages = _library_folders(), _package_paths()
        packages += [Path(self._boot["shared"])] if self._boot["shared"] else []
        reads_maps = "threadpoolctl" in sys.modules

        def grants(paths: list[Path]) -> dict[str, FSAccess]:
            found = filter(Path.exists, paths)
            rights = {str(path): read if path.is_dir() else FSAccess.READ_FILE for path in found}
            return rights | dict.fromkeys(_DEVICES, FSAccess.READ_FILE | write)

        def ruleset(granted: dict[str, FSAccess], scratch: str) -> Ruleset:
            rules = Ruleset(every_right)
            for path, rights in (granted | {scratch: own}).items():
                rules.allow(path, rules=rights)
            return rules

        # A worker gets what both rulesets allow. The exact one has hundreds of rules, so it is
        # built once; the worker's own is coarse, but knows which scratch folder is its own.
        coarse = grants([*libraries, *packages])
        exact = [path for folder in libraries for path in _without_packages(folder)]
        shared = ruleset(grants([*exact, *packages]), self._boot["scratch"])
        shared.allow(sysconfig.get_path("stdlib"), rules=FSAccess.READ_DIR)
        if reads_maps:  # each worker's own ruleset narrows this to its one file
            shared.allow("/proc", rules=FSAccess.READ_FILE)

        def apply(scratch: Path) -> None:
            private = ruleset(coarse, str(scratch))
            if reads_maps:
                os.open(_OWN_MAPS, os.O_PATH)  # or the kernel may forget the file, and its rule
                private.allow(_OWN_MAPS, rules=FSAccess.READ_FILE)
            for rules in (private, shared):  # the kernel copies the first one's rules twice
                rules.apply()
                os.close(rules._fd)  # or the worker could add rules for the next one

        return apply

    def _user(self) -> Callable[[Path], None]:
        import pwd
        import resource

        taken = {user.pw_uid for user in pwd.getpwall()}
        uid = next(uid for uid in range(20_000 + os.getpid() % 40_000, 65_000) if uid not in taken)
        Path(self._boot["scratch"]).chmod(0o711)
        _reach_python_by_descriptor()

        def apply(scratch: Path) -> None:
            for folder in {scratch, *self._data_folders}:
                os.chown(folder, uid, uid)
            resource.setrlimit(resource.RLIMIT_NPROC, (64, 64))
            os.setgroups([])
            os.setgid(uid)
            os.setuid(uid)

        return apply

    def _seccomp(self) -> Callable[[Path], None]:
        from gradino.worker.syscalls import prepare_filter

        apply = prepare_filter()
        return lambda scratch: apply()


def _mapped_pages() -> int:
    # In a new worker, each layer of Python's own files would cost pages to copy.
    sizes = os.open("/proc/self/statm", os.O_RDONLY)
    try:
        return int(os.read(sizes, 100).split()[0])
    finally:
        os.close(sizes)


def _package_paths() -> list[Path]:
    """The allowed packages and what they imported, but not Gradino, which may hold a course."""
    paths = []
    for name, module in list(sys.modules.items()):
        if "." in name or name in sys.stdlib_module_names or name in ("gradino", "__main__"):
            continue
        found = vars(module).get("__path__") or [vars(module).get("__file__")]
        for path in map(Path, filter(None, found)):
            paths += [path, path.with_name(f"{name}.libs")]
    return [path for path in paths if path.exists()]


def _library_folders() -> list[Path]:
    """Python's standard library, and the shared libraries that it may still need to load."""
    lines = Path(_OWN_MAPS).read_text().splitlines()
    mapped = [Path(line.split(maxsplit=5)[5]) for line in lines if "/lib" in line and ".so" in line]
    folders = {path.parent for path in mapped if path.name.startswith(("libc.", "libc-", "libffi"))}
    folders |= {Path(sysconfig.get_path("stdlib")), Path(sysconfig.get_path("platstdlib"))}
    folders |= {Path(entry) for entry in sys.path if entry.endswith("lib-dynload")}
    return [*sorted(folders), Path("/etc/ld.so.cache"), Path("/usr/share/zoneinfo")]


def _without_packages(folder: Path) -> Iterator[Path]:
    """Paths that cover `folder`, except for any `site-packages` in it."""
    if folder.name in _PACKAGE_FOLDERS:
        return
    if any(any(folder.glob(f"{at}{name}")) for name in _PACKAGE_FOLDERS for at in ("", "python*/")):
        for child in folder.iterdir():
            yield from _without_packages(child) if child.is_dir() else [child]
    else:
        yield folder


def _reach_python_by_descriptor() -> None:
    """Let an unprivileged worker import from a Python that lies in root's closed home."""
    closed = [
        entry
        for entry in sys.path
        if Path(entry).is_dir()
        and not all(parent.stat().st_mode & 0o001 for parent in Path(entry).resolve().parents)
    ]
    doors = {entry: f"/proc/self/fd/{os.open(entry, os.O_PATH)}" for entry in closed}

    def through_door(path: str) -> str:
        entry = max((e for e in doors if Path(path).is_relative_to(e)), key=len, default=None)
        return path if entry is None else doors[entry] + path.removeprefix(entry)

    sys.path[:] = map(through_door, sys.path)
    for module in list(sys.modules.values()):
        if isinstance(getattr(module, "__dict__", {}).get("__path__"), list):
            module.__path__ = [through_door(path) for path in module.__path__]
