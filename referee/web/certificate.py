"""The certificate for HTTPS, without which a phone's browser gives no page its camera. It is made on this machine."""

import ipaddress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from referee.common.errors import StorageError
from referee.common.files import save_over

LIFE = timedelta(days=365)  # Apple's systems refuse a much longer one
SLACK = timedelta(days=2)  # for a phone's clock that is wrong, and for a server that runs over a weekend


def certificate_for(address: str, data: Path, now: datetime | None = None) -> Path:
    """The file that holds the key and a good certificate for an address. Raises `StorageError`.

    It is kept for as long as it is good, since each new one makes every phone warn again.
    """
    path, now = data / "https" / "certificate.pem", now or datetime.now(UTC)
    name = x509.IPAddress(ipaddress.ip_address(address))
    if not _is_good(path, name, now):
        try:
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)  # so the key is private from its first byte
            save_over([_new_pem(name, now)], path)
            path.chmod(0o600)
        except OSError as error:
            raise StorageError.of(error) from error
    return path


def _is_good(path: Path, name: x509.IPAddress, now: datetime) -> bool:
    try:
        pem = path.read_bytes()
        certificate, key = x509.load_pem_x509_certificate(pem), serialization.load_pem_private_key(pem, None)
        names = certificate.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
    except (OSError, TypeError, ValueError, x509.ExtensionNotFound):
        return False
    in_date = certificate.not_valid_before_utc <= now <= certificate.not_valid_after_utc - SLACK
    return in_date and name in names and key.public_key() == certificate.public_key()


def _new_pem(name: x509.IPAddress, now: datetime) -> bytes:
    """iOS wants SHA-2, the address as an alternative name, and the use for servers. It can sign for no other site."""
    key = ec.generate_private_key(ec.SECP256R1())
    subject = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, f"Paper Referee at {name.value}")])
    certificate = (
        x509.CertificateBuilder(subject, subject, key.public_key(), x509.random_serial_number())
        .not_valid_before(now - SLACK)
        .not_valid_after(now - SLACK + LIFE)
        .add_extension(x509.SubjectAlternativeName([name]), critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return secret + certificate.public_bytes(pem)
