use common::output::{Printable, Writer};
use proptest::{collection::vec, prelude::*};

fn written(numbers: &[i32]) -> String {
    let mut bytes = Vec::new();
    let mut writer = Writer::new(&mut bytes);
    writer.line("before").unwrap();
    writer.numbers(numbers.iter().copied()).unwrap();
    writer.finish().unwrap();
    String::from_utf8(bytes).unwrap()
}

proptest! {
    #![proptest_config(testkit::seeded(40))]

    #[test]
    fn numbers_read_as_std_prints_them(numbers in vec(prop_oneof![any::<i32>(), -300..300], 0..6000)) {
        prop_assert_eq!(written(&numbers), format!("before\n{}\n", testkit::spaced(&numbers)));
    }
}

#[test]
fn the_longest_numbers_fit_at_every_end_of_the_buffer() {
    for zeros in 0..12 {
        let numbers = [vec![0; zeros], vec![i32::MIN; 6000], vec![i32::MAX]].concat();
        assert_eq!(written(&numbers), format!("before\n{}\n", testkit::spaced(&numbers)));
    }
    assert_eq!(written(&[]), "before\n\n");
}

#[test]
fn every_entry_of_the_table_of_small_numbers_is_right() {
    let numbers = Vec::from_iter(-300..300);
    assert_eq!(written(&numbers), format!("before\n{}\n", testkit::spaced(&numbers)));
}

#[test]
fn all_ways_of_writing_mix_at_every_end_of_the_buffer() {
    let (mut bytes, mut naive) = (Vec::new(), String::new());
    let mut writer = Writer::new(&mut bytes);
    for length in (0..1500).chain([32 << 10, 100_000]) {
        let text = "x".repeat(length);
        writer.write_all(text.as_bytes()).unwrap();
        writer.row([i128::MIN]).and_then(|()| writer.row(['신'])).unwrap();
        write!(writer, "{length:>5}").and_then(|()| writer.numbers([-1000])).unwrap();
        std::io::copy(&mut text.as_bytes(), &mut writer).unwrap();
        naive += &format!("{text}{}\n신\n{length:>5}-1000\n{text}", i128::MIN);
    }
    writer.finish().unwrap();
    assert!(bytes == naive.into_bytes());
}

/// The row is long enough to cross the end of the buffer.
fn assert_row<T: Printable + ToString + Clone>(values: &[T]) {
    let values: Vec<T> = values.iter().cycle().take(12_000 + values.len()).cloned().collect();
    let mut bytes = Vec::new();
    Writer::new(&mut bytes).row(&values).unwrap();
    assert!(bytes == (testkit::spaced(&values) + "\n").into_bytes());
}

#[test]
fn a_row_holds_every_integer_type_at_every_length() {
    macro_rules! check {
        ($($integer:ty)*) => {$(
            let powers = (0..39).map(|n| 10i128.pow(n)).chain((0..127).map(|n| 1 << n));
            let near = powers.flat_map(|power| [power - 1, power, 1 - power, -power, power / 7 * 6]);
            let fitting = near.filter_map(|number| <$integer>::try_from(number).ok());
            assert_row(&Vec::from_iter(fitting.chain([<$integer>::MIN, <$integer>::MAX])));
        )*};
    }
    check!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);
    assert_row(&Vec::from_iter(0..100_000));
}

#[test]
fn a_row_holds_text() {
    assert_row(&["소수", "", "a b"]);
    assert_row(&['신', 'a']);
    let (long, mut bytes) = ("x".repeat(100_000), Vec::new());
    let mut writer = Writer::new(&mut bytes);
    writer
        .row([long.clone()])
        .and_then(|()| writer.row([0; 0]))
        .and_then(|()| writer.finish())
        .unwrap();
    assert!(bytes == (long + "\n\n").into_bytes());
}

#[test]
fn a_line_holds_an_integer_or_text_behind_any_common_pointer() {
    let (mut bytes, mut text) = (Vec::new(), String::from("a"));
    let mut writer = Writer::new(&mut bytes);
    writer.line(text.len()).unwrap();
    writer.line(&mut text).unwrap();
    writer.line(&text).unwrap();
    writer.line(String::from_utf8_lossy(b"b")).unwrap();
    writer.line(Box::<str>::from(text)).unwrap();
    writer.finish().unwrap();
    assert_eq!(bytes, b"1\na\na\nb\na\n");
}

#[test]
fn join_writes_one_line_of_anything() {
    let mut bytes = Vec::new();
    let mut writer = Writer::new(&mut bytes);
    writer.join([0.5, 2.0], " ").and_then(|()| writer.join([true; 0], ",")).unwrap();
    writer.join("#.#".chars(), "").and_then(|()| writer.finish()).unwrap();
    assert_eq!(bytes, b"0.5 2\n\n#.#\n");
}

#[test]
#[cfg(feature = "explain")]
fn an_explanation_lists_a_few_numbers() {
    use common::explain::list;

    assert_eq!([list(&[2, 3], 2), list(&[2, 3], 9), list(&[], 0)], ["2 3", "2 3 and 7 more", "-"]);
}

#[test]
fn floats_print_as_std_prints_them() {
    assert_row(&[0.1 + 0.2, -0.0, 3.0, 1e21, 1e-7, f64::MAX, f64::NEG_INFINITY, f64::NAN]);
    assert_row(&[0.1f32, f32::MIN_POSITIVE]);
}

#[test]
fn tuples_have_spaces_between_their_members() {
    let mut bytes = Vec::new();
    let mut writer = Writer::new(&mut bytes);
    writer.line((1,)).unwrap();
    writer.line((-1, "two")).unwrap();
    writer.line((1, (2.5, 'c'), String::from("d"))).unwrap();
    writer.row([(1, 2, 3, 4), (5, 6, 7, 8)].iter()).unwrap();
    writer.line((1, 2, 3, 4, 5)).unwrap();
    writer.line((1, 2, 3, 4, 5, u128::MAX)).unwrap();
    writer.finish().unwrap();
    let expected =
        format!("1\n-1 two\n1 2.5 c d\n1 2 3 4 5 6 7 8\n1 2 3 4 5\n1 2 3 4 5 {}\n", u128::MAX);
    assert_eq!(String::from_utf8(bytes).unwrap(), expected);
}
