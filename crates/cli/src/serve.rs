//! `rankline serve`: the page, with the runs of this machine behind it.

use crate::disk::{self, TemporaryFiles};
use crate::failure::Failure;
use crate::walk::{Walk, spelled};
use crate::{memory, terminal, threads};
use clap::Args;
use rankline_formats::Error;
use rankline_server::{Disk, Engines, Server, Site, host_engine};
use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::{self, Command};
use std::time::Duration;
use std::{env, fs};

/// The most threads that read a run, unless the user asks for more. A login node is shared.
const MOST_THREADS: usize = 8;

#[cfg(feature = "site")]
const BUILT_IN_SITE: Option<&[u8]> = Some(include_bytes!(env!("RANKLINE_SITE")));
#[cfg(not(feature = "site"))]
const BUILT_IN_SITE: Option<&[u8]> = None;

const NO_SITE: &str = "this program was built without the site, as by cargo install. Give --site DIR, where DIR is the \
                       dist folder of ./dev build or an unpacked rankline-site archive";

#[derive(Args)]
pub struct Serve {
    /// The port to listen on, at 127.0.0.1 [default: any that is free]
    #[arg(long, value_name = "N", default_value_t = 0, hide_default_value = true)]
    port: u16,
    /// The folder of the built site. A program from `cargo install` has none inside, and needs this
    #[arg(long, value_name = "DIR")]
    site: Option<PathBuf>,
    /// How long a run stays in memory after the connection to its page was lost
    #[arg(long, value_name = "SECONDS", default_value_t = 300)]
    keep: u32,
    /// The server starts itself with this for each run
    #[arg(long, hide = true)]
    engine: bool,
    /// Files, folders and archives, which may hold many runs
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
}

impl Serve {
    /// The server itself reads no run, and so needs none.
    pub fn start_threads(&self, wanted: Option<NonZeroUsize>) {
        if self.engine {
            threads::start(wanted, MOST_THREADS);
        }
    }

    pub fn run(self, out: &mut impl Write) -> Result<(), Failure> {
        if self.engine {
            return self.run_engine();
        }
        for path in &self.paths {
            check_path(path)?;
        }
        let site = self.site()?;
        let program = env::current_exe().map_err(cannot_serve)?;
        let server = Server::bind(self.port).map_err(|error| {
            let port = self.port;
            Failure::Unserved(format!("cannot listen on port {port}: {error}. Without --port, a free one is chosen"))
        })?;
        // Whoever has read the first line and left does not end the server.
        _ = announce(&server, out);
        let command = Box::new(move || engine_command(&program));
        server.run(site, Engines { command, keep: Duration::from_secs(self.keep.into()) }).map_err(cannot_serve)
    }

    /// Standard output must not be locked, since several threads write to the server there.
    fn run_engine(self) -> Result<(), Failure> {
        memory::name_input("a run that is served");
        let walk = Box::new(move || Walk::within(&self.paths).map(|walk| (walk.files, walk.unreadable)));
        if let Err(error) = host_engine(Disk { walk, scratch: Box::new(TemporaryFiles), bytes_read: disk::bytes_read })
        {
            terminal::report(format_args!("cannot start an engine: {error}"));
            // The usual status of a failure, 1, would tell the server that memory has run out.
            process::exit(2);
        }
        Ok(())
    }

    fn site(&self) -> Result<Site, Failure> {
        match (&self.site, BUILT_IN_SITE) {
            (Some(folder), _) => Site::in_folder(folder)
                .map_err(|error| Failure::Unserved(format!("{}: holds no built site: {error}", spelled(folder)))),
            (None, Some(archive)) => Site::in_archive(archive).map_err(cannot_serve),
            (None, None) => Err(Failure::Unserved(NO_SITE.into())),
        }
    }
}

fn cannot_serve(error: io::Error) -> Failure {
    Failure::Unserved(format!("cannot serve: {error}"))
}

fn check_path(path: &Path) -> Result<(), Error> {
    let metadata = path.metadata().map_err(|error| Error::unreadable(spelled(path), &error))?;
    if metadata.is_file() || metadata.is_dir() {
        Ok(())
    } else {
        Err(Error::new(
            spelled(path),
            "is no file or folder, and a server reads it anew for each tab; save it as a file",
        ))
    }
}

/// An engine gets the server's own arguments, and so the same paths and threads.
fn engine_command(program: &Path) -> Command {
    let mut arguments: Vec<_> = env::args_os().skip(1).collect();
    let subcommand = arguments.iter().position(|argument| argument == "serve").expect("this is that subcommand");
    arguments.insert(subcommand + 1, "--engine".into());
    let mut command = Command::new(program);
    command.args(arguments);
    command
}

fn announce(server: &Server, out: &mut impl Write) -> io::Result<()> {
    let port = server.port();
    writeln!(out, "{}\n", server.address())?;
    writeln!(out, "Open that address in a browser. From another machine, first run there:\n")?;
    writeln!(out, "    ssh -N -L {port}:127.0.0.1:{port} {}\n", login())?;
    writeln!(out, "Whoever has the address can see these runs, so keep it to yourself. Ctrl-C stops the server.")?;
    out.flush()
}

/// `user@host`, as far as it is known.
fn login() -> String {
    let host = fs::read_to_string("/proc/sys/kernel/hostname").or_else(|_| env::var("HOSTNAME"));
    let host = host.as_deref().map_or("THIS-MACHINE", str::trim);
    env::var("USER").map_or_else(|_| host.into(), |user| format!("{user}@{host}"))
}
