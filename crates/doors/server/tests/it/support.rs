//! A server to ask, and a client that can stop halfway through a request.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStderr, Command, Stdio};
use std::sync::LazyLock;

use bronca_device::DeviceChoice;
use bronca_model::Model;
use bronca_task::{Labels, Scores, Task, Unobserved};
use serde_json::Value;

pub const KEY: &str = "a-key-for-the-tests";
pub const INSULT: &str = "eres un pinche idiota";

pub static READY: LazyLock<PathBuf> = LazyLock::new(|| "ready".into());
pub static MODEL: LazyLock<PathBuf> =
    LazyLock::new(|| trained("one", &Task::default(), |_, is_aggressive| vec![is_aggressive]));
pub static SEVERAL_LABELS: LazyLock<PathBuf> = LazyLock::new(|| {
    let task = Task::labels(["mention", "aggressive"]).unwrap();
    trained("labels", &task, |text, is_aggressive| vec![text.contains('@'), is_aggressive])
});
pub static CLASSES: LazyLock<PathBuf> = LazyLock::new(|| {
    let task = Task::classes(["calm", "direct", "indirect"]).unwrap();
    trained("classes", &task, |text, is_aggressive| {
        let is_direct = text.contains('@');
        vec![!is_aggressive, is_aggressive && is_direct, is_aggressive && !is_direct]
    })
});

/// `heads` tells which heads hold of a post of the sample.
fn trained(name: &str, task: &Task, heads: fn(&str, bool) -> Vec<bool>) -> PathBuf {
    let (mut texts, mut labels) = (Vec::new(), Labels::new(task));
    for row in include_str!("../../../../../sample/posts.tsv").lines().skip(1) {
        let cells: Vec<_> = row.split('\t').collect();
        let holds = heads(cells[1], cells[2] == "1").into_iter();
        labels.push(&Vec::from_iter(holds.map(|holds| Some(f32::from(holds)))));
        texts.push(cells[1]);
    }
    let out = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("served-{name}"));
    let request = bronca_pipeline::Request {
        recipe: "ngram-svm",
        settings: &[],
        start: None,
        texts: &texts,
        labels: &labels,
        groups: None,
        unlabelled: &[],
        seed: 0,
        device: DeviceChoice::Cpu,
        observer: &Unobserved,
        out: &out,
    };
    bronca_pipeline::train(request).unwrap();
    out
}

/// What the served model gives without the server.
pub fn scores(texts: &[&str]) -> Scores {
    scores_by(&MODEL, texts)
}

pub fn scores_by(model: &Path, texts: &[&str]) -> Scores {
    Model::open(model, DeviceChoice::Cpu, &Unobserved).unwrap().score(texts).unwrap()
}

/// Serves `MODEL`. `flags` are split at spaces.
pub fn command(flags: &str) -> Command {
    serving(&MODEL, flags)
}

pub fn serving(model: &Path, flags: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_serve"));
    command.arg(model).args(["--port", "0"]).args(flags.split_whitespace());
    command.env_remove("BRONCA_KEY");
    command
}

pub struct Server {
    process: Child,
    log: BufReader<ChildStderr>,
    pub address: String,
}

impl Server {
    pub fn start(flags: &str) -> Self {
        Self::spawn(&mut command(flags))
    }

    pub fn with_key() -> Self {
        Self::spawn(command("").env("BRONCA_KEY", KEY))
    }

    pub fn of(model: &Path) -> Self {
        Self::spawn(&mut serving(model, ""))
    }

    pub fn spawn(command: &mut Command) -> Self {
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut url = String::new();
        BufReader::new(process.stdout.as_mut().unwrap()).read_line(&mut url).unwrap();
        let address = url.trim().strip_prefix("http://").expect("the server starts").to_owned();
        Self { log: BufReader::new(process.stderr.take().unwrap()), process, address }
    }

    /// Reads on in the log, to the end of the first line that holds `words`.
    pub fn log_until(&mut self, words: &str) -> String {
        let mut log = String::new();
        while !log.contains(words) {
            assert_ne!(self.log.read_line(&mut log).unwrap(), 0, "the server ended: {log}");
        }
        log
    }

    /// `line` is a method and a path. Each of `headers` ends in CRLF.
    fn open(&self, line: &str, headers: &str, length: usize) -> TcpStream {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        let host = format!("Host: {}\r\n", self.address);
        let host = if headers.contains("Host: ") { "" } else { &host };
        let rest = format!("{host}{headers}Connection: close\r\nContent-Length: {length}\r\n\r\n");
        stream.write_all(format!("{line} HTTP/1.1\r\n{rest}").as_bytes()).unwrap();
        stream
    }

    pub fn ask(&self, line: &str, headers: &str, body: impl AsRef<[u8]>) -> Answer {
        finish(self.open(line, headers, body.as_ref().len()), body)
    }

    pub fn get(&self, path: &str) -> Answer {
        self.ask(&format!("GET {path}"), "", "")
    }

    pub fn post(&self, path: &str, body: &Value) -> Answer {
        self.ask(&format!("POST {path}"), "", body.to_string())
    }

    /// Returns once the server has admitted the request and waits for `body`.
    pub fn begin(&self, body: &str) -> TcpStream {
        self.begin_at("/v1/score", body)
    }

    pub fn begin_at(&self, path: &str, body: &str) -> TcpStream {
        let mut stream = self.open(&format!("POST {path}"), "Expect: 100-continue\r\n", body.len());
        let mut go_on = [0; 25];
        stream.read_exact(&mut go_on).unwrap();
        assert_eq!(&go_on, b"HTTP/1.1 100 Continue\r\n\r\n");
        stream
    }
}

#[cfg(unix)]
impl Server {
    /// `prelude` is shell code that runs before the server takes the shell's place.
    pub fn after(prelude: &str, flags: &str) -> Self {
        let (server, mut shell) = (command(flags), Command::new("sh"));
        shell.arg("-c").arg(format!("{prelude}\nexec \"$0\" \"$@\"")).env_remove("BRONCA_KEY");
        Self::spawn(shell.arg(server.get_program()).args(server.get_args()))
    }

    /// Sends SIGTERM, and returns the log up to where the server says that it is stopping.
    pub fn terminate(&mut self) -> String {
        let kill = format!("kill -TERM {}", self.process.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        self.log_until("stopping")
    }

    pub fn exit_code(&mut self) -> Option<i32> {
        self.process.wait().unwrap().code()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).unwrap();
    }
}

pub fn finish(mut stream: TcpStream, body: impl AsRef<[u8]>) -> Answer {
    // A server that refuses a request does not wait for its body.
    let _ = stream.write_all(body.as_ref());
    let mut answer = Vec::new();
    let _ = stream.read_to_end(&mut answer);
    let answer = String::from_utf8(answer).unwrap();
    let (head, body) = answer.split_once("\r\n\r\n").expect("the server answers");
    Answer { code: head[9..12].parse().unwrap(), head: head.to_owned(), body: body.to_owned() }
}

pub struct Answer {
    pub code: u16,
    pub head: String,
    pub body: String,
}

impl Answer {
    #[track_caller]
    pub fn json(&self) -> Value {
        assert_eq!(self.code, 200, "{}", self.body);
        serde_json::from_str(&self.body).unwrap()
    }

    /// The error, which must have this code and hold these words.
    #[track_caller]
    pub fn refusal(&self, code: u16, words: &str) -> Value {
        let error = serde_json::from_str::<Value>(&self.body).unwrap()["error"].take();
        assert_eq!((self.code, &error["code"]), (code, &code.into()), "{}", self.body);
        assert!(error["message"].as_str().unwrap().contains(words), "{}", self.body);
        error
    }
}
