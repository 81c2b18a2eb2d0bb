//! Projects as people save them, and the Java classes that they name.

use crate::support::{Outcome, conatus_in, folder_with};

const PROJECT: &str = "MAS shop {\n    agents: till;\n    aslSourcePath: \"src/agt\";\n}\n";
const AGENT: &str = "// The till.\n!open.\n+!open <-\n    .print(\"café\");\n    .print(done).\n";
const OUTPUT: &str = "[till] café\n[till] done\n";

fn run(project: impl AsRef<[u8]>, agent: impl AsRef<[u8]>) -> Outcome {
    let files =
        [("shop.mas2j", project.as_ref()), ("src/agt/till.asl", agent.as_ref()), ("src/agt/lib/more.asl", b"b.")];
    conatus_in(folder_with(&files).path(), &["run", "shop.mas2j", "--clock", "virtual"])
}

#[track_caller]
fn assert_runs(project: impl AsRef<[u8]>, agent: impl AsRef<[u8]>) -> Outcome {
    let outcome = run(project, agent);
    assert_eq!((outcome.status, &*outcome.stdout), (0, OUTPUT), "{outcome:#?}");
    outcome
}

fn latin_1(text: &str) -> Vec<u8> {
    text.chars().map(|letter| u8::try_from(letter).unwrap()).collect()
}

#[test]
fn the_editor_makes_no_difference() {
    let ways: [fn(&str) -> String; 5] = [
        |text| text.replace('\n', "\r\n"),
        |text| text.replace('\n', "\r"),
        |text| format!("\u{feff}{text}"),
        |text| text.trim_end().to_owned(),
        |text| format!("/* Olá, señor */ {text}// fin d'été"),
    ];
    for save in ways {
        assert_eq!(assert_runs(save(PROJECT), save(AGENT)).stderr, "");
    }
}

#[test]
fn latin_1_is_read_in_comments_and_refused_in_strings() {
    let comment = latin_1("// Jomi Hübner\n/* João */\n");
    assert_runs([&comment, PROJECT.as_bytes()].concat(), [&comment, AGENT.as_bytes()].concat());
    let outcome = run(PROJECT, latin_1(AGENT));
    assert_eq!(outcome.status, 2);
    assert!(outcome.stderr.contains("not UTF-8: byte 0xE9") && outcome.stderr.contains("till.asl:4"), "{outcome:#?}");
}

#[test]
fn windows_separators_work_in_every_path() {
    for separator in ["\\", "\\\\"] {
        let include = format!("{{ include(\"lib{separator}more.asl\") }}\n{AGENT}");
        assert_runs(PROJECT.replace('/', separator), include);
    }
    assert_runs("MAS shop { agents: till src\\agt\\till.asl; }", AGENT);
}

#[test]
fn a_stray_semicolon_is_accepted_and_a_missing_one_has_a_warning() {
    assert_runs(PROJECT, AGENT.replace("(done).", "(done);\n."));
    assert_runs(PROJECT, AGENT.replace(".print(done)", "if (true) { .print(done); };"));
    let outcome = assert_runs(PROJECT, AGENT.replace("\");", "\")"));
    assert!(outcome.stderr.starts_with("warning") && outcome.stderr.contains("`;`"), "{outcome:#?}");
}

#[test]
fn older_spellings_work() {
    for infrastructure in ["Centralised", "Centralised(pool,4)", "Local"] {
        let project = PROJECT.replace("agents:", &format!("infrastructure: {infrastructure}\n agents:"));
        assert_eq!(assert_runs(project, AGENT).stderr, "");
    }
    assert_runs(PROJECT, AGENT.replace(".print(done)", ".current_intention(intention(_, [_])); .print(done)"));
}

#[test]
fn stock_classes_work_and_each_other_class_has_one_message() {
    let classes = "agentClass jason.asSemantics.Agent agentArchClass jason.architecture.AgArch \
                   beliefBaseClass jason.bb.DefaultBeliefBase";
    assert_eq!(assert_runs(PROJECT.replace("till;", &format!("till {classes};")), AGENT).stderr, "");
    let classes = "agentClass my.Mind agentArchClass my.Body beliefBaseClass jason.bb.ChainBB(my.Store)";
    let outcome = run(PROJECT.replace("till;", &format!("till {classes}; spare till.asl {classes};")), AGENT);
    assert_eq!((outcome.status, outcome.stderr.matches("help:").count()), (2, 3), "{outcome:#?}");
    for class in ["my.Mind", "my.Body", "my.Store"] {
        assert_eq!(outcome.stderr.matches(&format!("`{class}` is a Java class")).count(), 1, "{outcome:#?}");
    }
}

#[test]
fn a_persistent_agent_keeps_its_facts_between_runs() {
    let project = r#"MAS m { agents: a #2 beliefBaseClass
        jason.bb.ChainBB(jason.bb.TextPersistentBB, jason.bb.IndexedBB("runs(key,_)")); }"#;
    let agent = r#"big :- runs(_, N) & N > 9. !count.
        +!count <- .my_name(Me); if (not runs(Me, _)) { +runs(Me, 0); +note("a \"b\"") } ?runs(Me, N); +runs(Me, N + 1);
                   .findall(M, runs(_, M), All); ?note(Text); .print(All, Text); if (Me == a2) { .kill_agent(Me) }."#;
    let folder = folder_with(&[("m.mas2j", project), ("a.asl", agent)]);
    for runs in 1..=3 {
        let outcome = conatus_in(folder.path(), &["run", "m.mas2j"]);
        assert_eq!(outcome.stdout, format!("[a1] [{runs}]a \"b\"\n[a2] [{runs}]a \"b\"\n"), "{outcome:#?}");
    }
    assert_eq!(std::fs::read_to_string(folder.path().join("a1.bb")).unwrap().lines().count(), 2);
    std::fs::write(folder.path().join("a1.bb"), "runs(a1").unwrap();
    let outcome = conatus_in(folder.path(), &["run", "m.mas2j"]);
    assert!(outcome.status == 2 && outcome.stderr.contains("a1.bb:1"), "{outcome:#?}");
}

#[test]
fn a_key_must_have_arguments() {
    let outcome = run(PROJECT.replace("till;", r#"till beliefBaseClass jason.bb.IndexedBB("boss(");"#), AGENT);
    assert!(outcome.status == 2 && outcome.stderr.contains("does not describe a key"), "{outcome:#?}");
}

#[test]
fn a_new_fact_replaces_the_one_with_its_key() {
    let project =
        PROJECT.replace("till;", r#"till beliefBaseClass jason.bb.IndexedBB("price(key,_)", "seat(key,key,_)");"#);
    let agent = "price(fig, 1). !go.
        +!go <- +price(pear, 2); +price(fig, 3); +price(fig); .send(self, tell, price(pear, 4)); .wait(5);
                +seat(1, a, ann); +seat(1, b, bo); +seat(1, a, cy); ?price(fig);
                .setof(p(Fruit, Price), price(Fruit, Price), Prices); .setof(Who, seat(_, _, Who), Seated);
                .print(Prices, Seated).
        -price(Fruit, _) <- .print(lost(Fruit)).";
    assert_eq!(run(project, agent).stdout, "[till] [p(fig,3),p(pear,4)][bo,cy]\n");
}
