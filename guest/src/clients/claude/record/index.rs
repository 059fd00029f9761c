//! Where each row of a transcript is, and how the rows are linked. It holds none of their text.

use std::hash::{DefaultHasher, Hasher};

use crate::parse::jsonl::{Path, Span, Strings};
use crate::world::{Fault, Record};

/// This many take 32 MiB.
const MAX_ROWS: usize = 1 << 20;

const PATHS: [Path; 7] = [
    &["type"],
    &["subtype"],
    &["attachment", "type"],
    &["uuid"],
    &["parentUuid"],
    &["id"],
    &["shapeHash"],
];

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Assistant,
    User,
    CallStarted,
    Request,
    /// The tools of one or more requests.
    Shape,
    ToolsDelta,
    SkillListing,
    CompactBoundary,
    /// Only a link in the conversation's chain.
    Other,
}

/// Stands for an id, in a fraction of its size.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key(u64);

impl Key {
    pub const NONE: Self = Self(0);

    pub fn of(id: &[u8]) -> Self {
        if id.is_empty() {
            return Self::NONE;
        }
        let mut hasher = DefaultHasher::new();
        hasher.write(id);
        Self(hasher.finish())
    }
}

pub struct Row {
    pub kind: Kind,
    pub span: Span,
    /// What other rows call it by.
    pub key: Key,
    /// Its parent in the conversation, or a request's shape.
    pub link: Key,
}

impl Row {
    fn new(span: Span, strings: &Strings<7>) -> Option<Self> {
        let [kind, subtype, attachment, uuid, parent, id, shape] =
            strings.each_ref().map(Vec::as_slice);
        let kind = match (kind, subtype, attachment) {
            (b"assistant", ..) => Kind::Assistant,
            (b"user", ..) => Kind::User,
            (b"call-started", ..) => Kind::CallStarted,
            (b"api-request", ..) => Kind::Request,
            (b"api-request-shape", ..) => Kind::Shape,
            (b"attachment", _, b"deferred_tools_delta") => Kind::ToolsDelta,
            (b"attachment", _, b"skill_listing") => Kind::SkillListing,
            (b"system", b"compact_boundary", _) => Kind::CompactBoundary,
            _ if uuid.is_empty() => return None,
            _ => Kind::Other,
        };
        let (key, link) = match kind {
            Kind::Request => (Key::of(id), Key::of(shape)),
            Kind::Shape => (Key::of(shape), Key::NONE),
            _ => (Key::of(uuid), Key::of(parent)),
        };
        Some(Self {
            kind,
            span,
            key,
            link,
        })
    }
}

#[derive(Default)]
pub struct Index {
    /// In the file's order.
    pub rows: Vec<Row>,
}

impl Index {
    /// Adds the rows that have been written since the last call, and says whether there were any.
    pub fn catch_up(&mut self, record: &mut Record) -> Result<bool, Fault> {
        let before = self.rows.len();
        record.skim(&PATHS, |span, strings| {
            if self.rows.len() < MAX_ROWS {
                self.rows.extend(Row::new(span, strings));
            }
        })?;
        if self.rows.len() == MAX_ROWS {
            return Err(record.past_limit());
        }
        Ok(self.rows.len() > before)
    }

    /// The place of the last row of a kind.
    pub fn last(&self, kind: Kind) -> Option<usize> {
        self.rows.iter().rposition(|row| row.kind == kind)
    }

    pub fn find(&self, kind: Kind, key: Key) -> Option<&Row> {
        let mut rows = self.rows.iter();
        rows.rfind(|row| row.kind == kind && row.key == key && key != Key::NONE)
    }
}
