use conatus_engine::{ActionId, Agent, Fixed, Host, Outcome, Report, Storage, Terms, Turn, Word};

use crate::copies::BUSY;
use crate::support::{Transcript, agent_of, constant_image_of};

const SENSORS: [&str; 7] = ["pos_1", "pos_2", "pos_3", "pos_4", "dirty", "battery_low", "finished"];
const ACTIONS: [&str; 7] = ["right", "down", "left", "up", "suck", "dock", "stop"];

/// Four cells in a ring, dirt that falls at random, and a battery. It keeps a hash of the actions.
struct Room {
    position: u32,
    dirt: u32,
    battery: u32,
    random: u32,
    actions: u32,
    hash: u32,
}

impl Room {
    /// A bit for each sensor.
    fn sensors(&self) -> u32 {
        let flags = [self.dirt >> self.position & 1 == 1, self.battery < 6, self.actions >= 1000];
        flags.into_iter().zip(4..).fold(1 << self.position, |bits, (flag, bit)| bits | u32::from(flag) << bit)
    }
}

impl<S: Storage> Host<S> for Room {
    fn now(&mut self) -> u64 {
        0
    }

    fn report(&mut self, terms: &mut Terms<S>, report: Report) {
        if let Report::Failure { message, .. } = report {
            panic!("{}", terms.text_of(message));
        }
    }

    fn act(&mut self, terms: &mut Terms<S>, action: Word, _: ActionId) -> Outcome {
        let name = terms.text_of(action);
        let number = ACTIONS.iter().position(|&known| known == name).unwrap() as u32;
        (self.hash, self.actions) = ((self.hash ^ number).wrapping_mul(16_777_619), self.actions + 1);
        self.random ^= self.random << 13;
        self.random ^= self.random >> 17;
        self.random ^= self.random << 5;
        self.position = (self.position + u32::from(number == self.position)) % 4;
        self.dirt &= !(u32::from(name == "suck") << self.position);
        self.battery = if name == "dock" { 20 } else { self.battery.saturating_sub(1) };
        self.dirt |= (!self.random & 1) << (self.random >> 2 & 3);
        Outcome::Succeeded
    }
}

#[test]
fn the_vacuum_robot_runs_to_its_checksum_without_allocating() {
    let image = constant_image_of(include_str!("vacuum.asl"));
    let mut room = Room { position: 0, dirt: 0b101, battery: 20, random: 0x2545_f491, actions: 0, hash: 0x811c_9dc5 };
    let allocations = allocation_counter::measure(|| {
        let mut agent = Agent::<Fixed<1024, 96, 32>>::new(image, 0, "vacuum").unwrap();
        let mut perceived = 0;
        loop {
            let sensors = room.sensors();
            for (bit, name) in SENSORS.into_iter().enumerate().filter(|(bit, _)| (sensors ^ perceived) >> bit & 1 == 1)
            {
                let percept = agent.terms().atom(name).unwrap();
                agent.perceive(percept, sensors >> bit & 1 == 1).unwrap();
            }
            perceived = sensors;
            if agent.turn(&mut room).unwrap() == Turn::Idle {
                break;
            }
        }
    });
    assert_eq!((room.actions, room.hash), (1001, 0x6cc6_4354));
    assert_eq!(allocations.count_total, 0);
}

fn output_in<const HEAP: usize>(source: &str) -> Vec<String> {
    Transcript::default()
        .finish(&mut Agent::<Fixed<HEAP, 512, 128>>::new(constant_image_of(source), 0, "main").unwrap())
}

#[test]
fn fixed_storage_gives_what_growing_storage_gives() {
    assert_eq!(output_in::<2048>(BUSY), Transcript::default().finish(&mut agent_of(BUSY, &Default::default())));
}

#[test]
fn a_loop_of_ten_million_goals_fits_two_kilobytes() {
    let source = "!count(0). +!count(10000000) <- .print(done). +!count(N) <- !count(N + 1).";
    assert_eq!(output_in::<512>(source), ["done"]);
}

#[test]
fn loops_through_several_goals_beliefs_and_handlers_stay_flat() {
    let source = "n(0). !ping(R).
        +!ping(R) : n(50000) <- R = done; .print(R).
        +!ping(R) : n(N) <- -+n(N + 1); !try; for (.range(_, 1, 2)) { .concat(a, N, _) }; !pong(R).
        +!pong(R) <- if (true) { !ping(R) }.
        +!try <- .fail.
        -!try.";
    assert_eq!(output_in::<1024>(source), ["done"]);
}

#[test]
fn old_objects_keep_the_young_ones_that_they_point_to_and_are_freed_in_the_end() {
    // Far more is made and dropped than fits, while thousands of old words point to ever new ones.
    let source = r#"!main.
        +!main <- .map.create(M);
            for (.range(Round, 1, 60) & .range(I, 1, 300)) {
                -item(I, _); +item(I, f(Round, [I])); .concat(v, Round, Text); .map.put(M, I, Text)
            };
            .findall(R + I, item(I, f(R, [I])) & .map.get(M, I, "v60"), Sums); .print(math.sum(Sums))."#;
    let image = constant_image_of(source);
    let mut agent = Box::new(Agent::<Fixed<40_000, 3000, 128>>::new(image, 0, "main").unwrap());
    assert_eq!(Transcript::default().finish(&mut agent), [(300 * 60 + 300 * 301 / 2).to_string()]);
}

#[test]
fn a_full_store_is_a_failure_that_a_plan_can_handle() {
    let source = "!main.
        +!main <- !safely; .print(survived).
        +!safely <- !hoard([]).
        -!safely[error(E)] <- .print(E).
        +!hoard(List) <- !hoard([f(1, 2) | List]); .print(never).";
    assert_eq!(output_in::<2048>(source), ["limit_reached", "survived"]);
}
