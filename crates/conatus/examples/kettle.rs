//! An agent makes tea with a kettle that boils on another thread: `cargo run --example kettle`

use std::error::Error;
use std::thread;
use std::time::Duration;

use conatus::{Action, Builder, Environment, Handle, Literal, Percepts};

struct Kettle;

fn temperature(degrees: u32) -> Percepts {
    Percepts::for_all().clear().with(Literal::new("temperature", [degrees]))
}

fn heat(target: u32, action: Action) {
    for degrees in (40..=target).step_by(20) {
        if action.is_cancelled() {
            return;
        }
        thread::sleep(Duration::from_millis(50));
        action.handle().perceive(temperature(degrees));
    }
    action.succeed();
}

impl Environment for Kettle {
    fn start(&mut self, handle: &Handle, _agents: &[&str]) -> Result<(), Box<dyn Error + Send + Sync>> {
        handle.perceive(temperature(20));
        Ok(())
    }

    fn act(&mut self, action: Action) {
        match (&*action.literal().name, action.literal().argument(0)) {
            ("heat", Ok(target @ ..=100)) => drop(thread::spawn(move || heat(target, action))),
            ("heat", Ok(_)) => action.fail("water gets no hotter than 100 degrees"),
            ("heat", Err(problem)) => action.fail(problem),
            _ => action.fail("a kettle can only heat"),
        }
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut system = Builder::new([concat!(env!("CARGO_MANIFEST_DIR"), "/examples/cook.asl")])
        .environment(Kettle)
        .function("tea.degrees", |kind: String| if kind == "green" { 80 } else { 100 })
        .load()?;
    system.handle().add_goal("cook", "serve(green)".parse()?);
    system.run()?;
    let beliefs = system.beliefs("cook")?;
    beliefs.iter().for_each(|belief| println!("The cook believes {belief}"));
    assert!(beliefs.contains(&"served(green, 80)[source(self)]".parse()?));
    Ok(())
}

#[test]
fn the_tea_is_served() {
    main().unwrap();
}
