//! Downloads from servers on loopback, of an archive made here.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::os::unix::fs::PermissionsExt;
use std::time::Duration;

use sha2::{Digest, Sha256};
use url::Url;

use super::download::{Failure, Limits};
use super::release::Release;
use super::{PROGRAM, proxy};

const TARGET: &str = "x86_64-unknown-linux-musl";
const PATIENT: Limits = Limits { bytes: 1 << 20, silence: Duration::from_secs(60), transfer: Duration::from_secs(60) };
const SOON: Duration = Duration::from_secs(2);

fn archive(files: &[(&str, &str)]) -> Vec<u8> {
    let xz = lzma_rust2::XzWriter::new(Vec::new(), lzma_rust2::XzOptions::with_preset(0)).unwrap();
    let mut tar = tar::Builder::new(xz);
    for (name, text) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(text.len() as u64);
        tar.append_data(&mut header, format!("typst-{TARGET}/{name}"), text.as_bytes()).unwrap();
    }
    tar.into_inner().unwrap().finish().unwrap()
}

fn genuine() -> Vec<u8> {
    archive(&[("LICENSE", "terms"), ("typst", "the program")])
}

/// Starts a server that gives each request's head to `answer`, and returns its address.
fn serve(answer: impl Fn(&str, &mut TcpStream) -> std::io::Result<()> + Send + 'static) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty());
            let head = lines.collect::<Vec<_>>().join("\n");
            let _ = answer(&head, &mut stream);
        }
    });
    address
}

fn announce(stream: &mut TcpStream, length: usize) -> std::io::Result<()> {
    write!(stream, "HTTP/1.1 200 OK\r\nContent-Length: {length}\r\n\r\n")
}

fn send(stream: &mut TcpStream, content: &[u8]) -> std::io::Result<()> {
    announce(stream, content.len())?;
    stream.write_all(content)
}

fn redirect(stream: &mut TcpStream, location: &str) -> std::io::Result<()> {
    write!(stream, "HTTP/1.1 302 Found\r\nLocation: {location}\r\nContent-Length: 0\r\n\r\n")
}

fn wait_for_hangup(stream: &mut TcpStream) -> std::io::Result<()> {
    std::io::copy(stream, &mut std::io::sink()).map(drop)
}

fn lookup<'a>(variables: &'a [(&str, &str)]) -> impl Fn(&str) -> Option<String> + 'a {
    |wanted| variables.iter().find(|(name, _)| *name == wanted).map(|(_, value)| value.to_string())
}

/// Installs from `mirror` as if the sum of `pinned` were pinned. Leaves the program alone, or else no file at all.
fn install(mirror: &str, pinned: &[u8], variables: &[(&str, &str)], limits: Limits) -> Result<(), Failure> {
    let release = Release::for_machine("x86_64", "linux", Some(mirror)).unwrap().unwrap();
    let release = Release { sha256: hex::encode(Sha256::digest(pinned)), ..release };
    let prefix = tempfile::tempdir().unwrap();
    let program = prefix.path().join(PROGRAM);
    let outcome = release.install(&program, &lookup(variables), limits);
    let files = walkdir::WalkDir::new(prefix.path()).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    assert_eq!(files.count(), usize::from(outcome.is_ok()));
    if outcome.is_ok() {
        assert_eq!(std::fs::read_to_string(&program).unwrap(), "the program");
        assert_eq!(program.metadata().unwrap().permissions().mode() & 0o777, 0o755);
    }
    outcome
}

#[track_caller]
fn assert_faulty(outcome: Result<(), Failure>, phrase: &str) {
    assert!(matches!(&outcome, Err(Failure::Faulty(reason)) if reason.contains(phrase)), "{outcome:?}");
}

#[track_caller]
fn assert_unavailable(outcome: Result<(), Failure>, phrase: &str) {
    assert!(matches!(&outcome, Err(Failure::Unavailable(reason)) if reason.contains(phrase)), "{outcome:?}");
}

#[test]
fn each_machine_has_its_own_archive() {
    let of = |processor, system, mirror| Release::for_machine(processor, system, mirror).unwrap();
    assert_eq!(
        of("aarch64", "macos", None).unwrap().address.as_str(),
        "https://github.com/typst/typst/releases/download/v0.15.1/typst-aarch64-apple-darwin.tar.xz"
    );
    assert_eq!(of("x86_64", "macos", None).unwrap().target, "x86_64-apple-darwin");
    assert_eq!(of("aarch64", "linux", None).unwrap().target, "aarch64-unknown-linux-musl");
    assert!(of("riscv64", "linux", None).is_none() && of("x86_64", "freebsd", None).is_none());
    assert!(of("x86_64", "linux", Some("off")).is_none());
}

#[test]
fn the_program_is_installed_from_where_the_mirror_redirects() {
    let store = serve(|_, stream| send(stream, &genuine()));
    let mirror = serve(move |head, stream| match head.split(' ').nth(1) {
        Some("/typst/v0.15.1/typst-x86_64-unknown-linux-musl.tar.xz") => redirect(stream, "/moved"),
        Some("/moved") => redirect(stream, &store),
        _ => Ok(()),
    });
    assert_eq!(install(&format!("{mirror}/typst/"), &genuine(), &[], PATIENT), Ok(()));
}

#[test]
fn another_archive_is_refused() {
    let mirror = serve(|_, stream| send(stream, &archive(&[("typst", "an impostor")])));
    assert_faulty(install(&mirror, &genuine(), &[], PATIENT), &hex::encode(Sha256::digest(genuine())));
}

#[test]
fn an_archive_that_does_not_yield_the_program_installs_nothing() {
    for content in [archive(&[("LICENSE", "terms")]), b"not xz".to_vec(), genuine()[..60].to_vec()] {
        let served = content.clone();
        let mirror = serve(move |_, stream| send(stream, &served));
        assert_faulty(install(&mirror, &content, &[], PATIENT), "cannot unpack");
    }
}

#[test]
fn a_cut_download_says_how_far_it_came() {
    let mirror = serve(|_, stream| announce(stream, 100).and_then(|()| stream.write_all(b"abc")));
    assert_faulty(install(&mirror, &genuine(), &[], PATIENT), "cut off after 3 of 100 bytes");
}

#[test]
fn an_oversized_download_is_stopped_whether_announced_or_endless() {
    let announced = serve(|_, stream| announce(stream, 1 << 40).and_then(|()| wait_for_hangup(stream)));
    let endless = serve(|_, stream| {
        stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n")?;
        std::io::copy(&mut std::io::repeat(0), stream).map(drop)
    });
    for mirror in [announced, endless] {
        assert_faulty(install(&mirror, &genuine(), &[], PATIENT), "larger than the limit of 1 MB");
    }
}

#[test]
fn a_stalled_download_is_given_up() {
    let mirror = serve(|_, stream| announce(stream, 100).and_then(|()| wait_for_hangup(stream)));
    let outcome = install(&mirror, &genuine(), &[], Limits { silence: SOON, ..PATIENT });
    assert_faulty(outcome, "stalled for 2s after 0 of 100 bytes");
}

#[test]
fn a_trickle_is_given_up() {
    let mirror = serve(|_, stream| {
        announce(stream, 100_000)?;
        loop {
            stream.write_all(b".")?;
            std::thread::sleep(Duration::from_millis(20));
        }
    });
    assert_faulty(install(&mirror, &genuine(), &[], Limits { transfer: SOON, ..PATIENT }), "too slow");
}

#[test]
fn a_server_that_does_not_offer_the_file_is_unavailable() {
    let lacking = serve(|_, stream| stream.write_all(b"HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n"));
    assert_unavailable(install(&lacking, &genuine(), &[], PATIENT), "404 Not Found");
    let circling = serve(|_, stream| redirect(stream, "/again"));
    assert_unavailable(install(&circling, &genuine(), &[], PATIENT), "redirects more than 10 times");
    let silent = serve(|_, stream| wait_for_hangup(stream));
    assert_unavailable(install(&silent, &genuine(), &[], Limits { silence: SOON, ..PATIENT }), "no answer in 2s");
}

#[test]
fn the_proxy_is_chosen_again_after_a_redirect() {
    let store = serve(|_, stream| stream.write_all(b"HTTP/1.1 403 Forbidden\r\n\r\n"));
    let (location, wanted) = (store.clone(), format!("GET {store}/ "));
    let mirror = serve(move |_, stream| redirect(stream, &location));
    let proxy = serve(move |head, stream| if head.starts_with(&wanted) { send(stream, &genuine()) } else { Ok(()) });
    let variables = [("HTTP_PROXY", proxy.as_str()), ("no_proxy", mirror.trim_start_matches("http://"))];
    assert_eq!(install(&mirror, &genuine(), &variables, PATIENT), Ok(()));
}

/// The variable that would be used. Nothing is contacted.
fn chosen(address: &str, variables: &[(&str, &str)]) -> Option<String> {
    proxy::choose(&Url::parse(address).unwrap(), &lookup(variables)).unwrap().map(|(name, _)| name)
}

#[test]
fn the_schemes_own_variable_comes_first_and_lower_case_before_upper() {
    let variables =
        ["https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY", "http_proxy"].map(|name| (name, "proxy:1"));
    for first in 0..4 {
        assert_eq!(chosen("https://example.org", &variables[first..]).unwrap(), variables[first].0);
    }
    assert_eq!(chosen("https://example.org", &variables[4..]), None);
    assert_eq!(chosen("http://example.org", &variables).unwrap(), "http_proxy");
}

#[test]
fn no_proxy_exempts_hosts_and_their_subdomains() {
    let is_exempt = |address, list| chosen(address, &[("all_proxy", "proxy:1"), ("NO_PROXY", list)]).is_none();
    for list in ["*", "example.org", ".example.org", "*.example.org", "a, Files.Example.org", "example.org:443"] {
        assert!(is_exempt("https://files.example.org", list), "{list}");
    }
    for list in [",", ".", "ample.org", "example.org:80", "files"] {
        assert!(!is_exempt("https://files.example.org", list), "{list}");
    }
    assert!(is_exempt("http://[::1]:8000", "::1") && !is_exempt("http://127.0.0.1", "0.1"));
}
