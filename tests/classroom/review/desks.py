"""A real `evenhand review` on one tiny class, and a marker's browser tab."""

import csv
import http.client
import io
import subprocess
import sys
import zipfile
from urllib.parse import urlsplit

from classroom.classes import RIGHT, WRONG, Desk
from commands import write

ADA, BEN, CYD = "Ada Lovelace_101", "Ben Okri_102", "Cyd Charisse_103"
STATUS_WHEN_IDLE = """async () => {
  while (document.body.ariaBusy) await new Promise((resolve) => addEventListener("idle", resolve, { once: true }));
  return document.getElementById("status").textContent;
}"""


def grade_tiny_class(home):
    """Ada is right and has a README. Ben and Cyd fail in the same way. Dee's code does not compile."""
    desk = Desk(home)
    desk.add_manual_criterion()
    uploads = {
        ADA: {"counter.py": f"{RIGHT}# by Ada Lovelace\n", "lovelace_notes.md": "<b>Notes</b>\nI counted.\n"},
        BEN: {"counter.py": WRONG},
        CYD: {"counter.py": WRONG + "# mine\n"},
        "Dee Rees_104": {"counter.py": RIGHT.replace("def two(self):", "def two(self)")},
    }
    worksheet = ["Identifier,Full name,Grade,Maximum grade,Last modified (grade)"]
    for student, files in uploads.items():
        write(desk.submissions / f"{student}_assignsubmission_file", files)
        name, number = student.split("_")
        worksheet.append(f"Participant {number},{name},,15.00,-")
    write(home, {"worksheet.csv": "\n".join(worksheet)})
    finished = desk.command("--gradebook", "worksheet.csv", "--hand-back")
    assert finished.returncode == 0, finished.stderr
    return desk


class Server:
    def __init__(self, desk):
        self.desk, self.out = desk, desk.out
        self.start()

    def start(self):
        command = [sys.executable, "-m", "evenhand", "review", self.out, "--no-open"]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        self.address = self.process.stdout.readline().strip()
        self.host, self.base = urlsplit(self.address)[1:3]

    def kill(self):
        self.process.kill()
        self.process.communicate()

    def request(self, path, body=None, **headers):
        """The response and its text. The path is sent as it is written."""
        connection = http.client.HTTPConnection(self.host)
        headers["Content-Type"] = "application/x-www-form-urlencoded"
        connection.request("POST" if body else "GET", path, body, headers)
        response = connection.getresponse()
        text = response.read().decode()
        connection.close()
        return response, text

    def table(self, name):
        with (self.out / name).open(encoding="utf-8-sig", newline="") as rows:
            return list(csv.DictReader(rows))

    def decisions(self, *columns):
        rows = self.table("adjustments.csv")
        return [cells for row in rows if any(cells := tuple(row.get(column) or "" for column in columns))]

    def handed_back(self, student):
        with zipfile.ZipFile(io.BytesIO((self.out / "reports.zip").read_bytes())) as archive:
            [name] = [name for name in archive.namelist() if name.startswith(student)]
            return archive.read(name).decode()


def press(page, *keys):
    """Press keys without waiting between them, as a quick typist does. A text in a list is typed. Gives the status."""
    for key in keys:
        if isinstance(key, list):
            page.keyboard.type(*key)
        else:
            page.keyboard.press(key)
    return page.evaluate(STATUS_WHEN_IDLE)
