use rankline_trace::Order;

#[test]
fn orders_as_the_standard_stable_sort_does() {
    let mut random = fastrand::Rng::with_seed(1);
    for count in 0..200 {
        let mut items: Vec<(u8, usize)> = (0..count).map(|place| (random.u8(..20), place)).collect();
        let mut expected = items.clone();
        expected.sort_by_key(|item| item.0);
        items.order_by_key(|item| item.0);
        assert_eq!(items, expected);
    }
}
