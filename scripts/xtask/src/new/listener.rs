//! The small HTTP server that Competitive Companion posts to.

use crate::print;
use anyhow::{bail, ensure, Context, Result};
use serde::de::DeserializeOwned;
use std::io::{ErrorKind, Read, Write};
use std::net::{Ipv4Addr, Ipv6Addr, TcpListener, TcpStream};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::{Duration, Instant};

const MAX_BODY_MB: usize = 32;
const MAX_HEAD_BYTES: usize = 64 << 10;
const MAX_HEADERS: usize = 100;
/// How long one request may take to arrive.
const DEADLINE: Duration = Duration::from_secs(5);
/// Any web page can post to this machine, but the browser then names the page as the origin.
const EXTENSIONS: [&str; 3] =
    ["chrome-extension://", "moz-extension://", "safari-web-extension://"];

/// Listens on this machine only. Returns the port, and the JSON body of each good request.
pub fn listen<T: DeserializeOwned + Send + 'static>(port: u16) -> Result<(u16, Receiver<T>)> {
    let is_in_use =
        || format!("port {port} is in use; stop that program, or choose another with --port");
    let first = match TcpListener::bind((Ipv4Addr::LOCALHOST, port)) {
        Err(error) if error.kind() == ErrorKind::AddrInUse => bail!(is_in_use()),
        first => first.context(format!("cannot listen on port {port}"))?,
    };
    let port = first.local_addr()?.port();
    // `localhost` may mean this address too, where the machine has it.
    let second = TcpListener::bind((Ipv6Addr::LOCALHOST, port));
    ensure!(!second.as_ref().is_err_and(|error| error.kind() == ErrorKind::AddrInUse), is_in_use());

    let (sender, bodies) = mpsc::channel();
    for listener in [first].into_iter().chain(second) {
        let sender = sender.clone();
        thread::spawn(move || {
            // Each has a thread, so that a stalled one holds up no other.
            for stream in listener.incoming().flatten() {
                let sender = sender.clone();
                thread::spawn(move || serve(stream, &sender));
            }
        });
    }
    Ok((port, bodies))
}

/// The extension waits only 500 ms, so it gets its answer before anything is done.
fn serve<T: DeserializeOwned>(stream: TcpStream, bodies: &Sender<T>) {
    let mut request = Request { stream, bytes: Vec::new(), end: Instant::now() + DEADLINE };
    let body = request.body().and_then(|it| serde_json::from_slice(it).context("it is no problem"));
    let status = if body.is_ok() { "200 OK" } else { "400 Bad Request" };
    let answer = format!("HTTP/1.1 {status}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n");
    // The sender may have left.
    let _ = request.stream.write_all(answer.as_bytes());
    match body {
        Ok(body) => _ = bodies.send(body),
        Err(error) => {
            let reason = String::from_iter(print::plain(&format!("{error:#}")).chars().take(200));
            print::aside(format!("warning: a request is passed over: {reason}"));
        }
    }
}

struct Request {
    stream: TcpStream,
    /// What has arrived.
    bytes: Vec<u8>,
    end: Instant,
}

struct Head {
    length: usize,
    body_length: usize,
    /// The sender waits to be told to go on.
    expects_leave: bool,
}

impl Request {
    fn body(&mut self) -> Result<&[u8]> {
        let head = loop {
            self.receive()?;
            if let Some(head) = parse_head(&self.bytes)? {
                break head;
            }
            ensure!(self.bytes.len() <= MAX_HEAD_BYTES, "its headers are too long");
        };
        if head.expects_leave {
            self.stream.write_all(b"HTTP/1.1 100 Continue\r\n\r\n")?;
        }
        while self.bytes.len() < head.length + head.body_length {
            self.receive()?;
        }
        Ok(&self.bytes[head.length..][..head.body_length])
    }

    fn receive(&mut self) -> Result<()> {
        let (left, mut buffer) =
            (self.end.saturating_duration_since(Instant::now()), [0; 64 << 10]);
        let count =
            self.stream.set_read_timeout(Some(left)).and_then(|()| self.stream.read(&mut buffer));
        let count =
            count.ok().context(format!("it did not arrive within {} s", DEADLINE.as_secs()))?;
        ensure!(count > 0, "it ends too early");
        self.bytes.extend_from_slice(&buffer[..count]);
        Ok(())
    }
}

/// `None` if more of it is to come. Fails if the request is not one to take.
fn parse_head(bytes: &[u8]) -> Result<Option<Head>> {
    let mut headers = [httparse::EMPTY_HEADER; MAX_HEADERS];
    let mut request = httparse::Request::new(&mut headers);
    let httparse::Status::Complete(length) = request.parse(bytes).context("it is not HTTP")? else {
        return Ok(None);
    };
    let values = |name: &'static str| {
        let named =
            request.headers.iter().filter(move |header| header.name.eq_ignore_ascii_case(name));
        named.map(|header| String::from_utf8_lossy(header.value))
    };
    for origin in values("Origin") {
        let is_extension = EXTENSIONS.iter().any(|scheme| origin.starts_with(scheme));
        ensure!(is_extension, "it comes from {origin}, and not from a browser extension");
    }
    ensure!(request.method == Some("POST"), "it is not a POST");
    let body_length = values("Content-Length").next().and_then(|it| it.trim().parse().ok());
    let body_length: usize = body_length.context("it does not give its length")?;
    ensure!(body_length <= MAX_BODY_MB << 20, "it is larger than {MAX_BODY_MB} MB");
    Ok(Some(Head { length, body_length, expects_leave: values("Expect").next().is_some() }))
}
