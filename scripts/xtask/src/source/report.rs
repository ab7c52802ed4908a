//! Shows the compiler's messages about an edited text at the files that it was made from.

use super::text::{Origin, Text};
use crate::{rustc::code, rustc::trail, workspace::shown};
use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Renderer, Snippet};
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel};
use itertools::Itertools;
use std::{ops::Range, sync::Arc};

pub fn render(diagnostic: &Diagnostic, text: &Text) -> String {
    // The annotations borrow these.
    let messages = [diagnostic].into_iter().chain(&diagnostic.children);
    let messages = Vec::from_iter(messages.map(|message| (message, marks(message, text))));
    let mut groups: Vec<Group> = Vec::new();
    for (message, marks) in &messages {
        let level = match message.level {
            DiagnosticLevel::Warning => Level::WARNING,
            DiagnosticLevel::Note => Level::NOTE,
            DiagnosticLevel::Help => Level::HELP,
            _ => Level::ERROR,
        };
        if let Some(group) = groups.pop_if(|_| marks.is_empty()) {
            groups.push(group.element(level.message(&message.message)));
            continue;
        }
        let mut title = level.primary_title(&message.message);
        if code(message).starts_with('E') {
            title = title.id(code(message));
        }
        let snippets = marks.chunk_by(|a, b| Arc::ptr_eq(&a.0.file, &b.0.file)).map(|marks| {
            let file = &marks[0].0.file;
            let annotations = marks.iter().map(|(_, annotation)| annotation.clone());
            Snippet::source(&file.text).path(shown(&file.path)).annotations(annotations)
        });
        groups.push(title.elements(snippets));
    }
    Renderer::plain().render(&groups) + "\n"
}

/// What a message underlines, the primary places first.
fn marks<'a>(message: &'a Diagnostic, text: &Text) -> Vec<(Origin, Annotation<'a>)> {
    let mark = |range: Range<usize>, kind: AnnotationKind, label: Option<String>| {
        let (first, last) = (text.origin(range.start), text.origin(range.end.max(1) - 1));
        let source = &first.file.text;
        let end = if Arc::ptr_eq(&first.file, &last.file) { last.offset + 1 } else { 0 };
        let start = source.floor_char_boundary(first.offset);
        let annotation = kind.span(start..source.ceil_char_boundary(end.max(start))).label(label);
        (first, annotation)
    };
    let mut marks = Vec::new();
    for span in message.spans.iter().sorted_by_key(|span| !span.is_primary) {
        let kind = if span.is_primary { AnnotationKind::Primary } else { AnnotationKind::Context };
        let suggestion = span.suggested_replacement.as_ref().filter(|new| !new.is_empty());
        let label = suggestion.map(|new| format!("`{}`", new.trim())).or(span.label.clone());
        let mut trail = trail(span);
        let Some(written) = trail.next() else { continue };
        let call = trail.last().filter(|call| span.is_primary && !call.contains(&written.start));
        marks.push(mark(written, kind, label));
        let label = "in this macro invocation".to_owned();
        marks.extend(call.map(|call| mark(call, AnnotationKind::Context, Some(label))));
    }
    marks
}
