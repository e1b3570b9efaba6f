//! `companion serve`, over loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};

use crate::support::{Scratch, assert_contains, eventually, send_signal};

const PROJECT: &str =
    "title = 'T'\nchapters = '*.md'\nreferences = 'checks.toml'\nrun.count.command = ['sh', 'count.sh']";
const CHECKS: &str = "[[check]]\nrun = 'count'\nsource = 'Fingers'\nexpect.n = { max = 10 }";
const CHAPTER: &str = "# One\n\nWe count {{ count.n }}.\n\n::: {#exr-a}\nWhy?\n:::\n\n::: {.solution}\nBecause.\n:::\n";

fn script(n: u32) -> String {
    format!("echo '{{\"values\": {{\"n\": {n}}}}}'\n")
}

fn project() -> Scratch {
    Scratch::with(&[
        ("companion.toml", PROJECT),
        ("checks.toml", CHECKS),
        ("one.md", CHAPTER),
        ("count.sh", &script(7)),
    ])
}

struct Server {
    process: Child,
    address: String,
}

impl Server {
    fn start(project: &Scratch, options: &[&str]) -> Self {
        let mut command = project.command(&["serve", "--port", "0"]);
        let mut process = command.args(options).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let line = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { process, address: line.split('/').nth(2).unwrap().to_owned() }
    }

    fn send(&self, request: &str, host: &str) -> String {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        write!(stream, "{request} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n").unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        response
    }

    fn get(&self, path: &str) -> String {
        self.send(&format!("GET {path}"), &self.address)
    }

    #[track_caller]
    fn shows(&self, path: &str, phrase: &str) -> String {
        eventually(phrase, || Some(self.get(path)).filter(|response| response.contains(phrase)))
    }

    #[track_caller]
    fn reports(&self, phrase: &str) -> String {
        self.shows("/.preview/status", phrase)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

#[test]
fn saves_are_shown_and_nothing_is_published() {
    let project = project();
    let server = Server::start(&project, &[]);
    assert!(server.address.starts_with("127.0.0.1:"));
    server.shows("/", ">7<");
    project.write("count.sh", script(8));
    server.shows("/one.html?any=query", ">8<");

    project.write(".one.md.swp", CHAPTER.replace("We count", "We find"));
    std::fs::rename(project.path(".one.md.swp"), project.path("one.md")).unwrap();
    server.shows("/one.html", "We find");
    project.write("été.md", "# Summer");
    server.shows("/%C3%A9t%C3%A9.html", "Summer");
    assert!(!project.path("report").exists() && !project.path("figures").exists());
}

#[test]
fn the_last_good_version_outlasts_errors_and_failed_checks() {
    let project = project();
    let server = Server::start(&project, &[]);
    let good = server.shows("/one.html", ">7<");
    let body = |response: &str| response.split_once("\r\n\r\n").unwrap().1.to_owned();

    project.edit("one.md", "count.n", "count.m");
    server.reports("one.md:3");
    project.write("count.sh", script(11));
    assert_contains(&server.reports("check failed"), &["Fingers", "11"]);
    assert!(body(&server.get("/one.html")) == body(&good));

    project.write("count.sh", script(9));
    project.write("one.md", CHAPTER);
    server.shows("/one.html", ">9<");
    server.reports(r#""errors":[]"#);
}

#[test]
fn a_first_build_that_fails_can_be_mended() {
    let project = project();
    project.write("companion.toml", "title = ");
    let server = Server::start(&project, &[]);
    server.reports("companion.toml:1");
    assert_contains(&server.get("/"), &["as soon as a build succeeds", "/.preview/status"]);
    project.write("companion.toml", PROJECT);
    server.shows("/", ">7<");
}

#[test]
fn the_student_edition_has_no_solution_at_any_address() {
    let project = project();
    Server::start(&project, &[]).shows("/one.html", "Because.");
    let server = Server::start(&project, &["--edition", "student"]);
    server.shows("/one.html", "Why?");
    for path in ["/", "/one.html", "/../one.html", "/report/one.html", "/one.md"] {
        assert!(!server.get(path).contains("Because."), "{path}");
    }
}

#[test]
fn only_pages_are_served_and_only_under_a_local_name() {
    let project = project();
    let server = Server::start(&project, &[]);
    server.shows("/", ">7<");
    let status = |request, host| server.send(request, host)[9..12].to_owned();
    assert_eq!(["localhost", "LOCALHOST:8000", "[::1]:80"].map(|host| status("GET /", host)), ["200"; 3]);
    assert_eq!(["notes.invalid", "localhost.invalid:80", ""].map(|host| status("GET /", host)), ["403"; 3]);
    assert_eq!(status("GET /.preview/status", "notes.invalid"), "403");
    assert_eq!(["GET /companion.toml", "POST /"].map(|request| status(request, "localhost")), ["404", "405"]);
    assert!(server.send("HEAD /", "localhost").ends_with("\r\n\r\n"));
}

#[test]
fn a_command_that_writes_into_the_project_starts_no_endless_builds() {
    let project = project();
    project.write("count.sh", format!("touch log-$$.txt\n{}", script(7)));
    let server = Server::start(&project, &[]);
    assert_contains(&server.reports("waits for the next save"), &["results are not cached"]);
    let files = project.root().read_dir().unwrap().flatten();
    assert_eq!(files.filter(|file| file.file_name().to_string_lossy().starts_with("log-")).count(), 3);
    project.write("count.sh", script(8));
    server.shows("/", ">8<");
}

#[test]
fn a_save_during_a_build_is_not_lost() {
    let (project, signals) = (project(), Scratch::with(&[]));
    let wait = format!("cd '{}'; touch started; until [ -e go ]; do sleep 0.02; done\n", signals.root().display());
    project.write("count.sh", format!(". ./model.sh\n{wait}"));
    project.write("model.sh", script(7));
    let server = Server::start(&project, &[]);
    eventually("the command starts", || signals.path("started").exists().then_some(()));
    project.write("model.sh", script(8));
    signals.write("go", "");
    server.shows("/", ">8<");
}

#[test]
fn an_interrupt_leaves_no_child() {
    let (project, signals) = (project(), Scratch::with(&[]));
    let pipe = signals.path("pipe");
    assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    project.write("count.sh", format!("(sleep 60; echo survived) > '{}'", pipe.display()));
    let mut server = Server::start(&project, &[]);
    // The pipe opens when the child has started, and ends when it is gone.
    let mut held_by_child = std::fs::File::open(&pipe).unwrap();
    send_signal(&server.process, "INT");
    assert_eq!(server.process.wait().unwrap().code(), Some(2));
    assert_eq!(std::io::read_to_string(&mut held_by_child).unwrap(), "");
}

#[test]
fn a_missing_project_or_a_busy_port_is_an_error() {
    Scratch::with(&[]).run(&["serve", "--port", "0"]).exits(2, &["there is no companion.toml", "companion new"]);
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port().to_string();
    project().run(&["serve", "--port", &port]).exits(2, &[&format!("cannot listen on port {port}"), "--port 0"]);
}

#[test]
fn the_slides_are_previewed_too() {
    let project = project();
    let server = Server::start(&project, &["--edition", "student"]);
    assert!(!server.shows("/slides/one.html", "title-slide").contains("Because"));
    server.shows("/slides/", "href=\"/slides/one%2Ehtml\"");
    project.edit("one.md", "Why?", "Whence?");
    server.shows("/slides/one%2Ehtml", "Whence?");
}

#[test]
fn the_lecture_that_the_pages_link_to_is_served() {
    let project = project();
    project.write("companion.toml", format!("lecture = 'talk.pdf'\n{PROJECT}"));
    project.write("talk.pdf", "%PDF talk");
    let response = Server::start(&project, &[]).shows("/linked-lecture.pdf", "application/pdf");
    assert!(response.ends_with("%PDF talk"), "{response}");
}

#[test]
fn a_script_that_hangs_is_named_and_a_save_cancels_it() {
    let project = project();
    let server = Server::start(&project, &[]);
    server.shows("/", ">7<");
    project.write("count.sh", "sleep 600");
    server.reports("\"running\":[\"Run `count`\",1]");
    project.write("count.sh", script(8));
    server.shows("/", ">8<");
    server.reports(r#""errors":[]"#);
    project.run(&["build", "--format", "html"]).exits(0, &["0 computed"]);
}

#[test]
fn the_printed_setting_and_saves_do_not_wait_for_the_frames() {
    let (project, signals) = (project(), Scratch::with(&[]));
    let wait = format!("grep -q '\"k\":1' || until [ -e '{}' ]; do sleep 0.02; done", signals.path("go").display());
    let plot = r#"echo '{"values": {"n": 7}, "plots": {"p": {"layers": [{"x": [1, 2], "y": [3, 4]}]}}}'"#;
    project.write("count.sh", format!("{wait}\n{plot}"));
    project
        .write("companion.toml", format!("{PROJECT}\nrun.count.params.k = 1\nrun.count.sliders.k.values = [1, 2, 3]"));
    project.edit("one.md", "We count", "![A line.](plot:count.p)\n\nWe count");
    let server = Server::start(&project, &[]);
    let frames = "<script type=\"application/gzip\" id=\"frames-";
    assert!(!server.shows("/one.html", ">7<").contains(frames));
    server.reports(r#""unfinished":1"#);
    project.edit("one.md", "We count", "We find");
    assert!(!server.shows("/one.html", "We find").contains(frames));
    signals.write("go", "");
    server.shows("/one.html", frames);
    // The frames that were killed are not taken for refusals.
    assert_contains(&server.reports(r#""building":null"#), &[r#""warnings":[]"#, r#""errors":[]"#]);
}

#[test]
fn a_renamed_chapter_is_followed_and_a_missing_one_lists_the_rest() {
    let project = project();
    project.write("two.md", "# Two & more");
    let server = Server::start(&project, &[]);
    server.shows("/one.html", ">7<");
    std::fs::rename(project.path("one.md"), project.path("première.md")).unwrap();
    server.shows("/one.html?k=2", "Location: /premi%C3%A8re%2Ehtml?k=2\r\n");
    server.shows("/slides/one.html", "Location: /slides/premi");
    std::fs::remove_file(project.path("première.md")).unwrap();
    assert_contains(&server.shows("/one.html", "no such page"), &["404", "<a href=\"/two%2Ehtml\">Two &amp; more</a>"]);
}

#[test]
fn a_save_reaches_the_other_chapters_that_show_something_of_it() {
    let project = project();
    project.write("two.md", "# Two\n\nSee @exr-a.");
    let server = Server::start(&project, &[]);
    server.shows("/two.html", "1.1</a>");
    project.edit("one.md", "We count", "::: {#exr-b}\nHow?\n:::\n\nWe count");
    server.shows("/two.html", "1.2</a>");
    project.edit("one.md", "# One", "# Uno");
    server.shows("/two.html", "Uno");
}

#[test]
fn a_page_that_the_cache_has_lost_comes_back() {
    let project = project();
    let server = Server::start(&project, &[]);
    server.shows("/one.html", ">7<");
    project.run(&["build", "--format", "html", "--no-cache"]).succeeds();
    server.shows("/one.html", ">7<");
}

#[test]
fn a_warning_goes_with_the_save_that_mends_it() {
    let project = project();
    project.edit("one.md", "We count", "```{python}\n1\n```\n\nWe count");
    let server = Server::start(&project, &[]);
    server.reports("printed as code");
    project.write("one.md", CHAPTER);
    server.reports(r#""warnings":[]"#);
}
