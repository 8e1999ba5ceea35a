//! The server binary as a child process.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::{array, thread};

pub(crate) use rustix::process::Signal;
use rustix::process::{Pid, WaitOptions, kill_process, waitpid};
use serde_json::{Value, json};
use tempfile::TempDir;
use ureq::http::Response;

use super::{Client, TIMEOUT, assert_all_receive, take};

const STDERR_FILE: &str = "stderr.log";
const ANY_PORT: &str = "127.0.0.1:0";

/// A server on a spare port, working in a temporary directory.
///
/// Dropping this value kills the process, and prints its log if the test is failing.
pub(crate) struct Server {
    process: Process,
    address: String,
    flags: Vec<String>,
    dir: TempDir,
}

impl Server {
    /// A server with a store in memory, and otherwise the defaults.
    pub(crate) fn start() -> Self {
        Self::with(&[])
    }

    /// A server with a store in memory, and these flags.
    pub(crate) fn with(flags: &[&str]) -> Self {
        Self::launch("memory", flags)
    }

    /// A server with an SQLite file of its own, and these flags.
    pub(crate) fn with_sqlite(flags: &[&str]) -> Self {
        Self::launch("inarow.db", flags)
    }

    /// A server on the SQLite file at `path`, which outlives it, and with these flags.
    pub(crate) fn with_file(path: &Path, flags: &[&str]) -> Self {
        Self::launch(path.to_str().unwrap(), flags)
    }

    /// Asserts that a server with these flags fails to start, and returns its standard error.
    #[track_caller]
    pub(crate) fn startup_error(flags: &[&str]) -> String {
        let dir = TempDir::new().unwrap();
        let flags: Vec<_> = flags.iter().map(|&flag| flag.to_owned()).collect();
        let process = Process::spawn(dir.path(), ANY_PORT, &flags);
        let mut server = Self { process, address: String::new(), flags, dir };
        assert_eq!(server.wait().code(), Some(1));
        server.log()
    }

    /// A server on `store`, with these flags.
    pub(crate) fn launch(store: &str, flags: &[&str]) -> Self {
        Self::launch_at(ANY_PORT, store, flags)
    }

    pub(crate) fn launch_at(address: &str, store: &str, flags: &[&str]) -> Self {
        let dir = TempDir::new().unwrap();
        let flags: Vec<_> = ["--store", store].iter().chain(flags).map(|&f| f.to_owned()).collect();
        let process = Process::spawn(dir.path(), address, &flags);
        let mut server = Self { process, address: String::new(), flags, dir };
        server.address = server.process.address();
        server
    }

    /// Kills the server if it still runs, and starts it on the same store and a new port.
    pub(crate) fn restart(&mut self) {
        self.restart_at(ANY_PORT);
    }

    pub(crate) fn restart_at(&mut self, address: &str) {
        self.process.kill();
        self.process = Process::spawn(self.dir.path(), address, &self.flags);
        self.address = self.process.address();
    }

    pub(crate) fn pid(&self) -> Pid {
        Pid::from_child(&self.process.child)
    }

    pub(crate) fn address(&self) -> &str {
        &self.address
    }

    pub(crate) fn signal(&self, signal: Signal) {
        kill_process(self.pid(), signal).unwrap();
    }

    /// Stops the process, as `kill -STOP` does, and waits until it has stopped.
    pub(crate) fn freeze(&self) {
        self.signal(Signal::STOP);
        waitpid(Some(self.pid()), WaitOptions::UNTRACED).unwrap();
    }

    /// Waits for the server to exit.
    #[track_caller]
    pub(crate) fn wait(&mut self) -> ExitStatus {
        // The server prints nothing after its first line, so its standard output closes when it
        // exits.
        assert_eq!(self.process.stdout.recv_timeout(TIMEOUT), Err(RecvTimeoutError::Disconnected));
        self.process.child.wait().unwrap()
    }

    /// Everything written to standard error so far, across restarts.
    pub(crate) fn log(&self) -> String {
        fs::read_to_string(self.dir.path().join(STDERR_FILE)).unwrap_or_default()
    }

    #[track_caller]
    pub(crate) fn get(&self, path: &str) -> Response<String> {
        let config = ureq::Agent::config_builder()
            .proxy(None)
            .http_status_as_error(false)
            .timeout_global(Some(TIMEOUT));
        let url = format!("http://{}{path}", self.address);
        let response = config.build().new_agent().get(url).call().unwrap();
        response.map(|mut body| body.read_to_string().unwrap())
    }

    /// The body of a `GET` that must succeed.
    #[track_caller]
    pub(crate) fn get_json(&self, path: &str) -> Value {
        let response = self.get(path);
        assert_eq!(response.status(), 200, "{response:?}");
        serde_json::from_str(response.body()).unwrap()
    }

    /// The value of a series in `/metrics`, such as `inarow_rooms`.
    #[track_caller]
    pub(crate) fn metric(&self, series: &str) -> f64 {
        let page = self.get("/metrics").into_body();
        let value = page.lines().find_map(|line| line.strip_prefix(series)?.strip_prefix(' '));
        value.unwrap_or_else(|| panic!("no {series} in {page}")).parse().unwrap()
    }

    /// The rules of the page's quick match for `preset`.
    #[track_caller]
    pub(crate) fn quick_rules(&self, preset: &str) -> Value {
        self.get_json("/v1/info")["quick_rules"][preset].take()
    }

    /// A client that a trusted proxy says is at `address`.
    #[track_caller]
    pub(crate) fn connect_from(&self, address: &str) -> Client {
        Client::upgrade(TcpStream::connect(&self.address).unwrap(), &[("x-forwarded-for", address)])
    }

    /// Returns every event of `room`, including its `at`.
    #[track_caller]
    pub(crate) fn history(&self, room: &str) -> Vec<Value> {
        let response = self.get(&format!("/v1/rooms/{room}/events"));
        assert_eq!(response.status(), 200, "{response:?}");
        response.body().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// Returns the body of `GET /v1/rooms/{room}`, without its `at`.
    #[track_caller]
    pub(crate) fn snapshot(&self, room: &str) -> Value {
        let mut snapshot = self.get_json(&format!("/v1/rooms/{room}"));
        take(&mut snapshot, "at");
        snapshot
    }

    /// A client that is in no room.
    #[track_caller]
    pub(crate) fn connect(&self) -> Client {
        Client::connect(&self.address)
    }

    /// A client in seat 1 of a new room.
    #[track_caller]
    pub(crate) fn create(&self, rules: Value) -> Client {
        self.enter(json!({"type": "create", "rules": rules}))
    }

    /// A client in the lowest free seat of `room`.
    #[track_caller]
    pub(crate) fn join(&self, room: &str) -> Client {
        self.enter(json!({"type": "join", "room": room}))
    }

    /// A spectator of `room`.
    #[track_caller]
    pub(crate) fn watch(&self, room: &str) -> Client {
        self.enter(json!({"type": "join", "room": room, "watch": true}))
    }

    /// A client back in the seat that `token` holds in `room`.
    #[track_caller]
    pub(crate) fn rejoin(&self, room: &str, token: &str) -> Client {
        self.enter(json!({"type": "join", "room": room, "token": token}))
    }

    /// Starts a game, and returns its players in seat order. Each has read its events up to
    /// `started`.
    #[track_caller]
    pub(crate) fn game<const N: usize>(&self, mut rules: Value) -> [Client; N] {
        rules["players"] = N.into();
        let mut players = vec![self.create(rules)];
        for seat in 2..=N {
            let player = self.join(players[0].room());
            let name = format!("Player {seat}");
            let seated = json!({"type": "seated", "seq": seat + 1, "seat": seat, "name": name});
            assert_all_receive(&mut players, &seated);
            players.push(player);
        }
        let started = players[0].next();
        assert_eq!(started["type"], "started", "{started}");
        assert_all_receive(&mut players[1..], &started);
        array::from_fn(|_| players.remove(0))
    }

    /// Connects and sends `request`, which must be answered with `joined`.
    #[track_caller]
    pub(crate) fn enter(&self, request: Value) -> Client {
        let mut client = self.connect();
        let answer = client.ask(request);
        assert_eq!(answer["type"], "joined", "{answer}");
        client
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill();
        if thread::panicking() {
            eprintln!("---- server log ----\n{}", self.log());
        }
    }
}

struct Process {
    child: Child,
    /// The lines of standard output, through a channel so that waiting for one can time out.
    stdout: Receiver<String>,
}

impl Process {
    fn spawn(dir: &Path, address: &str, flags: &[String]) -> Self {
        let log = File::options().create(true).append(true).open(dir.join(STDERR_FILE)).unwrap();
        let inherited =
            std::env::vars_os().filter(|(name, _)| !name.to_string_lossy().starts_with("INAROW_"));
        let mut child = Command::new(env!("CARGO_BIN_EXE_inarow"))
            .args(["serve", "--listen", address])
            .args(flags)
            .env_clear()
            .envs(inherited)
            .current_dir(dir)
            .stdout(Stdio::piped())
            .stderr(log)
            .spawn()
            .unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let (sender, stdout) = mpsc::channel();
        thread::spawn(move || lines.map_while(Result::ok).try_for_each(|line| sender.send(line)));
        Self { child, stdout }
    }

    fn address(&self) -> String {
        let banner = self.stdout.recv_timeout(TIMEOUT).expect("the server should start");
        let url = banner.strip_prefix("listening on ").expect(&banner);
        url.split_once("://").expect(&banner).1.to_owned()
    }

    fn kill(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).expect("the server should die");
    }
}
