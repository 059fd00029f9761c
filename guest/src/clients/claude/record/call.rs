//! Finds the tool call that is running now. Without it, the transcript may show an earlier request or an earlier run.

use serde::Deserialize;

use super::index::{Index, Key, Kind, Row};
use crate::clients::record::{NoRecord, Recorded, Silence, parse_line};
use crate::world::Record;

/// The tool that starts a subagent, and its earlier name.
pub const SUBAGENT_TOOLS: [&str; 2] = ["Agent", "Task"];
/// How many rows are parsed in search of one call.
const MAX_SEARCHED_ROWS: usize = 256;

pub struct Call {
    /// The place of its assistant row in the index.
    pub place: usize,
    /// The request that it is an answer to.
    pub request: Key,
}

/// An assistant row, or a user row that carries results.
#[derive(Deserialize)]
struct Turn {
    #[serde(rename = "requestRef")]
    request: Option<String>,
    message: Message,
}

#[derive(Deserialize)]
struct Message {
    content: Vec<Block>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Block {
    r#type: String,
    id: String,
    name: String,
    tool_use_id: String,
}

#[derive(Deserialize)]
struct CallStarted {
    #[serde(rename = "toolUseId")]
    id: String,
}

/// The assistant rows that answer one request. Each of several parallel calls has a row of its own.
struct Response {
    request: Option<String>,
    /// The place of its first row in the index.
    start: usize,
    calls: Vec<Block>,
    /// How many of the calls, from the first, are in its last row.
    in_last_row: usize,
}

impl Response {
    /// The last one in `rows`.
    fn last_of(rows: &[Row], record: &Record) -> Recorded<Option<Self>> {
        let mut response: Option<Self> = None;
        let assistant_rows = rows
            .iter()
            .enumerate()
            .filter(|(_, row)| row.kind == Kind::Assistant);
        for (place, row) in assistant_rows.rev().take(MAX_SEARCHED_ROWS) {
            let (request, calls) = request_and_calls(record, row)?;
            match &mut response {
                None => {
                    response = Some(Self {
                        request,
                        start: place,
                        in_last_row: calls.len(),
                        calls,
                    });
                }
                Some(response) if request.is_some() && request == response.request => {
                    response.start = place;
                    response.calls.extend(calls);
                }
                Some(_) => break,
            }
        }
        Ok(response)
    }

    fn has_call(&self, id: &str) -> bool {
        self.calls.iter().any(|call| call.id == id)
    }
}

fn request_and_calls(record: &Record, row: &Row) -> Recorded<(Option<String>, Vec<Block>)> {
    let Turn { request, message } = parse_line(record, row.span)?;
    let mut calls = message.content;
    calls.retain(|block| block.r#type == "tool_use");
    Ok((request, calls))
}

/// `own_call` is the call's id, for a caller that knows it.
pub fn current(index: &Index, record: &Record, own_call: Option<&str>) -> Recorded<Call> {
    let place = index.last(Kind::Assistant).ok_or(Silence::NotCurrent)?;
    let response = Response::last_of(&index.rows, record)?.ok_or(Silence::NotCurrent)?;
    match own_call {
        Some(id) if response.has_call(id) => {}
        Some(_) => return Err(Silence::NotCurrent.into()),
        None => awaits_the_caller(&response, index, record)?,
    }
    let request = Key::of(response.request.unwrap_or_default().as_bytes());
    Ok(Call { place, request })
}

fn awaits_the_caller(response: &Response, index: &Index, record: &Record) -> Recorded<()> {
    let answered = answered_calls(&index.rows[response.start..], record)?;
    let is_open = |call: &&Block| !answered.contains(&call.id);

    // A subagent has its parent's session id, so nothing tells which of the two is asking.
    let mut open_calls = response.calls.iter().filter(is_open);
    if open_calls.any(|call| SUBAGENT_TOOLS.contains(&call.name.as_str())) {
        return Err(Silence::Subagent.into());
    }
    let mut last_row = response.calls.iter().take(response.in_last_row);
    if !last_row.any(|call| is_open(&call)) || !has_row_of_last_start(response, index, record)? {
        return Err(Silence::NotCurrent.into());
    }
    Ok(())
}

fn answered_calls(rows: &[Row], record: &Record) -> Recorded<Vec<String>> {
    let mut ids = Vec::new();
    let user_rows = rows.iter().filter(|row| row.kind == Kind::User);
    for row in user_rows.take(MAX_SEARCHED_ROWS) {
        match parse_line(record, row.span) {
            Ok(Turn { message, .. }) => {
                ids.extend(message.content.into_iter().map(|it| it.tool_use_id))
            }
            // A prompt's content is text, and not a list.
            Err(NoRecord::Silent(Silence::Misfit)) => {}
            Err(other) => return Err(other),
        }
    }
    Ok(ids)
}

/// A call's start is written at once, and its assistant row a little before or after.
fn has_row_of_last_start(latest: &Response, index: &Index, record: &Record) -> Recorded<bool> {
    let Some(place) = index.last(Kind::CallStarted) else {
        return Ok(true);
    };
    let CallStarted { id } = parse_line(record, index.rows[place].span)?;
    let (before, after) = index.rows.split_at(place);
    if latest.has_call(&id) || Response::last_of(before, record)?.is_some_and(|it| it.has_call(&id))
    {
        return Ok(true);
    }
    let assistant_rows = after.iter().filter(|row| row.kind == Kind::Assistant);
    for row in assistant_rows.take(MAX_SEARCHED_ROWS) {
        let (_, calls) = request_and_calls(record, row)?;
        if calls.iter().any(|call| call.id == id) {
            return Ok(true);
        }
    }
    Ok(false)
}
