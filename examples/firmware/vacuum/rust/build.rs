//! Builds the agent with the slots that `conatus verify --bounds` proves in `Room.world`.

use conatus_firmware::{Builder, Error};

fn main() -> Result<(), Error> {
    println!("cargo::rustc-link-search={}/../../board", env!("CARGO_MANIFEST_DIR"));
    println!("cargo::rustc-link-arg=-Tlink.x");
    Builder::new("../vacuum.asl").limit("events", 1).limit("intentions", 2).limit("goal-depth", 3).build()?.write_module()
}
