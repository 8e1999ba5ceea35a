//! The settings for serving https, with a certificate from an ACME authority.

use std::path::PathBuf;

use url::{Host, Position, Url};

#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "https")]
pub(crate) struct HttpsOptions {
    /// Serve https://NAME on port 443, and redirect port 80 to it. The server accepts the
    /// authority's terms, gets and renews a certificate, and keeps it in STORE-acme
    #[arg(long, value_name = "NAME", value_parser = parse_domain)]
    pub(crate) domain: Option<String>,

    /// The ACME authority that issues the certificate
    #[arg(long, value_name = "URL", requires = "domain", value_parser = parse_directory,
          default_value = "https://acme-v02.api.letsencrypt.org/directory")]
    pub(crate) acme_directory: String,

    /// A PEM certificate to trust when calling that authority, besides the system's
    #[arg(long, value_name = "FILE", requires = "domain")]
    pub(crate) acme_ca: Option<PathBuf>,
}

/// Accepts a name, or the address of its home page. Returns the name as DNS has it.
fn parse_domain(text: &str) -> Result<String, &'static str> {
    let name = text.split_once("://").map_or(text, |(_, rest)| rest);
    let name = name.trim().trim_end_matches('/').trim_end_matches('.');
    let is_label = |label: &str| {
        !label.is_empty() && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
    };
    match Host::parse(name) {
        Ok(Host::Domain(name)) if name.split('.').all(is_label) => Ok(name),
        Ok(Host::Ipv4(_) | Host::Ipv6(_)) => {
            Err("expected a name such as games.example.org, and not an IP address")
        }
        _ => Err("expected one name, such as games.example.org, with no port, path or *"),
    }
}

fn parse_directory(text: &str) -> Result<String, &'static str> {
    let url = Url::parse(text).ok().filter(|url| url.scheme() == "https");
    let url = url.ok_or("expected a whole address that begins with https://")?;
    // ACME has no passwords, and this address is logged.
    Ok(format!("https://{}", &url[Position::BeforeHost..]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_domain_is_read_as_people_type_it() {
        for text in ["games.example.org", " Games.Example.ORG. ", "HTTPS://games.example.org/"] {
            assert_eq!(parse_domain(text).unwrap(), "games.example.org", "{text}");
        }
        assert_eq!(parse_domain("piškvorky.example").unwrap(), "xn--pikvorky-6wb.example");
    }

    #[test]
    fn a_directory_keeps_no_password() {
        assert_eq!(
            parse_directory("https://a:b@ca.example:8443/dir").unwrap(),
            "https://ca.example:8443/dir"
        );
    }

    #[test]
    fn what_is_not_one_name_is_refused() {
        let names = ["", "a.example:443", "a.example/games", "*.example", "a.example,b.example"];
        for text in names.into_iter().chain(["../a", "a..example", "a b.example"]) {
            assert!(parse_domain(text).unwrap_err().contains("one name"), "{text}");
        }
        for text in ["192.0.2.1", "[2001:db8::1]"] {
            assert!(parse_domain(text).unwrap_err().contains("IP address"), "{text}");
        }
    }
}
