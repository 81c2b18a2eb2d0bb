//! What valid project files parse to.

use conatus_syntax::parse_project;
use conatus_syntax::project::{Class, Text};

const EVERYTHING: &str = r#"/* A harbour. */
MAS harbour {
    infrastructure: Local(pool, 4)
    environment: port.Quay("north, east", -1.5, [a, f(b, c)]) at "host1"
    executionControl: port.Clock()
    agents:
        pilot;
        crane ../agents/heavy-crane.asl // shared
            [beliefs="load(\"fish\"), idle", verbose=0, events=discard]
            agentClass port.Crane agentArchClass A agentArchClass B(1) beliefBaseClass port.Store #3 at "host2";
        tug C:\agents\tug.asl;
    directives: audit = port.Audit;
    classpath: "lib\new.jar";
    aslSourcePath: "src"; "more/src";
}"#;

fn texts(texts: &[Text]) -> Vec<&str> {
    texts.iter().map(|text| text.text.as_str()).collect()
}

fn class(class: &Class) -> String {
    format!("{}: {}", class.name.text, texts(&class.arguments).join(" / "))
}

#[test]
fn every_section() {
    let parsed = parse_project(EVERYTHING);
    assert_eq!(parsed.diagnostics, []);
    let project = parsed.tree;
    assert_eq!(project.name.text, "harbour");
    assert_eq!(class(&project.infrastructure.unwrap()), "Local: pool / 4");
    assert_eq!(class(&project.environment.unwrap()), r#"port.Quay: "north, east" / -1.5 / [a, f(b, c)]"#);
    assert_eq!(class(&project.execution_control.unwrap()), "port.Clock: ");
    assert_eq!((&*project.directives[0].0.text, &*class(&project.directives[0].1)), ("audit", "port.Audit: "));
    assert_eq!(texts(&project.classpath), [r"lib\new.jar"]);
    assert_eq!(texts(&project.source_paths), ["src", "more/src"]);
    assert_eq!(&EVERYTHING[project.source_paths[0].span.range()], "src");
    assert_eq!(project.comments.len(), 2);
}

#[test]
fn every_part_of_an_agent() {
    let [pilot, crane, tug] = parse_project(EVERYTHING).tree.agents.try_into().unwrap();
    assert_eq!((&EVERYTHING[pilot.span.range()], pilot.file, pilot.count), ("pilot;", None, None));
    assert_eq!(crane.file.unwrap().text, "../agents/heavy-crane.asl");
    let options: Vec<_> = crane.options.iter().map(|(name, value)| (&*name.text, &*value.text)).collect();
    assert_eq!(options, [("beliefs", r#"load("fish"), idle"#), ("verbose", "0"), ("events", "discard")]);
    assert_eq!(crane.count.map(|(count, span)| (count, &EVERYTHING[span.range()])), Some((3, "#3")));
    assert_eq!(class(&crane.agent_class.unwrap()), "port.Crane: ");
    assert_eq!(crane.architectures.iter().map(class).collect::<Vec<_>>(), ["A: ", "B: 1"]);
    assert_eq!(class(&crane.belief_base.unwrap()), "port.Store: ");
    assert_eq!(crane.host.unwrap().text, "host2");
    assert_eq!(tug.file.unwrap().text, r"C:\agents\tug.asl");
}

#[test]
fn recovery_keeps_the_sound_entries() {
    let parsed = parse_project("MAS m { agents: a #; b\n c; unknown: x; aslSourcePath: \"src\"; }");
    assert_eq!(parsed.diagnostics.len(), 3);
    assert_eq!(parsed.tree.agents.iter().map(|agent| &*agent.name.text).collect::<Vec<_>>(), ["b", "c"]);
    assert_eq!(texts(&parsed.tree.source_paths), ["src"]);
}
