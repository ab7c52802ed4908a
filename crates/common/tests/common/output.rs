use common::output::Writer;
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
        let numbers = [vec![0; zeros], vec![i32::MIN; 3000], vec![i32::MAX]].concat();
        assert_eq!(written(&numbers), format!("before\n{}\n", testkit::spaced(&numbers)));
    }
    assert_eq!(written(&[]), "before\n\n");
}
