//! The URL of a broker. It may hold a password, so no message ever repeats it.

use std::fmt;
use std::str::FromStr;

use fluent_uri::Iri;
use percent_encoding::percent_decode_str;

/// `mqtt[s]://[USER[:PASSWORD]@]HOST[:PORT][/PREFIX]`. It displays as its host and port.
#[derive(Clone)]
pub struct Address {
    pub(crate) is_secure: bool,
    pub(crate) host: String,
    pub(crate) port: u16,
    pub(crate) user: Option<String>,
    pub(crate) password: Option<String>,
    pub(crate) prefix: Option<String>,
}

impl fmt::Display for Address {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}:{}", self.host, self.port)
    }
}

impl FromStr for Address {
    type Err = String;

    fn from_str(url: &str) -> Result<Self, String> {
        parse(url).ok_or_else(|| {
            "write the broker as mqtt://[USER[:PASSWORD]@]HOST[:PORT][/PREFIX], or with mqtts://, and percent-encode \
             any of `@ / ? # %` in a password"
                .into()
        })
    }
}

fn decode(text: &str) -> Option<String> {
    percent_decode_str(text).decode_utf8().ok().map(String::from)
}

fn parse(url: &str) -> Option<Address> {
    let url = Iri::parse(url).ok().filter(|url| !url.has_query() && !url.has_fragment())?;
    let (is_secure, usual_port) = match &*url.scheme().as_str().to_lowercase() {
        "mqtt" => (false, 1883),
        "mqtts" => (true, 8883),
        _ => return None,
    };
    let authority = url.authority().filter(|authority| !authority.host().is_empty())?;
    let mut credentials = authority.userinfo().into_iter().flat_map(|text| text.as_str().splitn(2, ':')).map(decode);
    let mut next = || credentials.next().map_or(Some(None), |part| part.map(Some));
    // An `@` here ends a password that had a `/` in it, of which the host and port would then be a part.
    let path = Some(url.path().as_str().trim_matches('/')).filter(|path| !path.contains('@'))?;
    Some(Address {
        is_secure,
        host: authority.host().to_owned(),
        port: authority.port_to_u16().ok()?.unwrap_or(usual_port),
        user: next()?,
        password: next()?,
        prefix: Some(decode(path)?).filter(|prefix| !prefix.is_empty()),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_part_is_read() {
        let address: Address = "mqtts://ann:p%40ss:x@broker.test/site/a%20b/".parse().unwrap();
        assert!(address.is_secure);
        assert_eq!(address.to_string(), "broker.test:8883");
        let parts = [address.user, address.password, address.prefix].map(Option::unwrap);
        assert_eq!(parts, ["ann", "p@ss:x", "site/a b"]);
        assert_eq!("mqtt://[::1]:1900".parse::<Address>().unwrap().to_string(), "[::1]:1900");
    }

    #[test]
    fn a_refusal_does_not_show_the_password() {
        let urls =
            ["mqtt://ann:77/secret@host", "mqtt://ann:se@secret@host", "http://ann:secret@host", "ann:secret@host"];
        for url in urls.into_iter().chain(["mqtt://ann:secret@host:70000", "mqtt://ann:secret@", "mqtt://a:1#secret@h"])
        {
            assert!(!url.parse::<Address>().err().expect(url).contains("secret"));
        }
    }
}
