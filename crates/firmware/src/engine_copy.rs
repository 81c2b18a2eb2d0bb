//! The engine's own source, as a module of a firmware crate. Only paths and attributes change, and no rule does.

/// The path and the text of each file.
const SOURCES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/sources.rs"));

/// An attribute with this comment stays. Any other was chosen for a desktop's speed, and would cost flash.
const KEPT: &str = "// Also on a device";

/// The files of the module `crate::<module>::engine`.
pub(crate) fn files(module: &str, has_heap: bool) -> impl Iterator<Item = (String, String)> {
    let root = format!("crate::{module}::engine::");
    SOURCES.iter().map(move |&(path, text)| {
        let text =
            String::from_iter(text.lines().filter_map(|text| line(text, has_heap)).flat_map(|line| [line, "\n"]))
                .replace("feature = \"alloc\"", "any()")
                // A device has one host, so calls to it are direct, and those that never happen are not linked.
                .replace("dyn Host<S>", "impl Host<S>")
                .replace("const REACH: Reach = Reach::ALL", "const REACH: Reach = crate::program::REACH")
                .replace("const HEADER: &[u32] = &[]", "const HEADER: &[u32] = crate::program::HEADER")
                .replace("crate::", &root);
        match path {
            "lib.rs" => ("mod.rs".to_owned(), text + "\npub(crate) mod device;\npub(crate) mod program;\n"),
            _ => (path.to_owned(), text),
        }
    })
}

fn line(line: &str, has_heap: bool) -> Option<&str> {
    match line.trim_start() {
        _ if line.contains(KEPT) => Some(line),
        // In a large engine, inlining saves no flash, and makes the frames of the native stack larger.
        "#[inline(never)]" if has_heap => Some(line),
        "#![no_std]" | "#[inline(never)]" | "#[inline(always)]" | "#[inline]" => None,
        _ => Some(line),
    }
}
