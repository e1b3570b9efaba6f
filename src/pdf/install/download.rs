//! Fetches one file into memory, within limits of size and time, and shows how far it has come.

use std::io::{ErrorKind, Read};
use std::sync::Arc;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use ureq::http::Response;
use ureq::tls::{Certificate, RootCerts, TlsConfig};
use ureq::{Agent, Body, Timeout};
use url::Url;

use super::proxy::{self, Variables};

#[derive(Clone, Copy)]
pub struct Limits {
    pub bytes: u64,
    /// The longest wait for a connection, an answer, or more of the file.
    pub silence: Duration,
    /// For the whole file, since a server can trickle for ever.
    pub transfer: Duration,
}

/// typst's archives are under 20 MB.
pub const LIMITS: Limits =
    Limits { bytes: 64 << 20, silence: Duration::from_secs(30), transfer: Duration::from_secs(30 * 60) };

const MOST_REDIRECTS: usize = 10;

#[derive(Debug, PartialEq)]
pub enum Failure {
    /// The server could not be reached, or did not offer the file.
    Unavailable(String),
    /// The file was offered and came out wrong, or a setting makes no sense.
    Faulty(String),
}

pub fn is_web(address: &Url) -> bool {
    matches!(address.scheme(), "http" | "https")
}

/// The address without any password or token, which would end up in the logs of CI.
pub fn shown(address: &Url) -> String {
    format!("{}{}", address.origin().ascii_serialization(), address.path())
}

/// Redirects are followed here, since each host may need another proxy.
pub fn fetch(address: &Url, variables: Variables, limits: Limits) -> Result<Vec<u8>, Failure> {
    let mut address = address.clone();
    for _ in 0..=MOST_REDIRECTS {
        let response = request(&address, variables, limits)?;
        let location = response.headers().get("location").and_then(|value| address.join(value.to_str().ok()?).ok());
        match (response.status(), location.filter(is_web)) {
            (status, Some(next)) if status.is_redirection() => address = next,
            (status, _) if status.is_success() => {
                return receive(response.into_body(), limits).map_err(Failure::Faulty);
            }
            (status, _) => return Err(Failure::Unavailable(format!("the answer for {} is {status}", shown(&address)))),
        }
    }
    Err(Failure::Unavailable(format!("the server redirects more than {MOST_REDIRECTS} times")))
}

fn request(address: &Url, variables: Variables, limits: Limits) -> Result<Response<Body>, Failure> {
    let (variable, proxy) = proxy::choose(address, variables).map_err(Failure::Faulty)?.unzip();
    let silence = Some(limits.silence);
    let config = Agent::config_builder()
        .user_agent(concat!("companion/", env!("CARGO_PKG_VERSION")))
        .proxy(proxy)
        .tls_config(tls())
        .max_redirects(0)
        .http_status_as_error(false)
        .timeout_resolve(silence)
        .timeout_connect(silence)
        .timeout_send_request(silence)
        .timeout_recv_response(silence)
        .timeout_per_read(silence)
        .timeout_recv_body(Some(limits.transfer));
    config.build().new_agent().get(address.as_str()).call().map_err(|cause| {
        let cause = match cause {
            ureq::Error::Timeout(_) => format!("no answer in {}", humantime::format_duration(limits.silence)),
            ureq::Error::Io(cause) => cause.to_string(),
            cause => cause.to_string(),
        };
        let route = variable.map(|name| format!(" through the proxy in ${name}")).unwrap_or_default();
        Failure::Unavailable(format!("cannot reach {}{route}: {cause}", address.origin().ascii_serialization()))
    })
}

/// Trusts the system's certificates, among which an institution's proxy has its own.
#[allow(deprecated, reason = "ring has no post-quantum key exchange, but the file is public and its sum is pinned")]
fn tls() -> TlsConfig {
    let roots = rustls_native_certs::load_native_certs().certs;
    TlsConfig::builder()
        .root_certs(RootCerts::from(roots.iter().map(|root| Certificate::from_der(root).to_owned())))
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()))
        .build()
}

fn receive(body: Body, limits: Limits) -> Result<Vec<u8>, String> {
    let too_large = || format!("the download is larger than the limit of {} MB", limits.bytes >> 20);
    let length = body.content_length();
    if length.is_some_and(|length| length > limits.bytes) {
        return Err(too_large());
    }
    let mut content = Vec::new();
    let outcome = bar(length).wrap_read(body.into_reader()).take(limits.bytes + 1).read_to_end(&mut content);
    let so_far = format!("{}{} bytes", content.len(), length.map(|length| format!(" of {length}")).unwrap_or_default());
    match outcome.map_err(ureq::Error::from) {
        Ok(count) if count as u64 > limits.bytes => Err(too_large()),
        Ok(_) => Ok(content),
        Err(ureq::Error::Timeout(Timeout::RecvBody)) => {
            Err(format!("the download is too slow: {so_far} in {}", humantime::format_duration(limits.transfer)))
        }
        Err(ureq::Error::Timeout(_)) => {
            Err(format!("the download stalled for {} after {so_far}", humantime::format_duration(limits.silence)))
        }
        Err(ureq::Error::Io(cause)) if cause.kind() == ErrorKind::UnexpectedEof => {
            Err(format!("the download was cut off after {so_far}"))
        }
        Err(cause) => Err(format!("the download was cut off after {so_far}: {cause}")),
    }
}

/// Drawn only on a terminal.
fn bar(length: Option<u64>) -> ProgressBar {
    let (bar, template) = match length {
        Some(length) => (ProgressBar::new(length), "[{bar:30}] {bytes}/{total_bytes}, {bytes_per_sec}"),
        None => (ProgressBar::no_length(), "{bytes}, {bytes_per_sec}"),
    };
    let style = ProgressStyle::with_template(template).expect("the template is valid");
    bar.with_style(style.progress_chars("=> ")).with_finish(ProgressFinish::AndClear)
}
