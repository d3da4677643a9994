use rankline_trace::Pace;
use std::cell::RefCell;
use std::rc::Rc;

#[test]
fn a_job_pauses_once_a_slice_and_says_how_far_it_is() {
    let reports = Rc::new(RefCell::new(Vec::new()));
    let heard = reports.clone();
    let pace = Pace::new(move |done| {
        heard.borrow_mut().push(done);
        Box::pin(async {})
    });
    for step in 1..=4 {
        pollster::block_on(pace.spend(10_000, || step as f32 / 4.0));
    }
    assert_eq!(*reports.borrow(), [0.5, 1.0]);
}
