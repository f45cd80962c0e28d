//! A small HTTP server on loopback, which answers as a test tells it to.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;
use std::thread;

pub struct Request {
    pub method: String,
    pub path: String,
    /// By lower-case name.
    pub headers: BTreeMap<String, String>,
    pub body: Vec<u8>,
    /// As it arrived, to be passed on.
    pub bytes: Vec<u8>,
}

pub fn response(status: u16, headers: &str, body: &[u8]) -> Option<Vec<u8>> {
    let head = format!("HTTP/1.1 {status} -\r\nContent-Length: {}\r\nConnection: close\r\n{headers}\r\n", body.len());
    Some([head.as_bytes(), body].concat())
}

/// Returns the URL of a server that lasts as long as the tests. An answer of `None` resets the connection.
pub fn serve(answer: impl Fn(Request) -> Option<Vec<u8>> + Send + Sync + 'static) -> String {
    let (listener, answer) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::new(answer));
    let url = format!("http://{}", listener.local_addr().unwrap());
    thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let answer = answer.clone();
            thread::spawn(move || match answer(read(&stream)?) {
                Some(bytes) => stream.write_all(&bytes),
                None => reset_on_close(&stream),
            });
        }
    });
    url
}

fn read(stream: &TcpStream) -> io::Result<Request> {
    let (mut reader, mut head) = (BufReader::new(stream), String::new());
    while !head.ends_with("\r\n\r\n") {
        if reader.read_line(&mut head)? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
    }
    let headers = head.lines().skip(1).filter_map(|line| line.split_once(": "));
    let headers: BTreeMap<_, _> = headers.map(|(name, value)| (name.to_lowercase(), value.to_owned())).collect();
    let mut body = vec![0; headers.get("content-length").map_or(0, |length| length.parse().unwrap())];
    reader.read_exact(&mut body)?;
    let mut words = head.split(' ').map(str::to_owned);
    let bytes = [head.replacen("\r\n", "\r\nConnection: close\r\n", 1).as_bytes(), &body].concat();
    Ok(Request { method: words.next().unwrap(), path: words.next().unwrap(), headers, body, bytes })
}

fn reset_on_close(stream: &TcpStream) -> io::Result<()> {
    let (socket, linger) = (std::os::fd::AsRawFd::as_raw_fd(stream), libc::linger { l_onoff: 1, l_linger: 0 });
    let size = size_of_val(&linger) as u32;
    // SAFETY: the socket is open, and the option is of the size given.
    let status =
        unsafe { libc::setsockopt(socket, libc::SOL_SOCKET, libc::SO_LINGER, (&raw const linger).cast(), size) };
    if status == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}

/// The answer of another server on loopback.
pub fn forward(request: &Request, url: &str) -> Option<Vec<u8>> {
    let (mut server, mut answer) = (TcpStream::connect(url.strip_prefix("http://")?).ok()?, Vec::new());
    server.write_all(&request.bytes).and_then(|()| server.read_to_end(&mut answer)).ok()?;
    Some(answer)
}
