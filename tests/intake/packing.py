"""Making uploads for the intake tests."""

import io
import tarfile
import zipfile

from commands import write
from evenhand.intake import Entry, gather_upload, read_upload

SUFFIXES = {".java", ".py"}
CARD = b"class Card {}\n"


def zipped(files, compression=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path, data in files.items():
            member = path if isinstance(path, zipfile.ZipInfo) else zipfile.ZipInfo(path)
            archive.writestr(member, data, compression)
    return buffer.getvalue()


def tarred(files, compression="", tar_format=tarfile.PAX_FORMAT):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=f"w:{compression}", format=tar_format, encoding="utf-8") as archive:
        for path, data in files.items():
            member = path if isinstance(path, tarfile.TarInfo) else tarfile.TarInfo(path)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return buffer.getvalue()


def read_file(folder, name, data):
    return read_upload(write(folder, {name: data}) / name, SUFFIXES)


def gather(files, **options):
    entries = [Entry(path, lambda data=data: io.BytesIO(data)) for path, data in files.items()]
    return gather_upload("ada", entries, SUFFIXES, **options)


def paths(upload):
    return [file.path for file in upload.files]
