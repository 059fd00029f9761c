//! Tells a figure's format from its bytes, and whether it was written to the end.

use super::Judged;
use crate::data::MAX_INPUT_BYTES;
use crate::text;

/// How much of each end of a file is searched.
const EDGE_BYTES: usize = 4096;

pub fn judge(bytes: &[u8], claimed: &str, allowed: &[String]) -> Judged<()> {
    let claimed = match claimed.to_ascii_lowercase().as_str() {
        "jpg" => "jpeg".into(),
        "tif" => "tiff".into(),
        other => String::from(other),
    };
    if !allowed.contains(&claimed) {
        return Err(format!(
            "does not claim to be {}",
            text::list(allowed, "or")
        ));
    }
    match sniff(bytes) {
        None => Err(format!("is not a {claimed} file")),
        Some((format, _)) if format != claimed => Err(format!("is a {format} file, not {claimed}")),
        // The end of a file past the input limit was not read.
        Some((_, false)) if bytes.len() <= MAX_INPUT_BYTES => Err("is cut short".into()),
        Some(_) => Ok(()),
    }
}

/// The format, and whether the file ends as that format does.
fn sniff(bytes: &[u8]) -> Option<(&'static str, bool)> {
    let tail = &bytes[bytes.len().saturating_sub(EDGE_BYTES)..];
    let ends_near = |mark: &[u8]| tail.windows(mark.len()).any(|window| window == mark);
    Some(match bytes {
        [0x89, b'P', b'N', b'G', b'\r', b'\n', 0x1a, b'\n', ..] => ("png", ends_near(b"IEND")),
        [0xff, 0xd8, 0xff, ..] => ("jpeg", ends_near(&[0xff, 0xd9])),
        [b'G', b'I', b'F', b'8', b'7' | b'9', b'a', ..] => ("gif", tail.ends_with(b";")),
        [
            b'R',
            b'I',
            b'F',
            b'F',
            a,
            b,
            c,
            d,
            b'W',
            b'E',
            b'B',
            b'P',
            ..,
        ] => (
            "webp",
            u32::from_le_bytes([*a, *b, *c, *d]) as usize <= bytes.len() - 8,
        ),
        [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => ("tiff", bytes.len() > 8),
        [b'%', b'P', b'D', b'F', b'-', ..] => ("pdf", ends_near(b"%%EOF")),
        [b'%', b'!', b'P', b'S', ..] | [0xc5, 0xd0, 0xd3, 0xc6, ..] => ("eps", true),
        _ => return svg_is_whole(&text::decode(bytes)?).map(|is_whole| ("svg", is_whole)),
    })
}

/// `None` unless the first element is `svg`.
fn svg_is_whole(text: &str) -> Option<bool> {
    let mut rest = text.trim_start();
    loop {
        let end = match rest.as_bytes() {
            [b'<', b'?', ..] => "?>",
            [b'<', b'!', b'-', b'-', ..] => "-->",
            [b'<', b'!', ..] if rest.split('>').next()?.contains('[') => "]>",
            [b'<', b'!', ..] => ">",
            _ => break,
        };
        rest = rest.split_once(end)?.1.trim_start();
    }
    let inside = rest
        .strip_prefix("<svg")
        .filter(|inside| inside.starts_with([' ', '\n', '\t', '>', '/']))?;
    Some(
        inside.contains("</svg")
            || inside
                .split_once('>')
                .is_some_and(|(tag, _)| tag.ends_with('/')),
    )
}
