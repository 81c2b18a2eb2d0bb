//! `conatus new` and `conatus completions`

use tempfile::TempDir;

use crate::support::{conatus_in, entries, folder_with};

#[test]
fn a_new_project_runs_passes_its_test_and_has_no_warning() {
    let parent = TempDir::new().unwrap();
    for name in ["hello", "My-Robot", "2048", "agents", "niño"] {
        assert_eq!(conatus_in(parent.path(), &["new", name]).status, 0, "{name}");
        let (folder, project) = (parent.path().join(name), format!("{name}.mas2j"));
        let run = conatus_in(&folder, &["run", &project]);
        assert_eq!(run.stdout, "[bob] alice says: Hello, bob!\n[alice] bob says: Hello, alice!\n", "{}", run.stderr);
        let test = conatus_in(&folder, &["test"]);
        assert!(test.status == 0 && test.stdout.contains("greeting_has_the_name"), "{name}: {test:?}");
        for target in [&project, "tests/greeter_test.asl"] {
            assert_eq!(conatus_in(&folder, &["check", target]).stderr, "", "{name}");
        }
    }
}

#[test]
fn nothing_is_overwritten() {
    let parent = folder_with(&[("taken/greeter.asl", "mine."), ("file", "mine.")]);
    for name in ["taken", "file"] {
        let outcome = conatus_in(parent.path(), &["new", name]);
        assert!(outcome.status == 2 && outcome.stderr.contains("already exists"), "{outcome:?}");
    }
    for file in ["taken/greeter.asl", "file"] {
        assert_eq!(std::fs::read_to_string(parent.path().join(file)).unwrap(), "mine.");
    }
}

#[test]
fn an_unusable_name_is_refused_and_leaves_nothing() {
    let parent = TempDir::new().unwrap();
    for name in ["", ".", "..", "two words", "-x", "a.b", "a\nb", "missing/parent", &"x".repeat(300)] {
        let outcome = conatus_in(parent.path(), &["new", "--", name]);
        assert!(outcome.status == 2 && outcome.stderr.starts_with("error:"), "{name}: {outcome:?}");
    }
    assert!(entries(parent.path()).is_empty());
}

#[test]
fn completions_know_the_options() {
    let folder = TempDir::new().unwrap();
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let outcome = conatus_in(folder.path(), &["completions", shell]);
        assert!(outcome.status == 0 && outcome.stdout.contains("max-agents"), "{shell}");
    }
    assert_eq!(conatus_in(folder.path(), &["completions", "cobol"]).status, 2);
}
