//! `companion setup` on a machine without typst. Its only installers are scripts, and its servers are on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::os::unix::fs::PermissionsExt;
use std::sync::{Arc, mpsc};

use crate::support::{Outcome, Scratch, assert_contains};

const NOT_TYPST: &str = "HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nnot typst";
const NOT_FOUND: &str = "HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n";
const WRONG_SUM: [&str; 2] = ["typst was not installed", "the SHA-256 of its 9 bytes is"];
const INSTALLED: &str = "cache/companion/typst-0.15.1/bin/typst";

struct Machine(Scratch);

impl Machine {
    /// Each of `installers` puts a typst in place.
    fn with(installers: &[&str]) -> Self {
        let machine = Self(Scratch::with(&[("companion.toml", "title = 'T'\nchapters = ['a.md']"), ("a.md", "# A")]));
        machine.script("new/typst-0.15.1/bin/typst", "echo typst 0.15.1");
        for name in installers {
            machine.script(&format!("bin/{name}"), "/bin/cp -R new/typst-0.15.1 cache/companion/");
        }
        machine
    }

    fn script(&self, name: &str, line: &str) {
        self.0.write(name, format!("#!/bin/sh\n{line}\n"));
        std::fs::set_permissions(self.0.path(name), PermissionsExt::from_mode(0o755)).unwrap();
    }

    /// `mirror` is never left out, so that the real address cannot be used.
    fn run(&self, command: &str, mirror: &str, variables: &[(&str, &str)]) -> Outcome {
        assert!(!mirror.trim().is_empty());
        let mut command = self.0.command(&[command]);
        command.current_dir(self.0.root()).env_clear().envs(variables.iter().copied());
        command.env("PATH", self.0.path("bin")).env("XDG_CACHE_HOME", self.0.path("cache"));
        command.env("COMPANION_TYPST_MIRROR", mirror).output().unwrap().into()
    }
}

/// Starts a server, and returns its host and port.
fn listen(handle: impl Fn(TcpStream) + Send + 'static) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    std::thread::spawn(move || listener.incoming().flatten().for_each(handle));
    address
}

/// Answers one request, and returns its head.
fn answer(stream: &mut (impl Read + Write), response: &str) -> String {
    let lines = BufReader::new(&mut *stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty());
    let head = lines.collect::<Vec<_>>().join("\n");
    let _ = stream.write_all(response.as_bytes()).and_then(|()| stream.flush());
    head
}

fn mirror(response: &'static str) -> String {
    format!("http://{}", listen(move |mut stream| drop(answer(&mut stream, response))))
}

/// The host and port of a server that speaks TLS, and its certificate.
#[allow(deprecated, reason = "ring is the only provider that is compiled")]
fn secure_mirror() -> (String, String) {
    let made = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
    let key = rustls::pki_types::PrivatePkcs8KeyDer::from(made.signing_key.serialize_der());
    let config = rustls::ServerConfig::builder().with_no_client_auth();
    let config = Arc::new(config.with_single_cert(vec![made.cert.der().clone()], key.into()).unwrap());
    let address = listen(move |stream| {
        let connection = rustls::ServerConnection::new(config.clone()).unwrap();
        answer(&mut rustls::StreamOwned::new(connection, stream), NOT_TYPST);
    });
    (address, made.cert.pem())
}

/// A proxy that tunnels to `server` whatever it is asked, and the heads of the requests that it gets.
fn tunnel(server: String) -> (String, mpsc::Receiver<String>) {
    let (sender, heads) = mpsc::channel();
    let address = listen(move |mut client| {
        sender.send(answer(&mut client, "HTTP/1.1 200 OK\r\n\r\n")).unwrap();
        let server = TcpStream::connect(&server).unwrap();
        for (mut from, mut to) in [(client.try_clone().unwrap(), server.try_clone().unwrap()), (server, client)] {
            std::thread::spawn(move || std::io::copy(&mut from, &mut to));
        }
    });
    (address, heads)
}

#[test]
fn conda_comes_before_the_download() {
    let machine = Machine::with(&["micromamba", "cargo"]);
    let outcome = machine.run("setup", &mirror(NOT_TYPST), &[]).exits(0, &["conda-forge", "typst 0.15.1 is at"]);
    assert!(!outcome.stderr.contains("Downloading") && !outcome.stderr.contains("cargo"));
    assert_eq!(machine.run("setup", &mirror(NOT_TYPST), &[]).succeeds().stderr, "");
}

#[test]
fn a_wrong_sum_stops_setup_before_cargo() {
    let machine = Machine::with(&["cargo"]);
    machine.script("bin/conda", "exit 1");
    machine.run("setup", &mirror(NOT_TYPST), &[]).exits(2, &["conda-forge"]).exits(2, &WRONG_SUM);
    assert!(!machine.0.path(INSTALLED).exists());
}

#[test]
fn cargo_is_used_if_the_download_is_not_to_be_had() {
    Machine::with(&["cargo"]).run("setup", &mirror(NOT_FOUND), &[]).exits(0, &["404 Not Found", "with cargo"]);
    let outcome = Machine::with(&["cargo"]).run("setup", "off", &[]).exits(0, &["with cargo"]);
    assert!(!outcome.stderr.contains("Downloading"));
    Machine::with(&[]).run("setup", &mirror(NOT_FOUND), &[]).exits(2, &["404 Not Found", "could not install typst"]);
}

#[test]
fn a_mistyped_setting_is_named_and_no_password_is_printed() {
    let machine = Machine::with(&["cargo"]);
    for mistake in ["somewhere", "file:///somewhere", "http://"] {
        machine.run("setup", mistake, &[]).exits(2, &["$COMPANION_TYPST_MIRROR is not an http:// or https:// address"]);
    }
    let mirror = mirror(NOT_TYPST).replace("//", "//me:secret@");
    let outcome = machine.run("setup", &mirror, &[("HTTP_PROXY", "http://me:secret@no such thing")]);
    assert!(!outcome.exits(2, &["Downloading", "$HTTP_PROXY is not an address"]).stderr.contains("secret"));
}

#[test]
fn https_needs_a_trusted_certificate() {
    let (machine, (server, certificate)) = (Machine::with(&[]), secure_mirror());
    let mirror = format!("https://{server}");
    machine.run("setup", &mirror, &[]).exits(2, &["cannot reach", "certificate", "could not install typst"]);
    machine.0.write("trusted.pem", certificate);
    machine.run("setup", &mirror, &[("SSL_CERT_FILE", "trusted.pem")]).exits(2, &WRONG_SUM);
}

#[test]
fn https_goes_through_the_proxy_unless_the_host_is_exempt() {
    let (machine, (server, certificate)) = (Machine::with(&[]), secure_mirror());
    machine.0.write("trusted.pem", certificate);
    let (proxy, heads) = tunnel(server.clone());
    let proxy = format!("http://me:secret@{proxy}");
    let setup = |variable, exempt| {
        let variables = [("SSL_CERT_FILE", "trusted.pem"), (variable, &proxy), ("NO_PROXY", exempt)];
        machine.run("setup", &format!("https://{server}"), &variables).exits(2, &WRONG_SUM);
    };
    setup("HTTPS_PROXY", "127.0.0.1");
    assert!(heads.try_recv().is_err());
    for variable in ["https_proxy", "HTTPS_PROXY", "ALL_PROXY"] {
        setup(variable, "");
        assert_contains(&heads.try_recv().unwrap(), &[&format!("CONNECT {server} "), "Basic bWU6c2VjcmV0"]);
    }
}

#[test]
fn a_typst_of_another_version_is_named() {
    let machine = Machine::with(&[]);
    machine.run("build", "off", &[]).exits(2, &["PDFs need typst 0.15, and none was found"]);
    machine.script("bin/typst", "echo typst 0.13.1");
    machine.script(INSTALLED, "exit 1");
    let old = format!("{} is typst 0.13.1", machine.0.path("bin/typst").display());
    let broken = format!("{} is not a working typst", machine.0.path(INSTALLED).display());
    for command in ["build", "setup"] {
        assert!(!machine.run(command, "off", &[]).exits(2, &[&old, &broken]).stderr.contains("none was found"));
    }
    machine.script("bin/conda", "/bin/cp -R new/typst-0.15.1 cache/companion/");
    machine.run("setup", "off", &[]).exits(0, &[&old, "typst 0.15.1 is at"]);
    machine.run("build", "off", &[("TYPST", "bin/typst")]).exits(2, &["$TYPST names bin/typst, which is typst 0.13.1"]);
}
