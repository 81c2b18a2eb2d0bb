//! The labels of a file's plans: each is complete, and no two different plans share one.

use conatus_engine::image::Name;
use conatus_syntax::Diagnostic;
use conatus_syntax::ast::{self, Term, TermKind};
use rustc_hash::FxHashMap;

use crate::expand::{Module, SearchPath};
use crate::sources::{Location, Reader};
use crate::tree;

/// Gives each label its source and file. With `numbers`, a plan that has no name gets a numbered one.
pub(crate) fn label_plans(module: &mut Module, numbers: bool, search_path: &SearchPath, reader: &mut Reader) {
    let mut seen = FxHashMap::default();
    let mut number = 0;
    module.plans.retain_mut(|(file, plan)| {
        if let Some(label) = plan.label.as_ref().filter(|label| !label.name.as_str().is_empty()) {
            let name = (label.namespace.as_ref().map(|name| name.as_str().to_owned()), label.name.as_str().to_owned());
            let place = Location { file: *file, span: label.span };
            if tree::is_open(label) {
                reader.report(
                    *file,
                    Diagnostic::error(label.span, "a label cannot be a variable")
                        .with_hint("start it with a small letter"),
                );
            } else if let Some((text, first)) = seen.get(&name) {
                if *text != plan.to_string() {
                    let problem = Diagnostic::error(label.span, format!("another plan has the label `{}`", name.1));
                    reader.report(*file, problem.with_hint(format!("that one is at {}", reader.sources.place(*first))));
                }
                return false;
            }
            seen.insert(name, (plan.to_string(), place));
        }
        let label = plan.label.get_or_insert_with(|| tree::structure("", Vec::new(), plan.span));
        if numbers && label.name.as_str().is_empty() {
            number += 1;
            label.name = ast::Name::Atom(format!("p__{number}").into());
        }
        let url = TermKind::String(search_path.url(&reader.sources[*file].path).into());
        tree::annotate_unless_present(label, Name::Source.text(), tree::atom(Name::Own.text(), plan.span));
        tree::annotate_unless_present(label, Name::Url.text(), Term { kind: url, span: plan.span });
        true
    });
}
