//! A name, its DNS and a certificate authority, on a loopback address that no other test has.

use std::fs;
use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpStream};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;

use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use rustls::{ClientConfig, ClientConnection, RootCertStore, StreamOwned};
use serde_json::json;
use socket2::{Domain, Socket, Type};
use tempfile::TempDir;

use crate::harness::{Client, Server, TIMEOUT, until};

pub(crate) const DOMAIN: &str = "games.example.org";
pub(crate) const HTTPS_PORT: u16 = 14443;
const ACME_PORT: u16 = 14000;
const MANAGEMENT_PORT: u16 = 14001;
const DNS_PORT: u16 = 14053;
const DNS_MANAGEMENT_PORT: u16 = 14055;
const NINETY_DAYS: u64 = 90 * 24 * 60 * 60;

pub(crate) type Stream = StreamOwned<ClientConnection, TcpStream>;

/// Dropping this value kills the authority and the DNS server.
pub(crate) struct Site {
    ip: Ipv4Addr,
    dir: TempDir,
    processes: Vec<Child>,
    /// What a browser trusts: the root of the certificates that the authority issues.
    roots: Vec<CertificateDer<'static>>,
}

impl Site {
    /// A site whose name points to it, and whose authority runs.
    pub(crate) fn working() -> Self {
        Self::with_lifetime(NINETY_DAYS)
    }

    /// A working site whose certificates last this many seconds.
    pub(crate) fn with_lifetime(seconds: u64) -> Self {
        let mut site = Self::empty();
        site.start_dns(&site.ip.to_string());
        site.start_authority(seconds);
        site
    }

    /// A site whose name has no address.
    pub(crate) fn without_record() -> Self {
        let mut site = Self::empty();
        site.start_dns("");
        site.start_authority(NINETY_DAYS);
        site
    }

    fn empty() -> Self {
        let [a, b, c] = [(); 3].map(|()| rand::random_range(1..255));
        let ip = Ipv4Addr::new(127, a, b, c);
        let site = Self { ip, dir: TempDir::new().unwrap(), processes: vec![], roots: vec![] };
        let own = rcgen::generate_simple_self_signed([ip.to_string()]).unwrap();
        fs::write(site.file("authority.pem"), own.cert.pem()).unwrap();
        // As Windows programs save it.
        fs::write(
            site.file("trusted.pem"),
            format!("\u{feff}{}", own.cert.pem()).replace('\n', "\r\n"),
        )
        .unwrap();
        fs::write(site.file("authority.key"), own.signing_key.serialize_pem()).unwrap();
        site
    }

    fn start_dns(&mut self, answer: &str) {
        let mut dns = Command::new("pebble-challtestsrv");
        dns.args(["-http01=", "-https01=", "-tlsalpn01=", "-defaultIPv6=", "-defaultIPv4", answer]);
        dns.args(["-dns01", &self.at(DNS_PORT), "-management", &self.at(DNS_MANAGEMENT_PORT)]);
        self.spawn(&mut dns, DNS_PORT);
    }

    fn start_authority(&mut self, lifetime: u64) {
        let config = json!({"pebble": {
            "listenAddress": self.at(ACME_PORT), "managementListenAddress": self.at(MANAGEMENT_PORT),
            "certificate": self.file("authority.pem"), "privateKey": self.file("authority.key"),
            "tlsPort": HTTPS_PORT, "certificateValidityPeriod": lifetime,
            // Later releases of pebble read the lifetime here.
            "profiles": {"default": {"validityPeriod": lifetime}},
        }});
        fs::write(self.file("pebble.json"), config.to_string()).unwrap();
        let mut pebble = Command::new("pebble");
        pebble
            .arg("-config")
            .arg(self.file("pebble.json"))
            .args(["-dnsserver", &self.at(DNS_PORT)]);
        pebble.envs([("PEBBLE_VA_NOSLEEP", "1"), ("PEBBLE_WFE_NONCEREJECT", "0")]);
        self.spawn(pebble.env("PEBBLE_AUTHZREUSE", "0"), ACME_PORT);
        until("the authority shows its root", || self.is_open(MANAGEMENT_PORT));

        let own = CertificateDer::from_pem_file(self.file("authority.pem")).unwrap();
        let tcp = TcpStream::connect(self.at(MANAGEMENT_PORT)).unwrap();
        let root = get(handshake(tcp, &self.ip.to_string(), &[own]).unwrap(), "/roots/0");
        self.roots.push(CertificateDer::from_pem_slice(root.as_bytes()).unwrap());
    }

    fn spawn(&mut self, command: &mut Command, port: u16) {
        let process = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn();
        self.processes.push(process.expect("pebble should be installed: `scripts/test tools`"));
        until("pebble listens", || self.is_open(port));
    }

    fn is_open(&self, port: u16) -> bool {
        TcpStream::connect(self.at(port)).is_ok()
    }

    pub(crate) fn stop_authority(&mut self) {
        let mut pebble = self.processes.pop().unwrap();
        pebble.kill().and_then(|()| pebble.wait()).unwrap();
    }

    /// Starts an authority that knows no account, and has a new root.
    pub(crate) fn start_new_authority(&mut self) {
        self.start_authority(NINETY_DAYS);
    }

    pub(crate) fn at(&self, port: u16) -> String {
        format!("{}:{port}", self.ip)
    }

    pub(crate) fn file(&self, name: &str) -> PathBuf {
        self.dir.path().join(name)
    }

    /// Starts a server on `port`, which need not have a certificate yet. Its store outlives it.
    pub(crate) fn start_server(&self, port: u16, flags: &[&str]) -> Server {
        let directory = format!("--acme-directory=https://{}/dir", self.at(ACME_PORT));
        let flags = [&["--domain", DOMAIN, &directory], flags].concat();
        Server::launch_at(&self.at(port), self.file("games.db").to_str().unwrap(), &flags)
    }

    /// The flag with which a server trusts the authority.
    pub(crate) fn trust(&self) -> String {
        format!("--acme-ca={}", self.file("trusted.pem").display())
    }

    /// Starts a server, and waits until it has a certificate.
    pub(crate) fn serve(&self, flags: &[&str]) -> Server {
        let server = self.start_server(HTTPS_PORT, &[&[&*self.trust()], flags].concat());
        until("the server has a certificate", || self.certificate().is_some());
        server
    }

    /// Opens a connection from `127.0.0.{from}`, and checks the certificate as a browser does. Its receive buffer
    /// is small, so that unread data backs up in the server.
    pub(crate) fn try_connect(&self, from: u8) -> io::Result<Stream> {
        let socket = Socket::new(Domain::IPV4, Type::STREAM, None)?;
        socket.set_recv_buffer_size(64 * 1024)?;
        socket.bind(&SocketAddr::from(([127, 0, 0, from], 0)).into())?;
        socket.connect(&SocketAddr::from((self.ip, HTTPS_PORT)).into())?;
        handshake(socket.into(), DOMAIN, &self.roots)
    }

    /// The certificate that the server shows, if a browser would accept it.
    pub(crate) fn certificate(&self) -> Option<CertificateDer<'static>> {
        Some(self.try_connect(1).ok()?.conn.peer_certificates()?[0].clone().into_owned())
    }

    /// A `wss` client at `127.0.0.{from}`.
    pub(crate) fn client(&self, from: u8) -> Client<Stream> {
        Client::over(self.try_connect(from).unwrap(), &format!("wss://{DOMAIN}/v1/ws"), &[])
    }
}

impl Drop for Site {
    fn drop(&mut self) {
        for process in &mut self.processes {
            process.kill().and_then(|()| process.wait()).unwrap();
        }
    }
}

fn handshake(
    mut tcp: TcpStream,
    name: &str,
    roots: &[CertificateDer<'static>],
) -> io::Result<Stream> {
    tcp.set_nodelay(true)?;
    tcp.set_read_timeout(Some(TIMEOUT))?;
    let mut trusted = RootCertStore::empty();
    trusted.add_parsable_certificates(roots.iter().cloned());
    #[expect(deprecated, reason = "the server has the same ciphers")]
    let mut config = ClientConfig::builder().with_root_certificates(trusted).with_no_client_auth();
    config.alpn_protocols = vec![b"http/1.1".into()];
    let mut tls =
        ClientConnection::new(Arc::new(config), name.to_owned().try_into().unwrap()).unwrap();
    tls.complete_io(&mut tcp)?;
    Ok(StreamOwned::new(tls, tcp))
}

/// Makes a `GET`, and returns the response with its headers.
pub(crate) fn get(mut stream: impl Read + Write, path: &str) -> String {
    write!(stream, "GET {path} HTTP/1.0\r\nHost: elsewhere.example\r\n\r\n").unwrap();
    let mut response = String::new();
    stream.read_to_string(&mut response).unwrap();
    response
}
