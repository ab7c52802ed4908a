use crate::twin::compare;
use common::input::{Field, Reader};
use proptest::{collection::vec, prelude::*, sample::select};
use std::io::{self, Read};

const ANY: Field = Field::new("a number", 0, u32::MAX);
const MARKS: &[&[u8]] = &[b"", b"\xff\xfe", b"\xfe\xff"];
const GAPS: &[&str] = &[" ", "\n", "\r\n", "\r", "\t", "  \n\n", "\x0b", "\x0c"];
const SURPRISES: &[&str] = &[
    "\u{a0}",
    "\u{3000}",
    "\u{200b}",
    "\u{feff}",
    " +",
    " 000000000",
    "\x1a",
    "-",
    ".",
    "/",
    ":",
    "é",
    "\0",
    "😀",
];

/// Mostly clean text, so that the fast path runs and now and then has to give way.
fn text(tokens: usize) -> impl Strategy<Value = String> {
    let number = prop_oneof![
        500 => (14..10_000_000u64, 0..7u32).prop_map(|(n, cut)| (n / 10u64.pow(cut)).max(14)),
        50 => 0..13u64,
        1 => 13..14u64,
        2 => 10_000_000..5_000_000_000u64,
    ];
    let gap = prop_oneof![300 => select(GAPS), 1 => select(SURPRISES)];
    vec((number, gap), 0..tokens)
        .prop_map(|all| all.iter().map(|(n, gap)| format!("{n}{gap}")).collect())
}

proptest! {
    #![proptest_config(testkit::seeded(300))]

    #[test]
    fn agrees_in_pieces_of_any_size(
        text in text(900),
        size in 1..5000usize,
        slack in 0..3usize,
        max in select(&[u32::MAX, 9_990_000][..]),
    ) {
        let count = (text.split_whitespace().count() + 1).saturating_sub(slack);
        let field = Field::new("a number", u32::from(slack == 2), max);
        compare(text.as_bytes(), &[], count, field);
        compare(text.as_bytes(), &[size, 0, 1], count, field);
    }

    #[test]
    fn agrees_on_any_bytes(
        mut bytes in vec(prop_oneof![any::<u8>(), select(&b"01 \r\n+\x1a\0"[..])], 0..12),
        mark in select(MARKS),
    ) {
        bytes.splice(0..0, mark.iter().copied());
        for count in 0..3 {
            compare(&bytes, &[1], count, ANY);
        }
    }
}

#[test]
fn agrees_with_input_cut_at_every_position() {
    let clean = "1 22 333\r\n4444\r55555\n666666\t7777777 0 ".repeat(4);
    for surprise in SURPRISES.iter().chain(&["", "13 ", "88888888 ", "100000001 "]) {
        let text = format!("\u{feff}{clean}{surprise}{clean}");
        let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [text.as_bytes(), &utf16] {
            for cut in 1..bytes.len() {
                compare(bytes, &[cut, usize::MAX], 64, ANY);
                compare(&bytes[..cut], &[], 64, ANY);
            }
        }
    }
}

#[test]
fn agrees_at_every_length_and_alignment() {
    for digits in 1..=11 {
        for indent in 0..70 {
            let text = " ".repeat(indent) + &format!("{} ", &"24681357901"[..digits]).repeat(1100);
            compare(text.as_bytes(), &[], 1100, ANY);
        }
    }
}

#[test]
fn counts_lines_across_many_buffers() {
    for line_break in ["\n", "\r\n", "\r"] {
        let text = format!("4999999 7{line_break}").repeat(50_000) + "oops";
        let error = Reader::new(text.as_bytes()).numbers(ANY, 100_001, |_| Ok(())).unwrap_err();
        let expected = r#"line 50001: expected a number from 0 to 4294967295, found "oops""#;
        assert_eq!(error.to_string(), expected);
    }
}

#[test]
fn the_size_limit_is_exactly_256_mib() {
    let finish = |size: u64| Reader::new(io::repeat(b'x').take(size)).finish(false);
    assert!(finish(256 << 20).is_ok());
    assert!(finish((256 << 20) + 1).is_err());
}

#[test]
fn an_endless_word_is_refused_without_reading_on() {
    for (start, byte) in [("", b'9'), ("", b'x'), ("", 0), ("", b'+'), ("-01", b'0')] {
        let error = Reader::new(start.as_bytes().chain(io::repeat(byte))).number(ANY).unwrap_err();
        assert!(error.to_string().ends_with("\"..."), "{error}");
    }
}

#[test]
fn an_error_shows_whole_characters_of_a_long_word() {
    for (letter, count) in ["신", "😀"].into_iter().flat_map(|it| (1..60).map(move |n| (it, n)))
    {
        let error = Reader::new(letter.repeat(count).as_bytes()).number(ANY).unwrap_err();
        let dots = if count > 24 { "..." } else { "" };
        assert!(error
            .to_string()
            .ends_with(&format!("\"{}\"{dots}", letter.repeat(count.min(24)))));
    }
}

#[test]
fn a_read_error_names_its_cause() {
    struct Broken;
    impl Read for Broken {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::Error::new(io::ErrorKind::Other, "no disk"))
        }
    }
    let error = Reader::new(b"12".chain(Broken)).number(ANY).unwrap_err();
    assert_eq!(error.to_string(), "cannot read the input: no disk");
}
