//! NATS servers as child processes.

use std::fs::{self, File};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU16, Ordering};

use rustix::process::{Pid, kill_process};
use tempfile::TempDir;

use super::Relay;
use super::inspector::Inspector;
use crate::harness::{Signal, until};

static BINARY: LazyLock<PathBuf> = LazyLock::new(|| {
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("../scripts/get-nats");
    let found = Command::new(script).output().unwrap();
    assert!(found.status.success(), "{}", String::from_utf8_lossy(&found.stderr));
    String::from_utf8(found.stdout).unwrap().trim().into()
});

/// Returns a free port below the ephemeral range, so that it is still free after a restart.
fn spare_port() -> u16 {
    static NEXT: LazyLock<AtomicU16> = LazyLock::new(|| rand::random_range(20_000..30_000).into());
    let mut ports = std::iter::repeat_with(|| NEXT.fetch_add(1, Ordering::Relaxed));
    ports.find(|port| TcpListener::bind(("127.0.0.1", *port)).is_ok()).unwrap()
}

/// One NATS server or a cluster of them, numbered from 0. Dropping this value kills them.
pub(crate) struct Nats {
    processes: Vec<Child>,
    ports: Vec<u16>,
    all_relays: Vec<([usize; 2], Relay)>,
    dir: TempDir,
}

impl Nats {
    pub(crate) fn single() -> Self {
        Self::single_with("")
    }

    /// One server, with `settings` at the end of its configuration.
    pub(crate) fn single_with(settings: &str) -> Self {
        Self::start(&[settings.to_owned()])
    }

    /// Three servers, which may not have found each other yet.
    pub(crate) fn cluster() -> Self {
        let [addresses @ .., nowhere] = [(); 4].map(|()| format!("127.0.0.1:{}", spare_port()));
        let (mut settings, mut all_relays) = (Vec::new(), Vec::new());
        for (from, own) in addresses.iter().enumerate() {
            let others = [1, 2].map(|step| (from + step) % 3);
            let relays = others.map(|to| ([from, to], Relay::to(addresses[to].clone())));
            let routes = relays.each_ref().map(|(_, relay)| relay.url());
            // Hide the real addresses, or nodes and servers would bypass the relays.
            settings.push(format!(
                "cluster {{ name: test, listen: {own}, routes: {routes:?}, \
                 advertise: {nowhere:?}, no_advertise: true }}"
            ));
            all_relays.extend(relays);
        }
        let mut nats = Self::start(&settings);
        nats.all_relays = all_relays;
        nats
    }

    /// Returns the relays between server `n` and the others.
    pub(crate) fn relays_of(&self, n: usize) -> impl Iterator<Item = &Relay> {
        self.all_relays.iter().filter(move |(ends, _)| ends.contains(&n)).map(|(_, relay)| relay)
    }

    fn start(settings: &[String]) -> Self {
        let ports = settings.iter().map(|_| spare_port()).collect();
        let mut nats = Self {
            processes: Vec::new(),
            ports,
            all_relays: Vec::new(),
            dir: TempDir::new().unwrap(),
        };
        for (n, settings) in settings.iter().enumerate() {
            let config = format!(
                "server_name: \"{n}\"\nlisten: {}\n\
                 jetstream {{ store_dir: data-{n}, sync_interval: always }}\n{settings}\n",
                nats.address(n)
            );
            fs::write(nats.dir.path().join(format!("{n}.conf")), config).unwrap();
            nats.processes.push(nats.spawn(n));
            nats.wait_for(n);
        }
        nats
    }

    /// Where the servers keep their files.
    pub(crate) fn folder(&self) -> &Path {
        self.dir.path()
    }

    fn log_file(&self, n: usize) -> PathBuf {
        self.dir.path().join(format!("{n}.log"))
    }

    fn spawn(&self, n: usize) -> Child {
        let log = File::options().create(true).append(true).open(self.log_file(n)).unwrap();
        let mut command = Command::new(&*BINARY);
        command.args(["--config", &format!("{n}.conf")]).current_dir(&self.dir).stderr(log);
        command.spawn().unwrap()
    }

    fn wait_for(&mut self, n: usize) {
        until("NATS listens", || {
            let exit = self.processes[n].try_wait().unwrap();
            assert_eq!(exit, None, "{}", fs::read_to_string(self.log_file(n)).unwrap());
            TcpStream::connect(self.address(n)).is_ok()
        });
    }

    pub(crate) fn address(&self, n: usize) -> String {
        format!("127.0.0.1:{}", self.ports[n])
    }

    /// Returns the value for `--store`.
    pub(crate) fn store(&self) -> String {
        let urls = (0..self.ports.len()).map(|n| format!("nats://{}", self.address(n)));
        urls.collect::<Vec<_>>().join(",")
    }

    pub(crate) fn inspect(&self) -> Inspector {
        Inspector::connect(&self.store())
    }

    pub(crate) fn signal(&self, n: usize, signal: Signal) {
        kill_process(Pid::from_child(&self.processes[n]), signal).unwrap();
    }

    pub(crate) fn kill(&mut self, n: usize) {
        let process = &mut self.processes[n];
        process.kill().and_then(|()| process.wait()).expect("NATS should die");
    }

    /// Starts a killed server again, with its data and its port.
    pub(crate) fn restart(&mut self, n: usize) {
        self.processes[n] = self.spawn(n);
        self.wait_for(n);
    }
}

impl Drop for Nats {
    fn drop(&mut self) {
        (0..self.processes.len()).for_each(|n| self.kill(n));
    }
}
