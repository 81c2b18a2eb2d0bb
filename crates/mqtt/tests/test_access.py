import pytest

PASSWORD = "s3cret/w0rd"
AGENT = '!go. +!go <- .print("in"); .stopMAS.'


def test_a_password_is_used_and_never_shown(bare_site):
    site = bare_site
    site.start("mosquitto_passwd", "-b", "-c", "passwords", "robot", PASSWORD).ends()
    site.start_broker("password_file passwords")
    site.project("ann;", ann=AGENT)
    place = f"127.0.0.1:{site.port}"
    hosts = [
        site.host("a", "--record", "a.jsonl", url=f"mqtt://robot:s3cret%2Fw0rd@{place}").ends(),
        site.host("a", "--record", "b.jsonl", url=f"mqtt://robot@{place}", CONATUS_BROKER_PASSWORD=PASSWORD).ends(),
        site.host("a", url=f"mqtt://robot:s3cret@{place}").ends(2).shows("does not accept the user name and password"),
        site.host("a", url=f"mqtt://robot:{PASSWORD}@{place}").ends(2).shows("percent-encode"),
    ]
    assert [host.out for host in hosts] == ["[ann] in\n", "[ann] in\n", "", ""]
    texts = [host.err for host in hosts] + [(site.folder / name).read_text() for name in ["a.jsonl", "b.jsonl"]]
    assert not any("s3cret" in text for text in texts)


def test_a_refused_publication_fails_its_action(bare_site):
    bare_site.write("rules", "topic readwrite conatus/#\n")
    bare_site.start_broker("allow_anonymous true\nacl_file rules")
    bare_site.project("ann;", ann="!go. +!go <- unlock. -!go[error_msg(M)] <- .print(M); .stopMAS.")
    assert "the broker refuses a message on door" in bare_site.host("a", "--action", "unlock=door").ends().out


@pytest.fixture
def secure_site(bare_site):
    def certify(name, *words):
        key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", f"{name}.key"]
        bare_site.start("openssl", "req", "-x509", *key, "-out", f"{name}.pem", "-subj", f"/CN={name}", *words).ends()

    certify("authority")
    certify("stranger")
    signed = ["-CA", "authority.pem", "-CAkey", "authority.key", "-addext", "basicConstraints=CA:FALSE"]
    certify("broker", *signed, "-addext", "subjectAltName=IP:127.0.0.1")
    certify("robot", *signed)
    files = "cafile authority.pem\ncertfile broker.pem\nkeyfile broker.key"
    bare_site.start_broker(f"allow_anonymous true\nrequire_certificate true\n{files}")
    bare_site.project("ann;", ann=AGENT)
    bare_site.url = bare_site.url.replace("mqtt:", "mqtts:")
    return bare_site


def test_tls_checks_both_sides(secure_site):
    host, identity = secure_site.host, ["--cert-file", "robot.pem", "--key-file", "robot.key"]
    assert host("a", "--ca-file", "authority.pem", *identity).ends().out == "[ann] in\n"
    assert "UnknownIssuer" in host("a", "--ca-file", "stranger.pem", *identity).ends(2).err
    assert "UnknownIssuer" in host("a", *identity).ends(2).err
    assert "cannot connect" in host("a", "--ca-file", "authority.pem").ends(2).err
    assert "has no certificate" in host("a", "--ca-file", "ann.asl").ends(2).err
    assert "mqtts://" in host("a", *identity, url=secure_site.url.replace("mqtts:", "mqtt:")).ends(2).err
