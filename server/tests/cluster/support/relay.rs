//! A TCP proxy in front of a NATS server, for simulating a network partition.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::Arc;
use std::thread;

use parking_lot::{Condvar, Mutex};

#[derive(Default)]
struct CutSwitch {
    is_cut: Mutex<bool>,
    changed: Condvar,
}

/// While a relay is cut, it holds bytes back and closes no connection, as in a real partition. So a
/// request that timed out long ago still arrives once the relay is restored.
pub(crate) struct Relay {
    url: String,
    switch: Arc<CutSwitch>,
}

impl Relay {
    pub(crate) fn to(target: String) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("nats://{}", listener.local_addr().unwrap());
        let relay = Self { url, switch: Arc::default() };
        let switch = relay.switch.clone();
        thread::spawn(move || {
            for client in listener.incoming().flatten().map(Arc::new) {
                let Ok(server) = TcpStream::connect(&target).map(Arc::new) else { continue };
                for (from, to) in [(client.clone(), server.clone()), (server, client)] {
                    let switch = switch.clone();
                    thread::spawn(move || {
                        forward(&from, &to, &switch).ok();
                        to.shutdown(Shutdown::Write)
                    });
                }
            }
        });
        relay
    }

    pub(crate) fn url(&self) -> &str {
        &self.url
    }

    pub(crate) fn cut(&self) {
        *self.switch.is_cut.lock() = true;
    }

    pub(crate) fn restore(&self) {
        *self.switch.is_cut.lock() = false;
        self.switch.changed.notify_all();
    }
}

fn forward(mut from: &TcpStream, mut to: &TcpStream, switch: &CutSwitch) -> io::Result<()> {
    to.set_nodelay(true)?;
    let mut buffer = [0; 16 * 1024];
    loop {
        let count = from.read(&mut buffer)?;
        switch.changed.wait_while(&mut switch.is_cut.lock(), |is_cut| *is_cut);
        if count == 0 {
            return Ok(());
        }
        to.write_all(&buffer[..count])?;
    }
}
