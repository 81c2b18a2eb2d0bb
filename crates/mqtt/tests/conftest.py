"""A real Mosquitto on loopback, and hosts and clients as processes. `.ci/mqtt` runs these tests."""

import getpass
import itertools
import json
import os
import socket
import subprocess
import time
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).resolve().parents[3]
CONATUS = os.environ.get("CONATUS", str(REPOSITORY / "target/debug/conatus"))
PATIENCE = 120


def wait_for(condition, describe):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, describe()
        time.sleep(0.01)


class Process:
    def __init__(self, words, log, environment):
        self.files = [log.with_suffix(".out"), log.with_suffix(".err")]
        with self.files[0].open("w") as out, self.files[1].open("w") as err:
            self.popen = subprocess.Popen(words, stdout=out, stderr=err, cwd=log.parent, env={**os.environ, **environment})

    @property
    def out(self):
        return self.files[0].read_text()

    @property
    def err(self):
        return self.files[1].read_text()

    @property
    def is_running(self):
        return self.popen.poll() is None

    def shows(self, text, times=1):
        def is_shown():
            return (self.out + self.err).count(text) >= times

        wait_for(lambda: is_shown() or not self.is_running, lambda: f"no {text!r} in:\n{self.out}{self.err}")
        assert is_shown(), self.out + self.err
        return self

    def ends(self, status=0):
        wait_for(lambda: not self.is_running, lambda: f"it has not ended:\n{self.out}{self.err}")
        assert self.popen.returncode == status, self.out + self.err
        return self


class Site:
    """A folder and a broker."""

    repository = REPOSITORY

    def __init__(self, folder):
        self.folder, self.processes, self.numbers = folder, [], itertools.count()
        with socket.create_server(("127.0.0.1", 0)) as spare:
            self.port = spare.getsockname()[1]
        self.url = f"mqtt://127.0.0.1:{self.port}"

    def start(self, *words, **environment):
        self.processes.append(Process(words, self.folder / f"process{next(self.numbers)}", environment))
        return self.processes[-1]

    def start_broker(self, settings="allow_anonymous true"):
        self.write("broker.conf", f"user {getpass.getuser()}\nlog_type all\nlistener {self.port} 127.0.0.1\n{settings}\n")
        self.broker = self.start("mosquitto", "-c", "broker.conf").shows(" running")

    def stop_broker(self):
        self.broker.popen.kill()
        self.broker.popen.wait()

    def write(self, name, text):
        (self.folder / name).write_text(text)

    def project(self, entries, **agents):
        self.write("team.mas2j", f"MAS team {{ agents: {entries} }}")
        for name, source in agents.items():
            self.write(f"{name}.asl", source)

    def conatus(self, *words, **environment):
        return self.start(CONATUS, *words, NO_COLOR="1", **environment)

    def host(self, name, *flags, url=None, **environment):
        return self.conatus("run", "team.mas2j", "--broker", url or self.url, "--host", name, *flags, **environment)

    def client(self, program, *words):
        return self.start(program, "-h", "127.0.0.1", "-p", str(self.port), "-q", "1", *words)

    def subscribe(self, topic, *flags):
        name = f"listener{next(self.numbers)}"
        listener = self.client("mosquitto_sub", "-i", name, "-t", topic, *flags)
        self.broker.shows(f"Sending SUBACK to {name}\n")
        return listener

    def publish(self, topic, payload, *flags):
        (self.folder / "payload").write_bytes(payload if isinstance(payload, bytes) else payload.encode())
        self.client("mosquitto_pub", "-t", topic, *(["-f", "payload"] if payload else ["-n"]), *flags).ends()

    def mail(self, to, sender, performative, content, **fields):
        self.publish(f"conatus/team/mail/{to}/{sender}", json.dumps({"performative": performative, "content": content, **fields}))


@pytest.fixture
def bare_site(tmp_path):
    site = Site(tmp_path)
    yield site
    for process in site.processes:
        process.popen.kill()
        process.popen.wait()


@pytest.fixture
def site(bare_site):
    bare_site.start_broker()
    return bare_site
