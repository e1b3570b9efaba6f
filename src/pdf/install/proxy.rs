//! Which proxy the environment names for an address.
//!
//! ureq's own choice ignores the address's scheme, and goes direct when a variable is mistyped.

use ureq::Proxy;
use url::Url;

/// Looks up an environment variable.
pub type Variables<'a> = &'a dyn Fn(&str) -> Option<String>;

/// The proxy, after the name of the variable that gave it.
pub fn choose(address: &Url, variables: Variables) -> Result<Option<(String, Proxy)>, String> {
    let either_case = |name: &str| {
        [name.to_owned(), name.to_uppercase()].into_iter().find_map(|name| variables(&name).map(|value| (name, value)))
    };
    if either_case("no_proxy").is_some_and(|(_, list)| list.split([',', ' ']).any(|entry| exempts(entry, address))) {
        return Ok(None);
    }
    let named = either_case(&format!("{}_proxy", address.scheme())).or_else(|| either_case("all_proxy"));
    let Some((name, value)) = named else { return Ok(None) };
    // The value is not repeated, since it may hold a password.
    let proxy = Proxy::new(&value).map_err(|_| format!("${name} is not an address such as http://proxy:3128"))?;
    Ok(Some((name, proxy)))
}

/// An entry is `*`, or a host, which stands for its subdomains too, with or without a port.
fn exempts(entry: &str, address: &Url) -> bool {
    let (Some(host), Some(port)) = (address.host_str(), address.port_or_known_default()) else { return false };
    let name = entry.trim_start_matches(['*', '.']).to_lowercase();
    let spellings = [host, host.trim_matches(['[', ']']), &format!("{host}:{port}")];
    let is_below = |spelling: &str| address.domain().is_some() && spelling.ends_with(&format!(".{name}"));
    entry == "*" || !name.is_empty() && spellings.iter().any(|spelling| *spelling == name || is_below(spelling))
}
