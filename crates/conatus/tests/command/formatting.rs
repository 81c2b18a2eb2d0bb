//! `conatus fmt`

use std::fs;
use std::io::{Seek, Write};
use std::path::Path;
use std::process::Output;

use tempfile::TempDir;
use walkdir::WalkDir;

use crate::docs::repository;
use crate::support::{command_in, conatus_in, entries, folder_with};

fn piped(arguments: &[&str], input: &[u8]) -> Output {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(input).unwrap();
    file.rewind().unwrap();
    command_in(Path::new("."), &[&["fmt", "-"], arguments].concat()).stdin(file).output().unwrap()
}

fn formatted(name: &str, input: impl AsRef<[u8]>) -> Vec<u8> {
    let output = piped(&["--stdin-name", name], input.as_ref());
    assert!(output.status.success(), "{output:?}");
    assert_eq!(piped(&["--stdin-name", name], &output.stdout).stdout, output.stdout);
    output.stdout
}

/// Each file in `layouts` is formatted, and comes back from a copy that has lost its indentation and its padding.
#[test]
fn layouts_are_restored() {
    for path in entries(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/layouts")) {
        let (name, text) = (path.to_str().unwrap(), fs::read_to_string(&path).unwrap().replace('\r', ""));
        let flatten = |line: &str| format!("\t{} \n", line.split_whitespace().collect::<Vec<_>>().join(" "));
        let flat: String = text.lines().map(flatten).collect();
        assert_eq!(String::from_utf8(formatted(name, flat)).unwrap(), text);
    }
}

#[test]
fn spacing_is_mended_and_spelling_is_kept() {
    for (before, after) in [
        ("+ ! g( X,Y ):X>Y&not(p)<-! ! h ;- + b [ a ] ;+ >c .", "+!g(X, Y) : X > Y & not (p) <- !!h; -+b[a]; +>c.\n"),
        (
            "n(007,1.50,1E3,.5,\"a\\tb  \\\"\",'A  b',- 1,2-1,[H|T]).",
            "n(007, 1.50, 1E3, .5, \"a\\tb  \\\"\", 'A  b', -1, 2 - 1, [H | T]).\n",
        ),
        ("@l+b<-if(a){x}else{}ns :: ~ c.", "@l +b <- if (a) { x } else { } ns::~c.\n"),
        ("{retry(go / 1)}+!g<-graph{a->b:-c}.", "{ retry(go/1) } +!g <- graph { a -> b : -c }.\n"),
        ("\n\na.\n \n\n\nb.\n\n\n", "\n\na.\n\n\n\nb.\n"),
        ("  /* a\n   * b */\n  p(1/*x*/,2).", "  /* a\n   * b */\np(1 /*x*/, 2).\n"),
        ("a.      // one\n        // two\n", "a. // one\n   // two\n"),
        ("+a     : b     <- c.\n+b(1,2): d(1)  <- e.\n", "+a       : b    <- c.\n+b(1, 2) : d(1) <- e.\n"),
        ("+a : b <- c.\n+bb : d <- e.\n", "+a : b <- c.\n+bb : d <- e.\n"),
        (" \n", ""),
    ] {
        assert_eq!(String::from_utf8(formatted("a.asl", before)).unwrap(), after);
    }
}

#[test]
fn no_byte_is_lost() {
    let before = b"\xEF\xBB\xBF// Jos\xE9 \xEF\xBF\xBD \xF0\x9F\r\n+!g<-\r\na(\"x\r\n y\");\nb. /* \xFF */";
    let after = b"\xEF\xBB\xBF// Jos\xE9 \xEF\xBF\xBD \xF0\x9F\r\n+!g <-\r\n    a(\"x\r\n y\");\n    b. /* \xFF */\r\n";
    assert_eq!(formatted("a.asl", before), after);
    assert_eq!(formatted("a.mas2j", b"MAS m{agents:a;}//\xE9\r\n"), b"MAS m { agents: a; } //\xE9\r\n");
}

#[test]
fn a_folder_is_checked_and_then_formatted() {
    let untouched =
        [("notes.txt", "a( 1 )."), (".git/a.asl", "a( 1 )."), ("build/a.asl", "a( 1 )."), ("ok.asl", "a.\n")];
    let folder = folder_with(&[&untouched[..], &[("my src/é.asl", "a( 1 )."), ("w.world", "percept  p.")]].concat());
    let read = |name: &str| fs::read_to_string(folder.path().join(name)).unwrap();
    let checked = conatus_in(folder.path(), &["fmt", "--check", ".", "w.world"]);
    assert_eq!((checked.status, &*checked.stdout.replace('\\', "/")), (1, "my src/é.asl\nw.world\n"));
    assert_eq!(read("w.world"), "percept  p.");

    assert_eq!(conatus_in(folder.path(), &["fmt"]).status, 0);
    assert_eq!([read("my src/é.asl"), read("w.world")], ["a(1).\n", "percept p.\n"]);
    untouched.iter().for_each(|(name, text)| assert_eq!(read(name), *text));
    assert_eq!(entries(folder.path()).len(), 6);
    assert_eq!(conatus_in(folder.path(), &["fmt", "--check"]).status, 0);
    assert_eq!([&b"a ."[..], b"a.\n"].map(|input| piped(&["--check"], input).status.code()), [Some(1), Some(0)]);
}

#[test]
fn what_cannot_be_read_is_reported_and_left_alone() {
    let broken: [(_, &[u8]); 4] =
        [("a.asl", b"+!g <- a( ."), ("b.asl", b"a( \"\xE9\" )."), ("c.mas2j", b"MAS m {"), ("d.txt", b"a( 1 ).")];
    let folder = folder_with(&[&broken[..], &[("e.asl", b"a( 1 ).")]].concat());
    let outcome = conatus_in(folder.path(), &["fmt", "missing.asl", "d.txt", "."]);
    assert_eq!(outcome.status, 2);
    for expected in ["a.asl:1:", "b.asl:1:", "c.mas2j:1:", "cannot format d.txt", "cannot read missing.asl"] {
        assert!(outcome.stderr.contains(expected), "{}", outcome.stderr);
    }
    broken.iter().for_each(|(name, bytes)| assert_eq!(fs::read(folder.path().join(name)).unwrap(), *bytes));
    assert_eq!(fs::read(folder.path().join("e.asl")).unwrap(), b"a(1).\n");
    let output = piped(&[], b"a(");
    assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0));
}

#[test]
#[cfg(unix)]
fn links_and_permissions_survive() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = folder_with(&[("real.asl", "a ."), ("locked.asl", "a .")]);
    let path = |name| folder.path().join(name);
    fs::set_permissions(path("real.asl"), fs::Permissions::from_mode(0o664)).unwrap();
    fs::set_permissions(path("locked.asl"), fs::Permissions::from_mode(0o444)).unwrap();
    symlink("real.asl", path("link.asl")).unwrap();
    let outcome = conatus_in(folder.path(), &["fmt", "link.asl", "locked.asl"]);
    assert!(outcome.status == 2 && outcome.stderr.contains("cannot write locked.asl: it is read-only"), "{outcome:?}");
    assert!(path("link.asl").is_symlink());
    assert_eq!(path("real.asl").metadata().unwrap().permissions().mode() & 0o777, 0o664);
    assert_eq!(["real.asl", "locked.asl"].map(|name| fs::read_to_string(path(name)).unwrap()), ["a.\n", "a ."]);
}

#[test]
fn the_deepest_and_longest_programs_are_formatted() {
    let deep = format!("p({}a{}).\n", "f(".repeat(250), ")".repeat(250));
    let long = format!("p([{}0]).\n", "1 /* one */, ".repeat(100_000));
    for text in [deep, long] {
        assert!(formatted("a.asl", &text) == text.as_bytes());
    }
}

/// The outputs include those of the cases that print `code_line`.
#[test]
#[cfg(unix)]
fn every_case_is_formatted_once_and_for_all_and_prints_the_same() {
    let (cases, copy) = (repository().join("crates/conatus/tests/cases"), TempDir::new().unwrap());
    for entry in WalkDir::new(&cases).min_depth(1).into_iter().map(Result::unwrap) {
        let to = copy.path().join(entry.path().strip_prefix(&cases).unwrap());
        if entry.path().is_dir() { fs::create_dir(to) } else { fs::copy(entry.path(), to).map(drop) }.unwrap();
    }
    assert_eq!(conatus_in(copy.path(), &["fmt", "--check"]).status, 1);
    for arguments in [&["fmt"][..], &["fmt", "--check"]] {
        let outcome = conatus_in(copy.path(), arguments);
        assert_eq!(outcome.status, 0, "{outcome:?}");
    }
    crate::cases::assert_all_print_what_is_expected(copy.path());
}
