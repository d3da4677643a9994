//! `rankline completions`, as Bash uses it.

use std::process::Command;

#[test]
fn bash_completes_commands_and_their_options() {
    let script = r#"
        eval "$("$0" completions bash)"
        COMP_WORDS=(rankline wa) COMP_CWORD=1; _rankline rankline wa rankline; echo "${COMPREPLY[@]}"
        COMP_WORDS=(rankline compare --fail) COMP_CWORD=2; _rankline rankline --fail compare; echo "${COMPREPLY[@]}"
    "#;
    let output = Command::new("bash").args(["-c", script, env!("CARGO_BIN_EXE_rankline")]).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stdout), "waits\n--fail-above\n");
}
