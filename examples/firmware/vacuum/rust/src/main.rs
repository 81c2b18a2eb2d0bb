//! The vacuum robot in Rust, with pushed sensors. `Robot` stands in for the hardware, and does what `Room.world` does.
#![no_std]
#![no_main]

use cortex_m as _;
use cortex_m_semihosting::{debug, hprintln};
use vacuum::{Actions, Agent, Flag, Hooks, Overflow, Wake};

include!(concat!(env!("OUT_DIR"), "/vacuum.rs"));

struct Robot {
    cell: u8,
    loads: u8,
    charge: i8,
    dirt: [bool; 5],
}

fn done(action: &str) -> bool {
    hprintln!("{}", action);
    true
}

impl Actions for Robot {
    fn forward(&mut self) -> bool {
        (self.cell, self.charge) = ((self.cell + 1) % 5, self.charge - 1);
        done("forward")
    }

    fn suck(&mut self) -> bool {
        if self.loads == 2 {
            return false;
        }
        self.dirt[usize::from(self.cell)] = false;
        (self.loads, self.charge) = (self.loads + 1, self.charge - 1);
        done("suck")
    }

    fn charge(&mut self) -> bool {
        self.charge = 10;
        done("charge")
    }

    fn empty_bag(&mut self) -> bool {
        self.loads = 0;
        done("empty_bag")
    }

    fn beep(&mut self) -> bool {
        done("beep")
    }
}

impl Hooks for Robot {
    fn overflowed(&mut self, what: Overflow) {
        hprintln!("{:?} overflowed", what);
    }
}

#[cortex_m_rt::entry]
fn main() -> ! {
    let mut robot = Robot { cell: 0, loads: 0, charge: 10, dirt: [false, true, true, false, true] };
    let mut agent = Agent::new();
    loop {
        agent.set(Flag::Docked, robot.cell == 0);
        agent.set(Flag::Dirty, robot.dirt[usize::from(robot.cell)]);
        agent.set(Flag::Spotless, !robot.dirt.contains(&true));
        agent.set(Flag::BatteryLow, robot.charge < 4);
        match agent.step(&mut robot) {
            Wake::Now => {}
            // A real robot would sleep here until a sensor changes.
            Wake::OnInput => debug::exit(debug::EXIT_SUCCESS),
            Wake::At(_) | Wake::Stopped | Wake::Stuck => debug::exit(debug::EXIT_FAILURE),
        }
    }
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    loop {
        debug::exit(debug::EXIT_FAILURE);
    }
}
