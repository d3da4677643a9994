use crate::fixture::*;
use rankline_trace::TimeRange;

fn texts(svg: &str) -> Vec<&str> {
    svg.lines().filter_map(|line| Some(line.strip_suffix("</text>")?.split_once('>')?.1)).collect()
}

#[test]
fn a_figure_has_vector_bars_and_its_ruler_names_and_legend_as_text() {
    let mut builder = nested(2);
    message(&mut builder, (0, 100), (1, 450));
    let svg = Fixture::new(builder).figure();
    assert!(svg.contains(r##"<path fill="#ff0000" d="M400 44h100V65H400z"/>"##), "{svg}");
    assert!(texts(&svg).contains(&"0.5 µs"));
    assert!(texts(&svg).ends_with(&["rank 0", "rank 1", "main", "solve", "MPI_Recv", "1 message"]));
}

#[test]
fn the_legend_lists_only_what_is_drawn() {
    let mut fixture = Fixture::new(nested(1));
    fixture.viewport.range = TimeRange::new(0, 300);
    fixture.viewport.settings.hidden_procedures.insert("main".into());
    assert!(texts(&fixture.figure()).ends_with(&["rank 0", "solve"]));
}

#[test]
fn names_from_a_trace_stay_text() {
    let mut builder = nested(1);
    call(&mut builder, rank(0), "</text><script>a&b\u{1}\u{ffff}", 600..1000);
    builder.name_process(0, "<g>");
    let svg = Fixture::new(builder).figure();
    assert!(texts(&svg).contains(&"&lt;/text&gt;&lt;script&gt;a&amp;b  ") && texts(&svg).contains(&"&lt;g&gt;"));
    assert!(!svg.contains("<script") && !svg.contains("<g>"));
}
