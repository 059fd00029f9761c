//! Skims a file of JSON lines for a few short strings, in one pass and in constant memory.
//!
//! A session record can be hundreds of megabytes, nearly all of it conversation. A JSON parser would decode that, and
//! needs each line in memory. This only follows the nesting, so a line that it accepts may still fail to parse.

/// Longer keys and values are cut to this.
const MAX_KEPT_BYTES: usize = 128;

/// The keys that lead to a string, from the top of a line's object.
pub type Path = &'static [&'static str];

/// Where a line is in its file.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span {
    pub offset: u32,
    pub length: u32,
}

/// The string at each path, with its escapes left as they are. Empty where there is none.
pub type Strings<const N: usize> = [Vec<u8>; N];

/// Calls `visit` for each line that is one whole object, starting at the offset `from`. `read` gives the bytes at an
/// offset, and none at the end. The result is the offset to go on from, once the file has grown.
pub fn skim<const N: usize>(
    read: &mut dyn FnMut(u32) -> Vec<u8>,
    from: u32,
    paths: &[Path; N],
    mut visit: impl FnMut(Span, &Strings<N>),
) -> u32 {
    let mut skimmer = Skimmer {
        input: Input {
            read,
            chunk: Vec::new(),
            chunk_offset: from,
            at: 0,
            has_ended: false,
        },
        paths,
        key: Vec::new(),
    };
    let mut strings: Strings<N> = std::array::from_fn(|_| Vec::new());
    loop {
        let offset = skimmer.input.offset();
        strings.iter_mut().for_each(Vec::clear);
        if skimmer.line(&mut strings).is_some() {
            let length = skimmer.input.offset() - offset;
            visit(Span { offset, length }, &strings);
            skimmer.input.skip_line();
        } else if skimmer.input.skip_line().is_none() {
            // The rest of this line may yet be written.
            return offset;
        }
    }
}

/// Here and in [`Input`], `None` means that the line is torn or is no object. Nothing reads past its end.
struct Skimmer<'a> {
    input: Input<'a>,
    paths: &'a [Path],
    key: Vec<u8>,
}

impl Skimmer<'_> {
    fn line(&mut self, strings: &mut [Vec<u8>]) -> Option<()> {
        self.object(&[], strings)?;
        matches!(self.input.token(), None | Some(b'\n')).then_some(())
    }

    /// `within` is the path of this object.
    fn object(&mut self, within: Path, strings: &mut [Vec<u8>]) -> Option<()> {
        self.input.expect(b'{')?;
        if self.input.expect(b'}').is_some() {
            return Some(());
        }
        loop {
            self.input.keep_string(&mut self.key)?;
            self.input.expect(b':')?;
            self.value(within, strings)?;
            if self.input.expect(b',').is_none() {
                return self.input.expect(b'}');
            }
        }
    }

    fn value(&mut self, within: Path, strings: &mut [Vec<u8>]) -> Option<()> {
        let depth = within.len();
        let leads_here = |path: &Path| {
            let key = path.get(depth).map(|key| key.as_bytes());
            key == Some(&self.key) && path.starts_with(within)
        };
        let Some(index) = self.paths.iter().position(leads_here) else {
            return self.input.skip_value();
        };
        let path = self.paths[index];
        let is_last_key = path.len() == depth + 1;
        match self.input.token()? {
            b'"' if is_last_key => self.input.keep_string(&mut strings[index]),
            b'{' if !is_last_key => self.object(&path[..=depth], strings),
            _ => self.input.skip_value(),
        }
    }
}

struct Input<'a> {
    read: &'a mut dyn FnMut(u32) -> Vec<u8>,
    chunk: Vec<u8>,
    chunk_offset: u32,
    /// The next byte's place in the chunk.
    at: usize,
    /// Once the end is seen it stays the end, although the file may grow.
    has_ended: bool,
}

impl Input<'_> {
    fn offset(&self) -> u32 {
        self.chunk_offset + self.at as u32
    }

    /// The unread bytes of the chunk, of which there is at least one.
    #[inline]
    fn rest(&mut self) -> Option<&[u8]> {
        if self.at >= self.chunk.len() {
            self.next_chunk()?;
        }
        self.chunk.get(self.at..)
    }

    #[cold]
    fn next_chunk(&mut self) -> Option<()> {
        if self.has_ended {
            return None;
        }
        self.chunk_offset = self.offset();
        self.at = 0;
        // Freed first, so that the next chunk takes its place.
        self.chunk = Vec::new();
        self.chunk = (self.read)(self.chunk_offset);
        self.has_ended = self.chunk.is_empty();
        (!self.has_ended).then_some(())
    }

    /// The next byte that is not a space, left unread.
    #[inline]
    fn token(&mut self) -> Option<u8> {
        loop {
            match *self.rest()?.first()? {
                b' ' | b'\t' | b'\r' => self.at += 1,
                byte => return Some(byte),
            }
        }
    }

    #[inline]
    fn expect(&mut self, byte: u8) -> Option<()> {
        (self.token()? == byte).then(|| self.at += 1)
    }

    /// `None` if the file ends first.
    fn skip_line(&mut self) -> Option<()> {
        loop {
            self.at += plain_length(self.rest()?);
            if let Some(&byte) = self.chunk.get(self.at) {
                self.at += 1;
                if byte == b'\n' {
                    return Some(());
                }
            }
        }
    }

    /// Stops before the comma or bracket that follows the value.
    fn skip_value(&mut self) -> Option<()> {
        let mut depth = 0_u32;
        loop {
            match *self.rest()?.first()? {
                b'"' => {
                    self.string(|_| {})?;
                    continue;
                }
                b',' | b'}' | b']' if depth == 0 => return Some(()),
                b'{' | b'[' => depth += 1,
                b'}' | b']' => depth -= 1,
                b'\n' => return None,
                _ => {}
            }
            self.at += 1;
        }
    }

    fn keep_string(&mut self, kept: &mut Vec<u8>) -> Option<()> {
        kept.clear();
        if self.token()? != b'"' {
            return None;
        }
        self.string(|piece| {
            let room = MAX_KEPT_BYTES - kept.len();
            kept.extend_from_slice(&piece[..piece.len().min(room)]);
        })
    }

    /// Reads the string that opens at the next byte, and hands its contents to `take` piece by piece.
    #[inline]
    fn string(&mut self, mut take: impl FnMut(&[u8])) -> Option<()> {
        self.at += 1;
        let mut is_escaped = false;
        loop {
            let rest = self.rest()?;
            let (piece, after) = rest.split_at(plain_length(rest));
            take(piece);
            is_escaped = escapes_what_follows(piece, is_escaped);
            let (length, stop) = (piece.len(), after.first().copied());
            self.at += length;
            if stop == Some(b'\n') {
                return None;
            }
            if stop.is_some() {
                self.at += 1;
                if !is_escaped {
                    return Some(());
                }
                take(b"\"");
                is_escaped = false;
            }
        }
    }
}

/// Whether `piece` ends in a backslash that is not itself escaped.
#[inline]
fn escapes_what_follows(piece: &[u8], starts_escaped: bool) -> bool {
    let backslashes = piece.iter().rev().take_while(|it| **it == b'\\').count();
    let carried = starts_escaped && backslashes == piece.len();
    (backslashes % 2 == 1) != carried
}

/// The number of bytes before the first quote or newline.
///
/// Most of the time is spent here. On WebAssembly without SIMD the memchr crate takes four bytes at a step, and this
/// takes eight.
#[inline]
fn plain_length(bytes: &[u8]) -> usize {
    const ONES: u64 = u64::from_le_bytes([1; 8]);
    // The lowest bit that this sets is in the first byte of `word` that equals `byte`.
    let marks = |word: u64, byte: u8| {
        let differences = word ^ (ONES * u64::from(byte));
        differences.wrapping_sub(ONES) & !differences & (ONES << 7)
    };

    let (words, tail) = bytes.as_chunks();
    for (index, word) in words.iter().enumerate() {
        let word = u64::from_le_bytes(*word);
        let found = marks(word, b'"') | marks(word, b'\n');
        if found != 0 {
            return 8 * index + found.trailing_zeros() as usize / 8;
        }
    }
    let plain_tail = tail.iter().take_while(|it| !matches!(it, b'"' | b'\n'));
    8 * words.len() + plain_tail.count()
}

#[cfg(test)]
mod tests {
    use super::*;

    const PATHS: [Path; 2] = [&["type"], &["inner", "type"]];

    /// Each line's two strings, joined, and the offset to go on from. Every size of chunk must give the same.
    fn skimmed(text: &str, from: u32) -> (Vec<String>, u32) {
        let in_chunks_of = |size: usize| {
            let rest = |offset: u32| text.bytes().skip(offset as usize);
            let mut read = |offset| rest(offset).take(size).collect();
            let mut found = Vec::new();
            let next = skim(&mut read, from, &PATHS, |span, strings| {
                let line = &text[span.offset as usize..][..span.length as usize];
                assert!(serde_json::from_str::<serde_json::Value>(line).is_ok());
                found.push(String::from_utf8(strings.join(&b'/')).unwrap());
            });
            (found, next)
        };
        let whole = in_chunks_of(usize::MAX);
        for size in 1..20 {
            assert_eq!(in_chunks_of(size), whole, "chunks of {size}");
        }
        whole
    }

    #[test]
    fn only_the_strings_at_the_paths_count() {
        let text = r#"{"text":"{\"type\":\"quoted\"}","deep":[{"type":"nested"}],"type":"a"}
            { "inner" : {"x": {"type": "no"}, "type": "b"}, "path": "C:\\", "n": -1.5, "type": "c" }
            {"type":null,"inner":"text","other":{"type":"no"}}
            {"type":"é\\\"\\"}
            {}"#;
        assert_eq!(skimmed(text, 0).0, ["a/", "c/b", "/", r#"é\\\"\\/"#, "/"]);
    }

    #[test]
    fn a_torn_line_hides_no_other() {
        let line = r#"{"type":"a","inner":{"list":["x\"y\\",{}],"type":"b"}}"#;
        for cut in 0..line.len() {
            let text = format!("{}\n{line}\r\n", &line[..cut]);
            assert_eq!(skimmed(&text, 0).0, ["a/b"], "{text}");
        }
    }

    #[test]
    fn a_growing_file_gives_each_line_once() {
        let text = "{\"type\":\"a\"}\n{\"type\":\"b\"}\n";
        for cut in 0..=text.len() {
            let (mut found, next) = skimmed(&text[..cut], 0);
            found.extend(skimmed(text, next).0);
            assert_eq!(found, ["a/", "b/"], "cut at {cut}");
        }
    }
}
