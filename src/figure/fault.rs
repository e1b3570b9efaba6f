//! What is wrong with a plot, and where in it.

/// A path such as `layers[0].y`, and what is wrong there.
pub type Fault = (String, String);
pub type Verdict<T = ()> = Result<T, Fault>;

pub fn require(holds: bool, path: &str, cause: impl FnOnce() -> String) -> Verdict {
    if holds { Ok(()) } else { Err((path.to_owned(), cause())) }
}

pub fn under(parent: impl std::fmt::Display) -> impl FnOnce(Fault) -> Fault {
    move |(path, cause)| (format!("{parent}.{path}"), cause)
}

pub fn at_most(limit: usize, count: usize, path: &str, things: &str) -> Verdict {
    require(count <= limit, path, || format!("there are {count} {things}, and the limit is {limit}"))
}
