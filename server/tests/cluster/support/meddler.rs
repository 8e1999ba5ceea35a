//! A proxy in front of a NATS server that decides the fate of each message that a client publishes.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::Arc;
use std::thread;

pub(crate) enum Fate {
    Delivered,
    Lost,
    /// The server gets the message, but its answer goes to nobody.
    Unanswered,
}

/// Starts a proxy for the server at `target`, and returns its URL. `decide` gets each message's subject, and holds
/// up the connection for as long as it runs.
pub(crate) fn meddle(
    target: String,
    decide: impl Fn(&str) -> Fate + Send + Sync + 'static,
) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("nats://{}", listener.local_addr().unwrap());
    let decide = Arc::new(decide);
    thread::spawn(move || {
        for client in listener.incoming().flatten().map(Arc::new) {
            let Ok(server) = TcpStream::connect(&target).map(Arc::new) else { continue };
            let (from, to, decide) = (client.clone(), server.clone(), decide.clone());
            thread::spawn(move || {
                forward(&from, &to, &*decide).ok();
                to.shutdown(Shutdown::Write)
            });
            thread::spawn(move || {
                io::copy(&mut &*server, &mut &*client).ok();
                client.shutdown(Shutdown::Both)
            });
        }
    });
    url
}

fn forward(from: &TcpStream, mut to: &TcpStream, decide: &dyn Fn(&str) -> Fate) -> io::Result<()> {
    from.set_nodelay(true).and(to.set_nodelay(true))?;
    let mut from = BufReader::new(from);
    loop {
        let mut line = String::new();
        if from.read_line(&mut line)? == 0 {
            return Ok(());
        }
        let mut body = Vec::new();
        if let ["PUB" | "HPUB", subject, .., size] = Vec::from_iter(line.split_whitespace())[..] {
            body.resize(size.parse::<usize>().unwrap() + "\r\n".len(), 0);
            from.read_exact(&mut body)?;
            match decide(subject) {
                Fate::Delivered => {}
                Fate::Lost => continue,
                Fate::Unanswered => line = line.replace("_INBOX", "nobody"),
            }
        }
        to.write_all(&[line.as_bytes(), &body].concat())?;
    }
}
