//! The errors and warnings of every program that has an open buffer.

use std::collections::BTreeMap;

use conatus_compiler::Problem;
use lsp_types::{Diagnostic, DiagnosticSeverity, Message, PublishDiagnosticsParams, Uri};

use crate::positions::Positions;
use crate::workspace::Workspace;

/// How many problems are shown in one file.
const MOST_SHOWN: usize = 500;

/// What the editor shows now, by URI.
#[derive(Default)]
pub(crate) struct Published(BTreeMap<String, PublishDiagnosticsParams>);

impl Published {
    /// What must be sent to bring the editor up to date.
    pub(crate) fn update(&mut self, workspace: &Workspace) -> Vec<PublishDiagnosticsParams> {
        let old = std::mem::replace(&mut self.0, gather(workspace));
        let gone = old.keys().filter(|uri| !self.0.contains_key(*uri)).map(|uri| empty(Uri(uri.clone()), None));
        let changed = self.0.iter().filter(|(uri, report)| old.get(*uri) != Some(report));
        gone.chain(changed.map(|(_, report)| report.clone())).collect()
    }
}

fn empty(uri: Uri, version: Option<i32>) -> PublishDiagnosticsParams {
    PublishDiagnosticsParams { uri, version, diagnostics: Vec::new() }
}

fn gather(workspace: &Workspace) -> BTreeMap<String, PublishDiagnosticsParams> {
    let mut reports = BTreeMap::new();
    for document in workspace.documents.iter() {
        let mut own = empty(document.uri.clone(), Some(document.version));
        let home = workspace.home(document);
        for (home, problems) in home.iter().flat_map(|home| {
            home.program.problems.chunk_by(|left, right| left.file == right.file).map(move |chunk| (home, chunk))
        }) {
            let file = problems[0].file.unwrap_or(home.file);
            if file == home.file {
                own.diagnostics.extend(convert(problems, &Positions::new(&document.text)));
            } else if let Some((uri, positions)) = workspace.view(&home.program, file) {
                // An open file gets those of its own program instead, whether its turn is earlier or later.
                let report = || PublishDiagnosticsParams {
                    diagnostics: convert(problems, &positions),
                    ..empty(uri.clone(), None)
                };
                reports.entry(uri.0.clone()).or_insert_with(report);
            }
        }
        reports.insert(document.uri.0.clone(), own);
    }
    reports
}

/// The errors, and then the warnings.
fn convert(problems: &[Problem], positions: &Positions) -> Vec<Diagnostic> {
    let (errors, warnings): (Vec<_>, Vec<_>) = problems.iter().partition(|problem| problem.is_error());
    let convert = |Problem { diagnostic, .. }: &Problem| Diagnostic {
        range: positions.range(diagnostic.span),
        severity: Some(if diagnostic.is_error() { DiagnosticSeverity::Error } else { DiagnosticSeverity::Warning }),
        source: Some("conatus".into()),
        message: Message::String(match &diagnostic.hint {
            Some(hint) => format!("{}\nhelp: {hint}", diagnostic.message),
            None => diagnostic.message.clone(),
        }),
        ..Diagnostic::default()
    };
    errors.into_iter().chain(warnings).take(MOST_SHOWN).map(convert).collect()
}
