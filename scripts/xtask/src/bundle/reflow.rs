//! Part of stage 7: indents formatted code with tabs, and rejoins what fits on a line with them.

use super::tokens::scan;
use proc_macro2::TokenTree;

/// The longest line to make, with a tab as one column.
const WIDTH: usize = 100;

struct Line {
    depth: usize,
    text: String,
    /// A comment, an attribute or part of a long literal: it is joined to nothing.
    is_fixed: bool,
}

/// Changes only white space, and the comma that ends a list where it means nothing.
pub fn reflow(formatted: &str) -> String {
    let Ok(tokens) = formatted.parse() else { return formatted.to_owned() };
    let (mut in_literal, mut in_macro) = (Vec::new(), Vec::new());
    scan(tokens, &mut |rest| match rest {
        [TokenTree::Literal(text), ..] => {
            in_literal.extend(text.span().start().line..text.span().end().line)
        }
        // To a macro, any comma may matter.
        [TokenTree::Punct(bang), TokenTree::Group(body), ..]
        | [TokenTree::Punct(bang), _, TokenTree::Group(body), ..]
            if bang.as_char() == '!' =>
        {
            in_macro.extend(body.span().start().line..body.span().end().line)
        }
        _ => {}
    });
    let mut lines: Vec<Line> = Vec::new();
    for (index, line) in formatted.split_terminator('\n').enumerate() {
        let indent = line.len() - line.trim_start_matches(' ').len();
        let depth = if in_literal.contains(&index) { 0 } else { indent / 4 };
        let text = &line[4 * depth..];
        let is_fixed = in_literal.contains(&index)
            || in_literal.contains(&(index + 1))
            || text.starts_with(['/', '#']);
        lines.push(Line { depth, text: text.to_owned(), is_fixed });
        if !in_macro.contains(&index) {
            join_list(&mut lines);
        }
        join_continuation(&mut lines);
    }
    lines.iter().map(|line| format!("{}{}\n", "\t".repeat(line.depth), line.text)).collect()
}

/// If the last line closes a comma-separated list that fits on one line, puts it there.
fn join_list(lines: &mut Vec<Line>) -> Option<()> {
    let (close, before) =
        lines.split_last().filter(|(close, _)| close.text.starts_with([')', ']', '}']))?;
    let start = before.iter().rposition(|line| line.depth <= close.depth)?;
    let (open, items) =
        before[start..].split_first().filter(|(open, _)| open.text.ends_with(['(', '[', '{']))?;
    let is_item = |line: &Line| {
        line.text.ends_with(',') && !line.text.contains("=>") && !line.text.starts_with("pub")
    };
    let list = items.iter().map(|line| line.text.as_str()).collect::<Vec<_>>().join(" ");
    // A lone item in parentheses that follow no name is a tuple, and needs its comma.
    let opens_tuple =
        open.text.strip_suffix('(').is_some_and(|name| !name.ends_with(char::is_alphanumeric));
    let is_tuple = items.len() == 1 && opens_tuple;
    let pad = if open.text.ends_with('{') { " " } else { "" };
    let text = format!("{}{pad}{}{pad}{}", open.text, list.strip_suffix(',')?, close.text);
    (items.iter().all(is_item) && !is_tuple).then(|| replace_from(lines, start, text))
}

/// If the last line goes on with a chain of calls or operators, and fits above, moves it up.
fn join_continuation(lines: &mut Vec<Line>) -> Option<()> {
    let [.., above, line] = &lines[..] else { return None };
    let is_call = line.text.starts_with('.') && !line.text.starts_with("..");
    let is_operator =
        ["&& ", "|| ", "& ", "| ", "+ ", "+= "].iter().any(|start| line.text.starts_with(start));
    let is_whole =
        !line.text.ends_with(['(', '[', '{']) && !above.text.ends_with([',', ';', '(', '{']);
    let text = format!("{}{}{}", above.text, if is_call { "" } else { " " }, line.text);
    let is_joined =
        line.text == "{" || is_whole && line.depth > above.depth && (is_call || is_operator);
    (is_joined && !above.text.ends_with([';', '{', '}']))
        .then(|| replace_from(lines, lines.len() - 2, text))
}

fn replace_from(lines: &mut Vec<Line>, start: usize, text: String) {
    let depth = lines[start].depth;
    if depth + text.len() <= WIDTH && lines[start..].iter().all(|line| !line.is_fixed) {
        lines.truncate(start);
        lines.push(Line { depth, text, is_fixed: false });
    }
}
