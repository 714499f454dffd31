//! Serves a model over HTTP, with a page.
//!
//! `connections` accepts and drains, `routes` says what each path needs, `guard` and `limits` let a
//! request in, and the handlers give their posts to a [`Batcher`]. `reload` follows the model's
//! folder. Nothing that a client sent is logged.

mod activity;
mod api;
mod assets;
mod batcher;
mod blocking;
mod body;
mod connections;
mod description;
mod guard;
mod health;
mod limits;
mod meaning;
mod metrics;
mod moderations;
mod origins;
mod perspective;
mod refusal;
mod reload;
mod review;
mod routes;
mod scored;
mod service;
mod source;

use std::net::{SocketAddr, ToSocketAddrs};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};
use bronca_model::{ModelArgument, ModelFlags};
use bronca_stage::{note, print};
use tokio::net::TcpListener;

pub use batcher::{BatchFailed, Batcher, Lanes};
use connections::Stopping;
use guard::Guard;
use limits::Limits;
use metrics::Metrics;
use origins::Origins;
use service::Setting;
use source::Source;

/// Serves a model over HTTP: a JSON API, Perspective's and OpenAI's formats, and a page
#[derive(clap::Args)]
#[command(
    after_help = "A model's folder is watched, and a new model there is served without a restart.\n\n\
    Example:\n  bronca serve --port 8750"
)]
pub struct Args {
    #[command(flatten)]
    model: ModelArgument,

    #[command(flatten)]
    flags: ModelFlags,

    /// The address to listen on; any but loopback needs a key
    #[arg(long, default_value = "127.0.0.1")]
    host: String,

    /// 0 takes any free port
    #[arg(long, value_name = "N", default_value_t = 8750)]
    port: u16,

    /// A file with the key that clients must send [default: the variable BRONCA_KEY, else no key]
    #[arg(long, value_name = "FILE")]
    key_file: Option<PathBuf>,

    #[command(flatten)]
    origins: Origins,

    #[command(flatten)]
    limits: Limits,
}

pub fn run(Args { model, flags, host, port, key_file, origins, limits }: Args) -> Result<()> {
    let address = resolve(&host, port)?;
    let guard = Guard::new(address.ip(), key_file.as_deref(), origins)?;
    let stopping = Stopping::default();
    let current = reload::start(Setting {
        source: Arc::new(Source { place: model.place(), flags }),
        limits,
        metrics: Arc::new(Metrics::new()),
        stopping: stopping.clone(),
    })?;
    stopping.begin_on_interrupt();
    keep_posts_out_of_panics();

    let runtime = tokio::runtime::Builder::new_multi_thread()
        .worker_threads(rayon::current_num_threads())
        .enable_all()
        .build()?;
    runtime.block_on(async {
        let listener = TcpListener::bind(address).await.with_context(|| {
            format!("cannot listen on {address} (choose another --port or --host)")
        })?;
        print(format!("http://{}", listener.local_addr()?))?;
        note("open that address for the page; Ctrl-C stops the server");
        connections::serve(listener, routes::all(current, guard), stopping, limits).await;
        Ok(())
    })
}

/// IPv4 first, which is where most clients look for `localhost`.
fn resolve(host: &str, port: u16) -> Result<SocketAddr> {
    let addresses = (host.trim_matches(['[', ']']), port).to_socket_addrs().into_iter().flatten();
    addresses
        .min_by_key(SocketAddr::is_ipv6)
        .with_context(|| format!("--host {host} is not an address: give one such as 127.0.0.1"))
}

/// A panic's own message may quote the text at hand.
fn keep_posts_out_of_panics() {
    std::panic::set_hook(Box::new(|panic| {
        let place = panic.location().map(ToString::to_string).unwrap_or_default();
        note(format!("error: a request met a bug at {place}; please report it"));
    }));
}
