//! What the page's script searches through.
//!
//! Each chapter's part is compressed alone, so that an edit compresses one part. Parts that end on a byte boundary can
//! be joined into one deflate stream (RFC 1951), inside one gzip member (RFC 1952).

use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::document::{Chapter, Passage, passages, plain_text};

/// Of the element that holds the index. No heading's id can have the colon by accident.
pub const ID: &str = "companion:search";

/// With no name, no time and no system.
const GZIP_HEADER: [u8; 10] = [0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 255];
const EMPTY_LAST_BLOCK: [u8; 2] = [3, 0];

/// JSON: the chapter's title, the address of its page, and its sections with their passages.
pub fn entry(chapter: &Chapter, page: &str) -> String {
    let passages = passages(chapter);
    let section = |passages: &[Passage]| {
        let entries = passages.iter().map(|it| json!([it.anchor, it.rank, it.text])).collect_vec();
        json!({ "title": passages[0].section, "passages": entries })
    };
    let sections = passages.chunk_by(|a, b| a.section == b.section).map(section).collect_vec();
    let title = plain_text(&chapter.title.content, &chapter.printed);
    json!({ "title": title, "page": page, "sections": sections }).to_string()
}

#[derive(Serialize, Deserialize)]
pub struct Deflated {
    #[serde(with = "serde_bytes")]
    blocks: Vec<u8>,
    checksum: u32,
    length: u64,
}

impl Deflated {
    pub fn of(text: &str) -> Self {
        let mut encoder = flate2::write::DeflateEncoder::new(Vec::new(), flate2::Compression::default());
        encoder.write_all(text.as_bytes()).and_then(|()| encoder.flush()).expect("writing to memory cannot fail");
        let blocks = std::mem::take(encoder.get_mut());
        Self { blocks, checksum: crc32fast::hash(text.as_bytes()), length: text.len() as u64 }
    }
}

/// The array of the entries, gzipped, in base64.
pub fn index(entries: &[Deflated]) -> String {
    let [open, comma, close] = ["[", ",", "]"].map(Deflated::of);
    let (mut gzip, mut checksum, mut length) = (GZIP_HEADER.to_vec(), crc32fast::Hasher::new(), 0);
    for part in [&open].into_iter().chain(Itertools::intersperse(entries.iter(), &comma)).chain([&close]) {
        gzip.extend(&part.blocks);
        checksum.combine(&crc32fast::Hasher::new_with_initial_len(part.checksum, part.length));
        length += part.length;
    }
    gzip.extend(EMPTY_LAST_BLOCK);
    gzip.extend([checksum.finalize(), length as u32].map(u32::to_le_bytes).as_flattened());
    BASE64_STANDARD.encode(gzip)
}

#[test]
fn parts_that_were_compressed_alone_unpack_as_one_array() {
    let long = format!("\"{}\"", (0..40_000).map(|number| number * 7919 % 10_007).join("ä"));
    for entries in [vec![], vec!["1"], vec!["{}", &long, "2", &long]] {
        let gzip = BASE64_STANDARD.decode(index(&entries.iter().copied().map(Deflated::of).collect_vec())).unwrap();
        let unpacked = std::io::read_to_string(flate2::read::GzDecoder::new(gzip.as_slice())).unwrap();
        assert_eq!(unpacked, format!("[{}]", entries.join(",")));
    }
}
