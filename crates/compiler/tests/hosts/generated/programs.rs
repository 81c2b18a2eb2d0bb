//! Turns any bytes into a program, by taking each as a choice in `grammar.txt`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use conatus_engine::image::{Action, Declaration, Function, Usage};

/// Below this depth every rule takes its first alternative.
const DEEPEST: usize = 12;
/// These would reach files and servers.
const LEFT_OUT: [Action; 3] = [Action::Ask, Action::SaveAgent, Action::ListFiles];

static GRAMMAR: LazyLock<BTreeMap<&str, Vec<&str>>> = LazyLock::new(|| {
    let (mut rules, mut name) = (BTreeMap::<_, Vec<_>>::new(), "");
    for line in include_str!("grammar.txt").lines().filter(|line| !line.is_empty() && !line.starts_with("//")) {
        match line.strip_prefix("    ") {
            Some(alternative) => rules.entry(name).or_default().push(alternative),
            None => name = line.trim_end_matches(':'),
        }
    }
    rules
});

pub(crate) struct Choices<'a>(pub(crate) &'a [u8]);

impl Choices<'_> {
    /// The first, once the bytes have run out.
    pub(crate) fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[usize::from(self.0.split_off_first().copied().unwrap_or(0)) % options.len()]
    }

    pub(crate) fn program(&mut self) -> String {
        self.expand("program", 0).replace(" . ", " .\n")
    }

    fn expand(&mut self, rule: &str, depth: usize) -> String {
        let actions = |is_wanted: fn(Usage) -> bool| {
            let declarations = Action::ALL.iter().filter(|it| !LEFT_OUT.contains(it)).map(|it| it.declaration());
            Vec::from_iter(declarations.filter(|it| is_wanted(it.usage)))
        };
        let template = match rule {
            "action" => self.call(&actions(|_| true)),
            "condition" => self.call(&actions(|usage| !matches!(usage, Usage::Step | Usage::Shared))),
            "function" => {
                let declarations = Function::ALL.iter().map(|it| it.declaration());
                self.call(&Vec::from_iter(declarations.filter(|it| it.name.contains('.'))))
            }
            _ if depth > DEEPEST => GRAMMAR[rule][0].to_owned(),
            _ => self.pick(&GRAMMAR[rule]).to_owned(),
        };
        let mut parts = template.split('$');
        let mut text = parts.next().unwrap().to_owned();
        for part in parts {
            let (name, rest) = part.split_at(part.find(|it: char| !it.is_ascii_lowercase()).unwrap_or(part.len()));
            text += &self.expand(name, depth + 1);
            text += rest;
        }
        text
    }

    /// The template of a call. Most arguments are of the kind that it wants.
    fn call(&mut self, library: &[&Declaration]) -> String {
        let Declaration { name, least, most, signature, .. } = *self.pick(library);
        let arity = self.pick(&Vec::from_iter(least..=most.min(least + 3)));
        let words = Vec::from_iter(signature.split(", ").map(|word| word.trim_matches(['[', ']', '.'])));
        let argument = |index: u8| {
            let word = words[usize::from(index).min(words.len() - 1)].split(' ').next().unwrap().to_lowercase();
            let fitting = match &*word {
                "body" => "{ $body }".to_owned(),
                "formula" => "($formula)".to_owned(),
                "plan" | "plans" => "{ $plan }".to_owned(),
                "head" => "$query".to_owned(),
                "and" => self.pick(&["and", "or"]).to_owned(),
                "format" | "pattern" | "with" | "when" | "file" => "$text".to_owned(),
                "position" | "from" | "to" | "step" | "start" | "end" | "timeout" | "radians" => "$number".to_owned(),
                "x" | "y" if !name.starts_with('.') => "$number".to_owned(),
                word if GRAMMAR.contains_key(word) && word != "program" => format!("${word}"),
                _ => "$result".to_owned(),
            };
            self.pick(&[&fitting, &fitting, &fitting, &fitting, "$result", "$term"]).to_owned()
        };
        let arguments = Vec::from_iter((0..arity).map(argument));
        if arguments.is_empty() { name.to_owned() } else { format!("{name}({})", arguments.join(", ")) }
    }
}
