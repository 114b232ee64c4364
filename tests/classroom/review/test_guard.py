"""Who the desk answers, and which files it gives."""

from commands import evenhand

FORM = "action=comment&comment=Hello&version={}"


def test_only_its_own_pages_are_answered(server):
    response, _ = server.request(server.base)
    assert response.status == 200
    assert "default-src 'none'" in response.headers["Content-Security-Policy"]
    assert "unsafe" not in response.headers["Content-Security-Policy"]
    assert server.host.startswith("127.0.0.1:")
    own = f"http://{server.host}"
    refused = [
        server.request("/"),
        server.request("/out/grades.csv"),
        server.request(f"/{'0' * 32}/"),
        server.request("/", FORM, Origin=own),
        server.request(server.base, Host="school.example"),
        server.request(server.base, Origin="http://school.example"),
        server.request(server.base, FORM),
        server.request(server.base, FORM, Origin="null"),
        server.request(server.base, FORM, Origin="http://127.0.0.1"),
    ]
    assert [response.status for response, _ in refused] == [403] * len(refused)
    assert not any(server.base in text for _, text in refused)
    assert server.decisions("comment") == []
    assert server.request(server.base, FORM, Origin=own)[0].status == 200
    assert server.decisions("comment") == [("Hello",)]

    earlier = server.base
    server.kill()
    server.start()
    assert server.request(earlier)[0].status == 403


def test_no_address_reaches_a_file_outside_the_folder(server):
    outside = server.out.parent / "outside.html"
    outside.write_text("Not for the desk")
    (server.out / "link.html").symlink_to(outside)
    response, text = server.request(f"{server.base}out/index.html")
    assert (response.status, "Lovelace" in text) == (200, True)
    assert "sandbox" in response.headers["Content-Security-Policy"]
    names = ["../outside.html", "%2e%2e%2foutside.html", f"%2f{outside}", "link.html", ".evenhand-output", "a%00b"]
    for path in [*(f"out/{name}" for name in names), "static/../app.py", "student/..%2f..%2foutside.html"]:
        response, text = server.request(server.base + path)
        assert (response.status in (308, 404), "Not for the desk" in text) == (True, False), path


def test_a_folder_without_a_class_and_a_busy_port_are_explained(server, tmp_path):
    (tmp_path / "empty").mkdir()
    finished = evenhand("review", "empty", "--no-open", cwd=tmp_path)
    assert (finished.returncode, finished.stdout, "batch" in finished.stderr) == (2, "", True)
    finished = evenhand("review", server.out, "--no-open", "--port", server.host.partition(":")[2], cwd=tmp_path)
    assert (finished.returncode, "Cannot use port" in finished.stderr) == (2, True)
