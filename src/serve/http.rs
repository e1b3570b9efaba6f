//! Answers the browser. Only the pages of a build are served, never a file.

use std::io::{self, Cursor, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::ops::RangeInclusive;
use std::thread;

use percent_encoding::{CONTROLS, percent_decode_str, utf8_percent_encode};
use tiny_http::{HTTPVersion, Header, Method, Request, Response, Server};

use super::{Found, Preview};
use crate::project::{BOOK_PAGE, Lecture};
use crate::source::{Error, Result};

const USUAL_PORTS: RangeInclusive<u16> = 4400..=4499;
const STATUS_PATH: &str = "/.preview/status";

/// Starts serving in the background.
pub fn listen(port: Option<u16>, preview: Preview) -> Result<SocketAddr> {
    let unusable = |cause: &dyn std::fmt::Display| {
        let ports = port.map_or("any usual port".into(), |port| format!("port {port}"));
        Error::new(format!("cannot listen on {ports}: {cause}")).hint("`--port 0` picks a free port")
    };
    let listener = first_free(port.map_or(USUAL_PORTS, |port| port..=port)).map_err(|cause| unusable(&cause))?;
    let address = listener.local_addr().map_err(|cause| unusable(&cause))?;
    let server = Server::from_listener(listener, None).map_err(|cause| unusable(&cause))?;
    thread::spawn(move || {
        for request in server.incoming_requests() {
            let preview = preview.clone();
            thread::spawn(move || answer(request, &preview));
        }
    });
    Ok(address)
}

fn first_free(ports: impl IntoIterator<Item = u16>) -> io::Result<TcpListener> {
    let addresses: Vec<SocketAddr> = ports.into_iter().map(|port| (Ipv4Addr::LOCALHOST, port).into()).collect();
    TcpListener::bind(addresses.as_slice())
}

/// Speaks HTTP/1.0, so that the browser closes each connection: tiny_http can queue a new one behind an idle one.
fn answer(request: Request, preview: &Preview) -> io::Result<()> {
    let (response, is_head) = (response(&request, preview), *request.method() == Method::Head);
    let mut writer = request.into_writer();
    response.raw_print(&mut writer, HTTPVersion(1, 0), &[], is_head, None)?;
    writer.flush()
}

fn response(request: &Request, preview: &Preview) -> Response<Cursor<Vec<u8>>> {
    let host = request.headers().iter().find(|header| header.field.equiv("Host"));
    if !host.is_some_and(|host| is_this_machine(host.value.as_str())) {
        return reply(403, "text/plain", "The preview answers only at localhost and 127.0.0.1.\n".into());
    }
    if !matches!(request.method(), Method::Get | Method::Head) {
        return reply(405, "text/plain", "The preview can only be read.\n".into())
            .with_header(header("Allow", "GET, HEAD"));
    }
    let (path, query) = request.url().split_once('?').unwrap_or((request.url(), ""));
    if path == STATUS_PATH {
        let field = |name| url::form_urlencoded::parse(query.as_bytes()).find(|(key, _)| key == name).map(|it| it.1);
        let (page, seen) =
            (page_name(&field("page").unwrap_or_default()), field("seen").and_then(|it| it.parse().ok()));
        return reply(200, "application/json", preview.status(&page, seen));
    }
    let name = page_name(path);
    if let Some(pdf) = (name == Lecture::COPY).then(|| preview.lecture()).flatten() {
        return reply(200, "application/pdf", pdf.to_vec());
    }
    match preview.page(&name) {
        Found::Page(html, _) => reply(200, "text/html", html.into()),
        Found::Moved(address) => {
            let query = utf8_percent_encode(query, CONTROLS).to_string();
            let address = if query.is_empty() { address } else { format!("{address}?{query}") };
            reply(302, "text/plain", Vec::new()).with_header(header("Location", &address))
        }
        Found::Lost(html) => reply(503, "text/html", html.into()),
        Found::Nothing(html) => reply(404, "text/html", html.into()),
    }
}

fn page_name(path: &str) -> String {
    let name = percent_decode_str(path.trim_start_matches('/')).decode_utf8_lossy();
    if name.is_empty() { format!("{BOOK_PAGE}.html") } else { name.into_owned() }
}

/// A site that points its own name at 127.0.0.1 could otherwise read the notes. Any port will do, for the sake of tunnels.
fn is_this_machine(host: &str) -> bool {
    let name = host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok()).map_or(host, |(name, _)| name);
    ["localhost", "127.0.0.1", "[::1]"].iter().any(|own| name.eq_ignore_ascii_case(own))
}

fn reply(status: u16, media_type: &str, body: Vec<u8>) -> Response<Cursor<Vec<u8>>> {
    Response::from_data(body)
        .with_status_code(status)
        .with_header(header("Content-Type", &format!("{media_type}; charset=utf-8")))
        .with_header(header("Cache-Control", "no-store"))
        .with_header(header("X-Content-Type-Options", "nosniff"))
}

fn header(name: &str, value: &str) -> Header {
    Header::from_bytes(name, value).expect("the header is ASCII")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_busy_port_is_passed_over() {
        let taken = first_free([0]).unwrap();
        let busy = taken.local_addr().unwrap().port();
        assert!(first_free([busy]).is_err());
        let next = first_free([busy, 0]).unwrap().local_addr().unwrap();
        assert!(next.ip().is_loopback() && next.port() != busy);
    }
}
