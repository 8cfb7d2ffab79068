"""Files written whole or not at all. The thin command uses this, so it imports only `os`."""

import os


def write_whole(path: "str | os.PathLike[str]", data: bytes, *, private: bool = False) -> None:
    """Replace `path` atomically, creating its folders. A private file is its owner's alone."""
    if os.path.exists(path) and not os.path.isfile(path):
        # A pipe or a device, such as /dev/stdout, is written to and never replaced.
        with open(path, "wb") as stream:
            stream.write(data)
        return
    if os.fspath(path).endswith(("/", os.sep)):
        raise IsADirectoryError(21, "Is a directory", os.fspath(path))
    target = os.path.realpath(path)
    folder = os.path.dirname(target)
    os.makedirs(folder, mode=0o700 if private else 0o777, exist_ok=True)
    draft = os.path.join(folder, f".lsearch-{os.urandom(6).hex()}.part")
    flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)
    descriptor = os.open(draft, flags, 0o600 if private else 0o666)
    try:
        with open(descriptor, "wb") as stream:
            stream.write(data)
            if private:
                stream.flush()
                os.fsync(descriptor)
        if not private and os.path.exists(target):
            os.chmod(draft, os.stat(target).st_mode & 0o777)
        os.replace(draft, target)
    except BaseException:
        os.unlink(draft)
        raise


def decode(data: bytes) -> str:
    """Text as editors save it: UTF-8 or UTF-16, with or without a mark, any line ending."""
    import webencodings

    text: str = webencodings.decode(data, "utf-8", "strict")[0]
    return text.replace("\r\n", "\n").replace("\r", "\n")
