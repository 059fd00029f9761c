//! A question as a form in the client.

use std::time::Duration;

use hostsense::report::{Choice, Question};
use rmcp::RoleServer;
use rmcp::model::{
    CancelledNotificationParam, ClientResult, ConstTitle, ElicitRequest, ElicitRequestParams,
    ElicitResult, ElicitationAction, ElicitationSchema, EnumSchema, InputRequest,
    InputRequiredResult, InputResponses, LegacyEnumSchema, PrimitiveSchemaDefinition,
    ProtocolVersion, ServerRequest, SingleSelectEnumSchema, TitledSingleSelectEnumSchema,
};
use rmcp::service::{PeerRequestOptions, RequestContext};
use serde::Deserialize;

use super::tools::Answer;

/// The form's one field.
const FIELD: &str = "answer";

/// Under the `initialize` protocols: sends the form and waits. `None` unless the user picks a choice in time.
pub async fn send(
    question: &Question,
    timeout: Duration,
    context: &RequestContext<RoleServer>,
) -> Option<Answer> {
    let request = ServerRequest::ElicitRequest(form(question, &context.protocol_version()?));
    let sent = context
        .peer
        .send_cancellable_request(request, PeerRequestOptions::with_timeout(timeout))
        .await
        .ok()?;
    let id = sent.id.clone();
    match context.ct.run_until_cancelled(sent.await_response()).await {
        Some(Ok(ClientResult::ElicitResult(result))) => answer(question, &result),
        Some(_) => None,
        None => {
            let withdrawal = CancelledNotificationParam::new(
                Some(id),
                Some("the tool call was cancelled".into()),
            );
            let _ = context.peer.notify_cancelled(withdrawal).await;
            None
        }
    }
}

/// From protocol 2026-07-28 a server sends no requests: the form is the call's result, and the client calls again.
pub fn require(question: &Question) -> InputRequiredResult {
    let request = InputRequest::Elicitation(form(question, &ProtocolVersion::V_2026_07_28));
    // The state holds nothing to trust. It marks the second call, even one that brings no response.
    InputRequiredResult::new(
        Some([(question.id.clone(), request)].into()),
        Some("asked".into()),
    )
}

/// The answer that such a second call brings.
pub fn collect(question: &Question, responses: &InputResponses) -> Option<Answer> {
    answer(
        question,
        &ElicitResult::deserialize(responses.get(&question.id)?).ok()?,
    )
}

fn answer(question: &Question, result: &ElicitResult) -> Option<Answer> {
    let picked = result
        .content
        .as_ref()
        .filter(|_| result.action == ElicitationAction::Accept)?[FIELD]
        .as_str()?;
    let choice = question.choices.iter().find(|choice| choice.id == picked)?;
    Some(Answer {
        question: question.id.clone(),
        choice: choice.id.clone(),
    })
}

fn form(question: &Question, version: &ProtocolVersion) -> ElicitRequest {
    let (choices, default) = (question.choices.iter(), question.recommended.clone());
    let field = if *version >= ProtocolVersion::V_2025_11_25 {
        let choices = choices.map(|choice| ConstTitle::new(&choice.id, title(choice)));
        let mut field = TitledSingleSelectEnumSchema::new(choices.collect());
        (field.title, field.default) = (Some("Answer".into()), default);
        EnumSchema::Single(SingleSelectEnumSchema::Titled(field))
    } else {
        let mut field =
            LegacyEnumSchema::new(choices.clone().map(|choice| choice.id.clone()).collect());
        (field.title, field.default) = (Some("Answer".into()), default);
        field.enum_names = Some(choices.map(title).collect());
        EnumSchema::Legacy(field)
    };
    let schema =
        ElicitationSchema::new([(FIELD.into(), PrimitiveSchemaDefinition::Enum(field))].into());
    ElicitRequest::new(ElicitRequestParams::FormElicitationParams {
        meta: None,
        message: question.text.clone(),
        requested_schema: schema.with_required(vec![FIELD.into()]),
    })
}

fn title(
    Choice {
        label, description, ..
    }: &Choice,
) -> String {
    if description.is_empty() {
        label.clone()
    } else {
        format!("{label}: {description}")
    }
}
