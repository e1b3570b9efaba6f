//! The one kind of JPEG that typst cannot put into an archival PDF.

/// Reads the segments up to the frame's header, which counts the inks (ITU-T T.81, annex B).
pub fn is_cmyk(bytes: &[u8]) -> bool {
    let mut rest = bytes.strip_prefix(b"\xff\xd8").unwrap_or_default();
    while let [0xff, marker, high, low, content @ ..] = rest {
        let length = match marker {
            0xc0..=0xc2 => return content.get(5) == Some(&4),
            0xff => 1,
            _ => 2 + usize::from(u16::from_be_bytes([*high, *low])),
        };
        rest = rest.get(length..).unwrap_or_default();
    }
    false
}
