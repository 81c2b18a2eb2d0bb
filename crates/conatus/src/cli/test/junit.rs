//! The results as JUnit XML: a suite for each file. A file that does not compile is one case, with an error.

use std::io;
use std::path::Path;

use quick_xml::events::{BytesDecl, BytesText, Event};

use super::outcome::{FileOutcome, TestOutcome};

type Writer = quick_xml::Writer<Vec<u8>>;

/// XML has no way to write some characters, not even escaped.
fn legal(text: &str) -> String {
    let is_illegal =
        |letter| matches!(letter, '\0'..='\x08' | '\x0b' | '\x0c' | '\x0e'..='\x1f' | '\u{fffe}' | '\u{ffff}');
    text.replace(is_illegal, "\u{fffd}")
}

fn totals(files: &[FileOutcome]) -> [(&'static str, String); 4] {
    let tests = || files.iter().flat_map(|file| &file.tests);
    let errors = files.iter().filter(|file| file.error.is_some()).count();
    [
        ("tests", (tests().count() + errors).to_string()),
        ("failures", tests().filter(|test| !test.has_passed()).count().to_string()),
        ("errors", errors.to_string()),
        ("time", format!("{:.3}", tests().map(|test| test.duration).sum::<std::time::Duration>().as_secs_f64())),
    ]
}

fn borrowed<'a>(attributes: &'a [(&'a str, String)]) -> impl Iterator<Item = (&'a str, &'a str)> {
    attributes.iter().map(|(name, value)| (*name, value.as_str()))
}

pub(super) fn save(path: &Path, files: &[FileOutcome]) -> io::Result<()> {
    let mut writer = Writer::new_with_indent(Vec::new(), ' ', 2);
    writer.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    writer
        .create_element("testsuites")
        .with_attributes(borrowed(&totals(files)))
        .write_inner_content(|writer| files.iter().try_for_each(|file| write_suite(writer, file)))?;
    path.parent().map(std::fs::create_dir_all).transpose()?;
    std::fs::write(path, [writer.into_inner(), b"\n".to_vec()].concat())
}

fn write_suite(writer: &mut Writer, file: &FileOutcome) -> io::Result<()> {
    let (name, totals) = (legal(&file.name), totals(std::slice::from_ref(file)));
    let suite = writer.create_element("testsuite").with_attribute(("name", &*name)).with_attributes(borrowed(&totals));
    suite.write_inner_content(|writer| {
        if let Some(error) = &file.error {
            let case = writer.create_element("testcase").with_attributes([("name", "compiles"), ("classname", &*name)]);
            case.write_inner_content(|writer| {
                writer.create_element("error").with_attribute(("message", &*legal(error))).write_empty().map(drop)
            })?;
        }
        file.tests.iter().try_for_each(|test| write_case(writer, &name, test))
    })?;
    Ok(())
}

fn write_case(writer: &mut Writer, file: &str, test: &TestOutcome) -> io::Result<()> {
    let attributes = [
        ("name", legal(&test.name)),
        ("classname", file.to_owned()),
        ("assertions", test.assertions.to_string()),
        ("time", format!("{:.3}", test.duration.as_secs_f64())),
    ];
    writer.create_element("testcase").with_attributes(borrowed(&attributes)).write_inner_content(|writer| {
        if let Some(first) = test.failures.first() {
            let details: Vec<_> = test.failures.iter().map(|failure| &*failure.details).collect();
            let failure = writer.create_element("failure").with_attribute(("message", &*legal(&first.summary)));
            failure.write_text_content(BytesText::new(&legal(&details.join("\n\n"))))?;
        }
        if !test.output.is_empty() {
            writer.create_element("system-out").write_text_content(BytesText::new(&legal(&test.output)))?;
        }
        Ok(())
    })?;
    Ok(())
}
