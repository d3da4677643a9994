//! A running server, and what can be seen of it from outside.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};
use tempfile::TempDir;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_rankline");
/// A test fails after this. It is no measure of speed.
pub const PATIENCE: Duration = Duration::from_secs(60);
pub const RING: &str = "runs/ring.lamtr";

pub struct Server {
    pub process: Child,
    /// What it has printed after the address.
    pub output: BufReader<ChildStdout>,
    pub port: u16,
    pub secret: String,
    pub folder: TempDir,
}

/// A folder with a site in `site`, a recording in `runs`, and an empty `tmp`.
pub fn folder() -> TempDir {
    let folder = TempDir::new().unwrap();
    for name in ["site/app-1", "runs", "tmp"] {
        fs::create_dir_all(folder.path().join(name)).unwrap();
    }
    fs::write(folder.path().join("site/index.html"), r#"<meta name="rankline-worker"/>"#).unwrap();
    fs::write(folder.path().join("site/app-1/start.js"), "start()").unwrap();
    fs::copy(recording("lam-ring/ring.lamtr"), folder.path().join(RING)).unwrap();
    folder
}

pub fn recording(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/traces").join(path)
}

impl Server {
    pub fn start() -> Self {
        Self::start_in(folder(), "")
    }

    /// `options` may end in further paths.
    pub fn start_in(folder: TempDir, options: &str) -> Self {
        Self::start_after("true", folder, options)
    }

    /// `preparation` is a command for the shell that becomes the server.
    pub fn start_after(preparation: &str, folder: TempDir, options: &str) -> Self {
        let mut process = Command::new("sh")
            .args(["-c", &format!("{preparation} && exec \"$0\" serve --site site {options} runs"), PROGRAM])
            .current_dir(&folder)
            .env("TMPDIR", folder.path().join("tmp"))
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let mut output = BufReader::new(process.stdout.take().unwrap());
        let mut address = String::new();
        output.read_line(&mut address).unwrap();
        let (port, secret) =
            address.trim_end().strip_prefix("http://127.0.0.1:").unwrap().split_once("/#secret=").unwrap();
        Self { port: port.parse().unwrap(), secret: secret.into(), process, output, folder }
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.folder.path().join(relative)
    }

    pub fn connect(&self) -> TcpStream {
        let stream = TcpStream::connect(("127.0.0.1", self.port)).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream
    }

    /// The whole response to a request with this first line and these headers.
    pub fn response(&self, line: &str, headers: &[&str]) -> String {
        let mut stream = self.connect();
        let headers: String = headers.iter().map(|header| format!("{header}\r\n")).collect();
        // A server that refuses may hang up before it has read all.
        _ = stream.write_all(format!("{line} HTTP/1.1\r\n{headers}Connection: close\r\n\r\n").as_bytes());
        let mut response = Vec::new();
        _ = stream.read_to_end(&mut response);
        String::from_utf8(response).unwrap()
    }

    pub fn status(&self, line: &str, headers: &[&str]) -> u16 {
        self.response(line, headers).split(' ').nth(1).unwrap().parse().unwrap()
    }

    /// The ids of its engine processes.
    pub fn engines(&self) -> Vec<u32> {
        let ids = fs::read_dir("/proc").unwrap().filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok());
        ids.filter(|&id| state_and_parent(id).is_some_and(|(_, parent)| parent == self.process.id())).collect()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

fn state_and_parent(process: u32) -> Option<(String, u32)> {
    let status = fs::read_to_string(format!("/proc/{process}/stat")).ok()?;
    let mut fields = status.rsplit_once(") ")?.1.split(' ');
    Some((fields.next()?.into(), fields.next()?.parse().ok()?))
}

pub fn is_running(process: u32) -> bool {
    state_and_parent(process).is_some_and(|(state, _)| state != "Z")
}

pub fn signal(name: &str, process: u32) {
    assert!(Command::new("sh").args(["-c", &format!("kill -{name} {process}")]).status().unwrap().success());
}

#[track_caller]
pub fn wait_until(condition: impl Fn() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < PATIENCE, "the condition never came to hold");
        std::thread::sleep(Duration::from_millis(10));
    }
}
