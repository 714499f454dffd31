//! A hub on the loopback interface, which answers from a table.

use std::collections::{HashMap, VecDeque};
use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

#[derive(Default)]
struct State {
    /// By path: the status with the headers, and the body. The last of a path's is repeated.
    answers: HashMap<String, VecDeque<(String, String)>>,
    requests: Vec<String>,
}

pub struct Mock {
    pub port: u16,
    state: Arc<Mutex<State>>,
}

impl Mock {
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mock = Self { port: listener.local_addr().unwrap().port(), state: Arc::default() };
        let state = mock.state.clone();
        std::thread::spawn(move || {
            listener.incoming().for_each(|stream| answer(stream.unwrap(), &state));
        });
        mock
    }

    /// The length sent is the body's, unless `headers` gives one.
    pub fn serve(&self, path: &str, status: u16, headers: &[String], body: &str) {
        self.state.lock().unwrap().answers.remove(path);
        self.serve_first(path, status, headers, body);
    }

    /// Answers the next request so, before the answers given earlier.
    pub fn serve_first(&self, path: &str, status: u16, headers: &[String], body: &str) {
        let mut lines = vec![format!("HTTP/1.1 {status} -"), "connection: close".to_owned()];
        lines.extend_from_slice(headers);
        if !headers.iter().any(|header| header.starts_with("content-length")) {
            lines.push(format!("content-length: {}", body.len()));
        }
        let answer = (lines.join("\r\n"), body.to_owned());
        self.state.lock().unwrap().answers.entry(path.to_owned()).or_default().push_front(answer);
    }

    /// Each request since the last call, with its headers.
    pub fn requests(&self) -> Vec<String> {
        std::mem::take(&mut self.state.lock().unwrap().requests)
    }
}

fn answer(mut stream: TcpStream, state: &Mutex<State>) {
    let lines = BufReader::new(&stream).lines().map_while(Result::ok);
    let request = lines.take_while(|line| !line.is_empty()).collect::<Vec<_>>().join("\n");
    let path = request.split([' ', '?']).nth(1).unwrap_or_default();
    let missing =
        ("HTTP/1.1 404 -\r\nconnection: close\r\ncontent-length: 0".into(), String::new());
    let mut state = state.lock().unwrap();
    let next = state.answers.get_mut(path).and_then(|answers| match answers.len() {
        1 => answers.front().cloned(),
        _ => answers.pop_front(),
    });
    let (head, body) = next.unwrap_or(missing);
    let body = if request.starts_with("HEAD") { "" } else { &body };
    state.requests.push(request);
    // The client may have hung up already.
    let _ = write!(stream, "{head}\r\n\r\n{body}");
}
