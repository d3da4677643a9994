use rankline_compare::{joined_name, labels};

#[test]
fn lines_folders_and_addresses_are_taken_off() {
    let cases = [
        ("solve [{/home/a/cg.c} {14,1}-{61,1}]", "solve"),
        ("int main(int, char **) C [{main.c} {14,1}-{61,1}]", "main"),
        ("double *row(grid *) C", "row"),
        ("_ZN4Grid4stepEi [{grid.cpp} {50,0}]", "Grid::step(int)"),
        ("Loop: solve [{/src/cg.c} {14,1}-{61,1}]", "Loop: solve @cg.c"),
        ("MPI_Send()", "MPI_Send"),
        ("MPI_Send() C", "MPI_Send"),
        ("!$omp for @cg.c:44", "!$omp for @cg.c"),
        ("!$omp for @/home/a/src/cg.f90:44", "!$omp for @cg.f90"),
        ("!$omp parallel@0x4021", "!$omp parallel"),
        ("for [OpenMP location: file:/src/cg.c <44, 50>]", "for [OpenMP location: file:cg.c]"),
        ("/src/train.py(42): step", "train.py: step"),
        ("torch/nn/linear.py(116): forward", "torch/nn/linear.py: forward"),
        ("<built-in method add of Tensor object at 0x7f31aB>", "<built-in method add of Tensor object>"),
        ("UNRESOLVED libm.so ADDR 0x7f00", "UNRESOLVED libm.so"),
    ];
    for (name, joined) in cases {
        assert_eq!(joined_name(name), joined);
    }
}

#[test]
fn what_tells_procedures_apart_stays() {
    for name in
        ["dot_12", "f(int)", "Grid::step(double)", "gemm_128x64", "read/write", "tile<4, 8>", "level:2", "0x4005d0"]
    {
        assert_eq!(joined_name(name), name);
    }
}

#[test]
fn runs_are_labelled_by_what_differs_in_their_paths() {
    assert_eq!(labels(&["/src/old/traces.otf2", "/src/new/traces.otf2"]), ["old", "new"]);
    assert_eq!(labels(&["runs/4/", "./runs/8"]), ["4", "8"]);
    assert_eq!(labels(&["a.trc", "drop 2/a.trc"]), ["a.trc", "drop 2"]);
    assert_eq!(labels(&["x/a", "x/a"]), ["a", "a (2)"]);
    assert_eq!(labels(&["/home/someone/run"]), ["run"]);
}
