//! How to reach the broker, and what to expect of it.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use rumqttc::tokio_rustls::rustls::pki_types::pem::PemObject;
use rumqttc::tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rumqttc::tokio_rustls::rustls::{ClientConfig, RootCertStore, crypto};
use rumqttc::{Broker, LastWill, MqttOptions, TlsConfiguration, Transport};

use crate::{ActionRoute, Address, PerceptRoute};

const PASSWORD_VARIABLE: &str = "CONATUS_BROKER_PASSWORD";
/// The broker itself drops what is larger than this. What is merely too large for a host gets a warning.
const LARGEST_PACKET: u32 = 64 << 20;
/// For how many seconds the broker keeps what clients publish while this host is away.
const SESSION_SECONDS: u32 = 600;
const KEEP_ALIVE_SECONDS: u16 = 10;

/// What a [`Connection`](crate::Connection) is made from.
#[derive(Clone)]
pub struct Settings {
    /// The broker. Without a password in it, that in `CONATUS_BROKER_PASSWORD` is used.
    pub address: Address,
    /// The authorities to accept, in PEM, instead of the system's.
    pub ca_file: Option<PathBuf>,
    /// This host's certificate and its key, in PEM.
    pub identity: Option<(PathBuf, PathBuf)>,
    /// For how long a host may be silent before it is lost.
    pub host_timeout: Duration,
    /// How many messages may wait for one host, or for the broker.
    pub buffer: usize,
    /// Whether the agents start only once all the project's hosts are there.
    pub waits_for_hosts: bool,
    /// The clients that agents can write to first.
    pub clients: Vec<String>,
    /// The topics that are percepts.
    pub percepts: Vec<PerceptRoute>,
    /// The actions that publish.
    pub actions: Vec<ActionRoute>,
}

impl Settings {
    /// The default of `host_timeout`.
    pub const HOST_TIMEOUT: Duration = Duration::from_secs(30);
    /// The default of `buffer`.
    pub const BUFFER: usize = 100_000;

    /// The defaults for a broker.
    pub fn new(address: Address) -> Self {
        let (ca_file, identity, waits_for_hosts, clients, percepts, actions) = Default::default();
        let (host_timeout, buffer) = (Self::HOST_TIMEOUT, Self::BUFFER);
        Settings { address, ca_file, identity, host_timeout, buffer, waits_for_hosts, clients, percepts, actions }
    }

    pub(crate) fn options(&self, client_id: String, will: LastWill) -> Result<MqttOptions, String> {
        let Address { is_secure, host, port, user, password, .. } = self.address.clone();
        let mut options = MqttOptions::new(client_id, Broker::tcp(host, port));
        options
            .set_keep_alive(KEEP_ALIVE_SECONDS)
            .set_clean_start(false)
            .set_session_expiry_interval(Some(SESSION_SECONDS))
            .set_max_packet_size(Some(LARGEST_PACKET))
            .set_max_request_batch(64)
            .set_last_will(will)
            .set_socket_connector(crate::socket::connect);
        match (user, password.or_else(|| std::env::var(PASSWORD_VARIABLE).ok())) {
            (Some(user), Some(password)) => _ = options.set_credentials(user, password),
            (Some(user), None) => _ = options.set_username(user),
            (None, _) => {}
        }
        if is_secure {
            options.set_transport(Transport::tls_with_config(TlsConfiguration::Rustls(Arc::new(self.tls()?))));
        } else if self.ca_file.is_some() || self.identity.is_some() {
            return Err("certificates are given, but the broker's URL does not start with mqtts://".into());
        }
        Ok(options)
    }

    fn tls(&self) -> Result<ClientConfig, String> {
        let mut roots = RootCertStore::empty();
        roots.add_parsable_certificates(match &self.ca_file {
            Some(path) => certificates(path)?,
            None => rustls_native_certs::load_native_certs().certs,
        });
        #[allow(deprecated, reason = "the provider with post-quantum key exchange takes minutes to build")]
        let versions = ClientConfig::builder_with_provider(crypto::ring::default_provider().into());
        let config = versions.with_safe_default_protocol_versions().map_err(|error| error.to_string())?;
        let config = config.with_root_certificates(roots);
        let Some((certificate, key_file)) = &self.identity else { return Ok(config.with_no_client_auth()) };
        // The parser's own error may quote a line of the key.
        let key = PrivateKeyDer::from_pem_file(key_file)
            .map_err(|_| format!("cannot read a private key in PEM from {}", key_file.display()))?;
        let config = config.with_client_auth_cert(certificates(certificate)?, key);
        config.map_err(|error| format!("cannot use the key in {}: {error}", key_file.display()))
    }
}

fn certificates(path: &Path) -> Result<Vec<CertificateDer<'static>>, String> {
    match CertificateDer::pem_file_iter(path).and_then(Iterator::collect::<Result<Vec<_>, _>>) {
        Ok(found) if found.is_empty() => Err(format!("{} has no certificate in PEM", path.display())),
        found => found.map_err(|error| format!("cannot read certificates from {}: {error}", path.display())),
    }
}
