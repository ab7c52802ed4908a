//! `read`, `list`, `line` and `has_more`.

use crate::twin::{compare_calls, is_comparable, Pieces};
use common::input::{FromToken, Reader};
use proptest::{collection::vec, prelude::*, sample::select};
use std::io::{self, Read};
use std::{fmt::Debug, net::Ipv4Addr, str::FromStr};
use testkit::matching;

const MALFORMED: &str =
    "1-2 1,5 - + -- +- -+1 --1 1- 0x1 1e3 3.0 １ é 1\0 :1 1/ 1234567:9 123456789012345678/01 -000000000 -0 +0 -00 inf NaN .5 5.";

/// The token follows another, so that the fast path has its turn, and is cut at every position.
fn assert_reads_as_parse<T: FromToken + FromStr + Debug>(token: &str) {
    let text = format!("1\r\n{token}\r\n7 ");
    let expected = format!("{:?}", token.parse::<T>().ok());
    for cut in 1..=text.len() {
        let mut input = Reader::new(Pieces { bytes: text.as_bytes(), sizes: [cut].into_iter() });
        assert_eq!(input.read::<u8>().unwrap(), 1);
        let value = input.read::<T>();
        assert_eq!(format!("{:?}", value.as_ref().ok()), expected, "{token} cut at {cut}");
        match value {
            Ok(_) => assert_eq!(input.read::<u8>().unwrap(), 7),
            Err(error) => assert!(error.to_string().starts_with("line 2: expected "), "{error}"),
        }
    }
}

#[test]
fn every_type_reads_as_parse_does_at_its_bounds_and_past_them() {
    let mut tokens: Vec<String> = MALFORMED.split(' ').map(str::to_owned).collect();
    let bounds = [7, 8, 15, 16, 31, 32, 63, 64, 127].map(|bits| 1u128 << bits);
    let near =
        bounds.into_iter().chain((0..39).map(|n| 10u128.pow(n))).flat_map(|n| [n - 1, n, n + 1]);
    for number in near.chain([u128::MAX, 9_219_999_999_999_999_999, 9_220_000_000_000_000_000]) {
        tokens.extend(["", "-", "+", "-000"].map(|prefix| format!("{prefix}{number}")));
    }
    tokens.extend([
        "340282366920938463463374607431768211456".to_owned(),
        format!("-{}5", "0".repeat(300)),
    ]);
    macro_rules! check {
        ($($type:ty)*) => { $(tokens.iter().for_each(|token| assert_reads_as_parse::<$type>(token));)* };
    }
    check!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize f32 f64 char String);
}

/// A token is loaded together with the bytes before it.
#[test]
fn an_integer_is_the_same_among_neighbours_of_any_length() {
    let others = ["7", "-12", "1234567", "-1234567890"];
    let digits = (0..40).map(|length| "9021436587".repeat(4)[..length].to_owned());
    let bodies = Vec::from_iter(digits.chain(MALFORMED.split(' ').map(str::to_owned)));
    for start in ["", "-", "+", "-0", "+0", "000", "1-", "a+", "--", "x"] {
        for token in bodies.iter().map(|it| format!("{start}{it}")).filter(|it| !it.is_empty()) {
            for (other, place) in (0..16).map(|it| (others[it / 4], it % 4)) {
                let mut four = [other; 4];
                four[place] = &token;
                // The first token fills the buffer.
                let text = format!("0 {} ", four.join(" "));
                let read = Reader::new(text.as_bytes()).read::<(u8, [i64; 4])>().ok();
                let parsed = four.iter().map(|it| it.parse().ok()).collect::<Option<Vec<i64>>>();
                assert_eq!(read.map(|it| it.1.to_vec()), parsed, "{text}");
            }
        }
    }
}

/// UTF-8 has rules for ranges of bytes. These are the first and the last byte of each range.
#[test]
fn a_line_is_text_just_when_std_says_so() {
    let bounds =
        b"a\x7f\x80\x8f\x90\x9f\xa0\xbf\xc0\xc1\xc2\xdf\xe0\xe1\xec\xed\xee\xef\xf0\xf1\xf4\xf5";
    for number in 0..bounds.len().pow(4) {
        let four =
            [0, 1, 2, 3].map(|place| bounds[number / bounds.len().pow(place) % bounds.len()]);
        // They stand at the start of the checked text, or further in.
        let line = [&[b'a'; 63][..number % 5 * 63 / 4], &four].concat();
        let text = [&line[..], b"\n"].concat();
        let mut input = Reader::new(&text[..]);
        // This fills the buffer, so that the fast path has its turn.
        input.has_more().unwrap();
        let expected = std::str::from_utf8(&line).ok().map(|it| it.trim_start_matches('\u{feff}'));
        assert_eq!(
            input.line().ok().as_deref().map(str::as_bytes),
            expected.map(str::as_bytes),
            "{line:x?}"
        );
    }
}

#[test]
fn an_error_names_the_type_the_line_and_what_stood_there() {
    let error = |text: &[u8], read: fn(&mut Reader<&[u8]>) -> Option<common::input::Error>| {
        read(&mut Reader::new(text)).unwrap().to_string()
    };
    assert_eq!(
        error(b"1\n256", |it| it.list::<u8>(2).err()),
        r#"line 2: expected an integer from 0 to 255, found "256""#
    );
    assert_eq!(
        error(b"ab", |it| it.read::<char>().err()),
        r#"line 1: expected one character, found "ab""#
    );
    assert_eq!(
        error(b"\xbd", |it| it.read::<String>().err()),
        "line 1: expected a word in UTF-8, found \"\u{fffd}\""
    );
    assert_eq!(
        error(b"", |it| it.line().err()),
        "line 1: expected a line, found the end of the input"
    );
    assert!(error(b"1 2\n", |it| it.list::<u64>(usize::MAX).err())
        .ends_with("found the end of the input"));
    assert_eq!(Reader::new(&b" \xbd\0a "[..]).read::<Vec<u8>>().unwrap(), b"\xbd\0a");
}

#[test]
fn tuples_and_arrays_are_read_in_order_and_name_the_line_of_a_bad_member() {
    let mut input = Reader::new("1 b 2.5 신d ef -6\n1 2 3 4\n5 6\n7 x".as_bytes());
    let six: (u8, char, f64, Vec<char>, Vec<u8>, i8) = input.read().unwrap();
    assert_eq!(six, (1, 'b', 2.5, vec!['신', 'd'], b"ef".to_vec(), -6));
    assert_eq!(input.read::<([(u8,); 0], [[u8; 2]; 2])>().unwrap(), ([], [[1, 2], [3, 4]]));
    let error = input.list::<(u8, [u8; 1])>(2).unwrap_err();
    assert_eq!(error.to_string(), r#"line 4: expected an integer from 0 to 255, found "x""#);
}

#[test]
fn positions_count_from_one_and_any_type_with_from_str_is_parsed() {
    let mut input = Reader::new(&b"1 +20 18446744073709551615 10.0.0.1 true\n0\n-1\n10.0"[..]);
    assert_eq!([(); 3].map(|()| input.index().unwrap()), [0, 19, usize::MAX - 1]);
    assert_eq!(
        (input.parse().unwrap(), input.parse().unwrap()),
        (Ipv4Addr::new(10, 0, 0, 1), true)
    );
    for (line, found) in [(2, 0), (3, -1)] {
        let message =
            format!("line {line}: expected a position, counted from 1, found \"{found}\"");
        assert_eq!(input.index().unwrap_err().to_string(), message);
    }
    let error = input.parse::<Ipv4Addr>().unwrap_err().to_string();
    assert!(error.starts_with("line 4: ") && error.ends_with(r#"Ipv4Addr, found "10.0""#));
}

#[test]
fn a_modest_list_is_allocated_once() {
    let list = Reader::new("1 0 ".repeat(50_000).as_bytes()).list::<u8>(100_000).unwrap();
    assert!(list.capacity() == 100_000 && list == [1, 0].repeat(50_000));
}

#[test]
fn a_line_is_the_rest_of_this_one_or_else_the_next() {
    let mut input = Reader::new("\u{feff}title\r\n2 \r\n  a b\r\rc d\n\nlast\x1a".as_bytes());
    assert_eq!((input.line().unwrap(), input.read::<u8>().unwrap()), ("title".into(), 2));
    assert!(input.has_more().unwrap());
    assert_eq!([input.line().unwrap(), input.line().unwrap()], ["  a b", ""]);
    assert_eq!((input.read::<char>().unwrap(), input.line().unwrap()), ('c', " d".into()));
    assert_eq!([input.line().unwrap(), input.line().unwrap()], ["", "last"]);
    assert!(!input.has_more().unwrap() && input.line().is_err());
}

#[test]
fn tokens_lines_and_blanks_may_be_longer_than_the_buffer() {
    let (word, zeros) = ("신a".repeat(1 << 20), "0".repeat(1 << 20));
    for line_break in ["\n", "\r\n", "\r"] {
        let (gap, indent) = (line_break.repeat(50_001), " ".repeat(100_000));
        let text = format!("{word} -{zeros}7 0.{zeros}1{gap}{indent}{word} x\n");
        let mut input = Reader::new(text.as_bytes());
        assert!(input.read::<String>().unwrap() == word);
        assert_eq!((input.read::<i8>().unwrap(), input.read::<f64>().unwrap()), (-7, 0.0));
        assert!((0..50_000).all(|_| input.has_more().unwrap() && input.line().unwrap().is_empty()));
        assert!(input.has_more().unwrap() && input.line().unwrap() == format!("{indent}{word} x"));
    }
    assert!(Reader::new(io::repeat(b'9')).read::<i128>().is_err());
}

#[test]
fn lines_of_spaces_stay_whole_however_far_has_more_looks() {
    let text = format!("{}x", "  \n".repeat(50_000));
    let mut input = Reader::new(text.as_bytes());
    assert!((0..50_000).all(|_| input.has_more().unwrap() && input.line().unwrap() == "  "));
    assert_eq!(input.line().unwrap(), "x");
}

#[test]
fn a_line_of_spaces_may_be_the_whole_input() {
    let mut input = Reader::new(&b"  \n"[..]);
    assert!(input.has_more().unwrap());
    assert_eq!(input.line().unwrap(), "  ");
    assert!(!input.has_more().unwrap());
}

#[test]
fn a_bad_token_is_passed_over_whole() {
    for length in (90..300).chain([100_000]) {
        let text = format!("{}42 7 rest\n", "x".repeat(length));
        let after_error = || {
            let mut input = Reader::new(text.as_bytes());
            input.read::<u32>().unwrap_err();
            input
        };
        assert_eq!(after_error().read::<u32>().unwrap(), 7);
        assert_eq!(after_error().read::<String>().unwrap(), "7");
        assert_eq!(after_error().line().unwrap(), " 7 rest");
    }
}

#[test]
fn each_of_many_bad_tokens_after_a_huge_one_names_its_line() {
    let text = format!("{}\n{}", "x".repeat(2 << 20), "1 abc\n".repeat(300_000));
    let mut input = Reader::new(text.as_bytes());
    input.read::<String>().unwrap();
    for line in 2..300_002 {
        assert_eq!(input.read::<u8>().unwrap(), 1);
        assert!(input.read::<u8>().unwrap_err().to_string().starts_with(&format!("line {line}:")));
    }
}

#[test]
fn nothing_waits_for_more_than_it_needs() {
    struct Silent;
    impl Read for Silent {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            panic!("it waited")
        }
    }
    let bytes = "\u{feff}-5 word\nline\r".as_bytes();
    for size in [1, 99] {
        let mut input = Reader::new(Pieces { bytes, sizes: std::iter::repeat(size) }.chain(Silent));
        assert_eq!((input.read::<i8>().unwrap(), input.has_more().unwrap()), (-5, true));
        assert_eq!([input.read::<String>().unwrap(), input.line().unwrap()], ["word", "line"]);
    }
}

const PARTS: &[&[u8]] = &[
    b" ",
    b" ",
    b"\n",
    b"\r\n",
    b"\r",
    b"\t",
    b"1",
    b"-",
    b"42",
    b"0",
    b"+",
    b"a",
    b".",
    b"\x1a",
    b"\xc2\xa0",
    b"\xef\xbb\xbf",
    b"\xf0\x9f\x98\x80",
    b"\xe2\x80",
    b"123456789012345678",
    &[b'0'; 70],
    &[b'x'; 130],
];

proptest! {
    #![proptest_config(testkit::seeded(3000))]

    #[test]
    fn any_calls_agree_on_any_text(
        parts in vec(select(PARTS), 0..30),
        calls in vec(select(&[0, 1, 2, 134, 6, 7, 8, 8, 128, 9, 9, 9, 10, 130, 11, 11][..]), 12),
        size in 1..40usize,
    ) {
        let bytes = parts.concat();
        compare_calls(&bytes, &[size, 0], calls.clone());
        let units = String::from_utf8_lossy(&bytes).encode_utf16().map(|unit| if unit == 0xfffd { 0xd800 } else { unit }).collect::<Vec<_>>();
        let utf16: Vec<u8> = [0xfeff].into_iter().chain(units).flat_map(u16::to_le_bytes).collect();
        prop_assert!(is_comparable(&bytes) && is_comparable(&utf16));
        compare_calls(&utf16, &[size], calls);
    }
}

proptest! {
    #![proptest_config(testkit::seeded(20))]

    #[test]
    fn words_and_lines_agree_across_many_chunks(
        words in vec(prop_oneof![600 => matching("[a-z0-9가-힣あ-ん“é]{1,9}"), 1 => matching("[a신]{3000,5000}")], 3000),
        gaps in vec(prop_oneof![900 => select(&[" ", "\n", "\r\n", " \n\n"][..]), 1 => select(&["\u{a0}", " \u{3000} ", "\n\u{feff}"][..])], 3000),
        calls in vec(select(&[8, 8, 8, 128, 9, 11][..]), 3000),
        size in 1..50_000usize,
    ) {
        let text: String = words.iter().zip(gaps).flat_map(|(word, gap)| [word, gap]).collect();
        compare_calls(text.as_bytes(), &[size], calls);
    }

    #[test]
    fn short_tokens_agree_as_lists_and_as_characters(
        tokens in vec(prop_oneof![3000 => matching("[0-9][ \n]"), 1 => matching("[-+]?[0-9]{1,3}( |\r\n)|[-+é\x00] ")], 6000),
        calls in vec(prop_oneof![200 => select(&[0, 1, 1, 7][..]), 1 => Just(9)], 1000),
        size in 1..50_000usize,
    ) {
        compare_calls(tokens.concat().as_bytes(), &[size], calls);
    }

    #[test]
    fn numbers_read_ahead_may_be_wanted_as_anything(
        numbers in vec((any::<i64>(), 0..64u32, select(&[" ", "\n", "\r\n", "  "][..])), 4000),
        calls in vec(select(&[0, 0, 0, 0, 1, 6, 8, 9, 11][..]), 5000),
        size in 1..50_000usize,
    ) {
        let text: String = numbers.iter().map(|(number, shift, gap)| format!("{}{gap}", number >> shift)).collect();
        compare_calls(text.as_bytes(), &[size], calls);
    }
}
