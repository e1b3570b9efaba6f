//! Jupyter's wire format: a delimiter, a signature, and four JSON objects.

use std::hash::{BuildHasher, RandomState};

use hmac::{Hmac, KeyInit, Mac};
use serde_json::{Value as Json, json};
use zeromq::ZmqMessage;

use crate::source::{Error, Result};

const DELIMITER: &str = "<IDS|MSG>";

pub struct Message {
    pub kind: String,
    /// The id of the request that caused it.
    pub parent: String,
    pub content: Json,
}

pub struct Signer {
    key: String,
    sent: usize,
}

impl Signer {
    /// The standard library seeds each `RandomState` from the system's source of randomness.
    pub fn new() -> Self {
        let random = RandomState::new();
        Self { key: format!("{:016x}{:016x}", random.hash_one(0), random.hash_one(1)), sent: 0 }
    }

    pub fn key(&self) -> &str {
        &self.key
    }

    fn sign<'a>(&self, parts: impl IntoIterator<Item = &'a [u8]>) -> String {
        let mut mac = Hmac::<sha2::Sha256>::new_from_slice(self.key.as_bytes()).expect("HMAC takes any key");
        parts.into_iter().for_each(|part| mac.update(part));
        hex::encode(mac.finalize().into_bytes())
    }

    /// The message's id, and its frames.
    pub fn pack(&mut self, kind: &str, content: &Json) -> (String, ZmqMessage) {
        self.sent += 1;
        let id = format!("companion-{}", self.sent);
        let header = json!({
            "msg_id": id, "msg_type": kind, "session": "companion", "username": "companion",
            "date": "1970-01-01T00:00:00Z", "version": "5.3",
        });
        let parts = [header.to_string(), "{}".into(), "{}".into(), content.to_string()];
        let mut frames = ZmqMessage::from(DELIMITER);
        frames.push_back(self.sign(parts.iter().map(String::as_bytes)).into());
        parts.into_iter().for_each(|part| frames.push_back(part.into()));
        (id, frames)
    }

    pub fn unpack(&self, frames: &ZmqMessage) -> Result<Message> {
        let frames = frames.iter().map(|frame| &frame[..]).skip_while(|frame| *frame != DELIMITER.as_bytes());
        let frames: Vec<&[u8]> = frames.skip(1).take(5).collect();
        let [signature, header, parent, _, content] = frames[..] else {
            return Err(Error::new("the kernel sent a message that is cut short"));
        };
        if self.sign(frames[1..].iter().copied()).as_bytes() != signature {
            return Err(Error::new("the kernel sent a message with a wrong signature"));
        }
        let read = |part: &[u8]| {
            serde_json::from_str::<Json>(&String::from_utf8_lossy(part))
                .map_err(|fault| Error::new(format!("the kernel sent a message that is not JSON: {fault}")))
        };
        let text = |value: &Json| value.as_str().unwrap_or_default().to_owned();
        Ok(Message {
            kind: text(&read(header)?["msg_type"]),
            parent: text(&read(parent)?["msg_id"]),
            content: read(content)?,
        })
    }
}
