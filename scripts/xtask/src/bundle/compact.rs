//! Prints tokens with no more space than keeps them apart.

use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};

/// Pairs that would become one token, a comment or a reserved form.
const FUSING: &str =
    "&& || << >> <= >= == != += -= *= /= %= ^= &= |= -> => <- .. .= :: // /* */ ##";

/// For the compiler's eyes: a line number identifies a function.
pub fn one_statement_a_line(tokens: TokenStream) -> String {
    compact(tokens, 0)
}

/// Breaks a line at the first `;` or `}` after `width` bytes.
pub fn compact(tokens: TokenStream, width: usize) -> String {
    let mut printer = Printer { text: String::new(), line_start: 0, width, last: Last::Gap };
    printer.stream(tokens);
    printer.text.truncate(printer.text.trim_end().len());
    printer.text + "\n"
}

#[derive(Clone, Copy, PartialEq)]
enum Last {
    /// A delimiter, a line break, or punctuation that is joined to what follows.
    Gap,
    Word,
    Number,
    Text,
    Punct(char),
}

struct Printer {
    text: String,
    line_start: usize,
    width: usize,
    last: Last,
}

impl Printer {
    fn stream(&mut self, tokens: TokenStream) {
        for token in tokens {
            match token {
                TokenTree::Group(group) => {
                    let (open, close) = match group.delimiter() {
                        Delimiter::Brace => ("{", "}"),
                        Delimiter::Bracket => ("[", "]"),
                        Delimiter::Parenthesis | Delimiter::None => ("(", ")"),
                    };
                    self.token(open, Last::Gap);
                    self.stream(group.stream());
                    self.token(close, Last::Gap);
                }
                TokenTree::Ident(word) => self.token(&word.to_string(), Last::Word),
                TokenTree::Literal(literal) => {
                    let text = literal.to_string();
                    let is_number = text.starts_with(|first: char| first.is_ascii_digit());
                    self.token(&text, if is_number { Last::Number } else { Last::Text });
                }
                TokenTree::Punct(punct) => {
                    let is_joined = punct.spacing() == Spacing::Joint;
                    self.token(
                        &punct.to_string(),
                        if is_joined { Last::Gap } else { Last::Punct(punct.as_char()) },
                    );
                }
            }
        }
    }

    fn token(&mut self, text: &str, kind: Last) {
        let first = text.chars().next().unwrap_or(' ');
        let is_wordlike =
            matches!(kind, Last::Word | Last::Number | Last::Text) || "'#".contains(first);
        let needs_space = match self.last {
            Last::Gap => false,
            Last::Word | Last::Text => is_wordlike,
            // `0 .1` and `1. .x` are not `0.1` and `1..x`. `0..n` is what it seems.
            Last::Number => {
                is_wordlike || first == '.' && (kind != Last::Gap || self.text.ends_with('.'))
            }
            Last::Punct('#') => first == '"' || first == '#',
            Last::Punct(last) => {
                FUSING.split(' ').any(|pair| pair.starts_with(last) && pair.ends_with(first))
            }
        };
        if needs_space {
            self.text.push(' ');
        }
        self.text.push_str(text);
        self.last = kind;
        if matches!(text, ";" | "}") && self.text.len() - self.line_start > self.width {
            self.text.push('\n');
            (self.line_start, self.last) = (self.text.len(), Last::Gap);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::compact;

    #[test]
    fn any_two_tokens_read_back_as_they_were() {
        let tokens = r##"a b r r#a _ 1 1. 1.5 0x1e "s" r#"s"# 'c' 'a . .. ..= :: : # / * & && | < << <= > - -> = => ! $"##;
        let tokens: Vec<&str> = tokens.split(' ').collect();
        let read = |text: &str| text.parse::<proc_macro2::TokenStream>().unwrap();

        let glued = |text: &str| read(text).to_string().replace(' ', "");
        for (first, second) in tokens.iter().flat_map(|a| tokens.iter().map(move |b| (a, b))) {
            let text = format!("{first} {second}");
            let compacted = compact(read(&text), 100);
            assert_eq!(
                read(&compacted).into_iter().count(),
                read(&text).into_iter().count(),
                "{compacted}"
            );
            assert_eq!(glued(&compacted), glued(&text));
        }
        for spaced in
            ["a& &b", "a/ *b", "x< <T>::f()", "x< -1", "1. ..2.", "t.0 .1", "b 'c'", "r #a"]
        {
            assert_eq!(compact(read(spaced), 100).trim_end(), spaced);
        }
    }
}
