import pytest
import trustme
from redis import RedisError

from common import broker
from tests.operations.services import Redis, free_port

pytestmark = pytest.mark.service


@pytest.mark.parametrize(
    ("name", "named", "trusted"),
    [("127.0.0.1", True, True), ("127.0.0.1", False, False), ("a.example", True, False)],
)
def test_the_certificate_and_its_name_are_checked(settings, tmp_path, name, named, trusted):
    if not Redis.programs():
        pytest.skip("Redis is not installed")
    authority, port, pem = trustme.CA(), free_port(), tmp_path / "server.pem"
    authority.issue_cert(name).private_key_and_cert_chain_pem.write_to_path(pem)
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    settings.REDIS_URL = f"rediss://127.0.0.1:{port}/0"
    settings.PROOFDESK_CA_FILE = str(tmp_path / "authority.pem") if named else ""
    tls = ["--tls-port", str(port), "--tls-cert-file", pem, "--tls-key-file", pem, "--tls-auth-clients", "no"]
    with Redis(*tls) as server:
        assert (broker.ring("desk"), server.client.llen("desk")) == (trusted, trusted)
        if trusted:
            assert broker.redis_client(settings.REDIS_URL).ping()
        else:
            with pytest.raises(RedisError, match="certificate"):
                broker.redis_client(settings.REDIS_URL).ping()
